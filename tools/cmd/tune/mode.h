/* SPDX-License-Identifier: MIT */
/* A board's DMA mode: now, through sysfs, and after a boot, through a udev rule. */
#ifndef TOOLS_MODE_H
#define TOOLS_MODE_H

#include "mmd/core/board.h"

struct mode {
	const struct board_id *id;
	int attribute; /* dma_mode */
	int rules;     /* the directory */
	char rule[80]; /* the path */
	char draft[96];
};

/* Changes nothing, and fails unless the caller may change both, or with off the mode. */
int mode_open(struct mode *mode, const struct board_id *id, bool off, struct error *error);
void mode_close(struct mode *mode);

/* Safe mode, and no rule. */
int mode_reset(const struct mode *mode, struct error *error);

/* Fast mode until the claim ends. */
int mode_try_fast(const struct board *board, struct error *error);
/* Fast mode, and its rule. */
int mode_keep(const struct mode *mode, struct error *error);

#endif
