/* SPDX-License-Identifier: MIT */
/* The 32-bit registers of the kernel interface and the PLL. */
#ifndef MMD_CORE_REGISTERS_H
#define MMD_CORE_REGISTERS_H

#include "mmd/core/board.h"

/* Both start with one of these. */
#define INTERFACE_VERSION 0x0000
#define VERSION_1 0xa0c00001
#define VERSION_2 0xa0c00002

/* The next step for a design that answers wrongly. */
#define RELOAD \
	"load a good image with 'aclhost program BOARD FILE.aocx'; if that fails, run 'aclhost reset BOARD', or power-cycle the host"

int register_read(const struct board *board, enum board_space space, uint32_t offset,
		  uint32_t *value, struct error *error);
int register_write(const struct board *board, enum board_space space, uint32_t offset,
		   uint32_t value, struct error *error);

/* Waits up to 2 s for a register to be non-zero. Else -ETIMEDOUT, with the complaint. */
int register_await(const struct board *board, enum board_space space, uint32_t offset,
		   const char *complaint, struct error *error);

/* Fails unless the interface has one of the known versions. */
int register_read_version(const struct board *board, enum board_space space, uint32_t *version,
			  struct error *error);

#endif
