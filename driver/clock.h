/* SPDX-License-Identifier: GPL-2.0-only */
/* What is known of the kernel clock. No kernel starts while it is unset or wrong. */
#ifndef ACLHOST_CLOCK_H
#define ACLHOST_CLOCK_H

#include <linux/mutex.h>

#include "uapi/aclhost.h"

struct aclhost_board;

enum aclhost_clock_state {
	ACLHOST_CLOCK_UNKNOWN,		/* as found; presumably that of the flash's design */
	ACLHOST_CLOCK_FROM_JTAG,	/* that of a full bitstream */
	ACLHOST_CLOCK_UNSET,		/* possibly another design's */
	ACLHOST_CLOCK_UNMEASURED,	/* set, or reset since it was measured */
	ACLHOST_CLOCK_RIGHT,
	ACLHOST_CLOCK_WRONG,
	ACLHOST_CLOCK_OVERRIDDEN,	/* the holder's own choice, and unset for the next */
};

struct aclhost_kernel_clock {
	struct mutex lock;	/* the rest, unless access is exclusive */
	enum aclhost_clock_state state;
	u32 image_khz;		/* what the design needs; 0 if nobody has said */
	u32 setting_khz;	/* what the PLL's settings make of the kit's reference; or 0 */
	u32 m, n, c0;		/* an Arria 10's counters, as last written */
	char hash[48];		/* of the design, if the link has been lost since */
};

/* These need exclusive access. */
void aclhost_clock_probe(struct aclhost_board *board);
void aclhost_clock_begin(struct aclhost_board *board, enum aclhost_clock_state state);
void aclhost_clock_set(struct aclhost_board *board, const struct aclhost_pll *pll);
void aclhost_clock_doubt(struct aclhost_board *board);
void aclhost_clock_examine(struct aclhost_board *board);
void aclhost_clock_release(struct aclhost_board *board);
int aclhost_clock_measure(struct aclhost_board *board, struct aclhost_clock *request);

/* These need any access. */
void aclhost_clock_watch(struct aclhost_board *board, u32 reg, u32 value, u32 length);
void aclhost_clock_see_design(struct aclhost_board *board, const char *hash);
int aclhost_clock_check(struct aclhost_board *board);

bool aclhost_clock_is_bad(const struct aclhost_board *board);

#endif
