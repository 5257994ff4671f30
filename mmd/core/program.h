/* SPDX-License-Identifier: MIT */
/* Loading an image onto a board. */
#ifndef MMD_CORE_PROGRAM_H
#define MMD_CORE_PROGRAM_H

#include "mmd/core/board.h"
#include "mmd/core/image.h"

enum program_method {
	PROGRAM_PARTIAL, /* over PCIe; board memory keeps its content */
	PROGRAM_JTAG,
};

struct program_choice {
	enum program_method method;
	char reason[256]; /* may quote raw bytes of the image and the board */
};

/* Heeds ACL_PCIE_USE_JTAG_PROGRAMMING and ACL_SKIP_QUARTUS_VERSION_CHECK. */
struct program_choice program_choose(const struct image *image, const struct aclhost_info *info);

struct program_options {
	const char *label; /* names the image in messages */
	bool force_jtag;
	bool any_board_name;
};

/*
 * Whether the image fits the board (else -ENOEXEC), and by which method. Changes
 * nothing and runs no program. The board's name can be compared only if it is claimed.
 */
int program_fit(const struct board *board, const struct image *image,
		const struct program_options *options, struct program_choice *choice,
		struct error *error);

/* The board must be claimed, and may have a fault. */
int program_board(const struct board *board, const struct image *image, struct error *error);

#endif
