/* SPDX-License-Identifier: MIT */
/* The kinds of file that get given as an image, and what to tell the user about each. */
#ifndef MMD_CORE_IMAGE_KINDS_H
#define MMD_CORE_IMAGE_KINDS_H

#include <stddef.h>

#define MORE_MEMORY "end other programs, or raise the limit of the shell or the job"

enum image_kind {
	IMAGE_UNKNOWN,
	/* Only these two can be loaded. */
	IMAGE_AOCX,
	IMAGE_FPGA_BIN,

	IMAGE_EMULATOR,
	IMAGE_FAST_EMULATOR,
	IMAGE_SIMULATOR,
	IMAGE_INTERMEDIATE,
	IMAGE_PAC,
	IMAGE_SOC,
	IMAGE_NO_BITSTREAM,
	IMAGE_TRUNCATED,
	IMAGE_DAMAGED,
	IMAGE_GZIP,
	IMAGE_ARCHIVE,
	IMAGE_HOST_CODE,
	IMAGE_QUARTUS,
	IMAGE_LFS_POINTER,
	IMAGE_TEXT,
};

struct image_kind_text {
	const char *name; /* for scripts */
	const char *what; /* follows "FILE is" */
	const char *next_step;
};

const struct image_kind_text *image_kind_text(enum image_kind kind);

/* For a file that is not a container of Intel's: what its first bytes say. */
enum image_kind image_kind_by_magic(const char *data, size_t size);

#endif
