/* SPDX-License-Identifier: MIT */
/* Loading an image onto a board. */
#ifndef MMD_CORE_PROGRAM_PROGRAM_H
#define MMD_CORE_PROGRAM_PROGRAM_H

#include "mmd/core/board.h"
#include "mmd/core/image/container.h"
#include "mmd/core/pll.h"
#include "mmd/core/program/quartus.h"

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
	bool force_jtag;   /* an operator asks for it by name, even if the host may restart */
	bool any_board_name;
	bool ignore_rom;	/* judge the image by the type of board, not by the loaded design */
	bool caller_sets_clock; /* after a bare fpga.bin, as Intel's runtime does */
	bool keep_memory;	/* program_prepare() gives -EMEDIUMTYPE in place of JTAG */
};

/*
 * Whether the image fits the board (else -ENOEXEC), and by which method. Changes
 * nothing and runs no program. The board's name can be compared only if it is claimed.
 */
int program_fit(const struct board *board, const struct image *image,
		const struct program_options *options, struct program_choice *choice,
		struct error *error);

/* Fails with -EPERM if partial reconfiguration of this board needs an opt-in that it lacks. */
int program_check_opt_in(const struct board *board, struct error *error);

/* Fills in the driver's request for partial reconfiguration, or says what the image lacks. */
int program_describe(struct aclhost_program *request, const struct image *image,
		     const struct aclhost_info *info, struct error *error);

struct program_job {
	struct board *board;
	const struct image *image;
	struct program_choice choice;
	bool by_name;	    /* as force_jtag */
	struct workdir dir; /* for JTAG only */
	struct cable cable; /* likewise */
};

/*
 * Checks all that can be checked, and leaves the board's image alone. The board
 * must be claimed, and may have a fault. Call program_finish() even on failure.
 */
int program_prepare(struct program_job *job, struct board *board, const struct image *image,
		    const struct program_options *options, struct error *error);
/* Tells the user, on stderr, why JTAG is needed and what it risks. */
void program_announce(const struct program_job *job);
int program_run(const struct program_job *job, struct error *error);
/* Whether program_run() leaves the last design's clock, which the caller must then replace. */
bool program_leaves_clock(const struct program_job *job);
/* After program_run(): records the image's clock, measures the board's, and fails on a wrong one.
 */
int program_check_clock(const struct program_job *job, struct kernel_clock *clock,
			struct error *error);
void program_finish(struct program_job *job);

#endif
