/* SPDX-License-Identifier: MIT */
/* Reading aocx and fpga.bin files, which are ELF32 containers of named sections. */
#ifndef MMD_CORE_IMAGE_CONTAINER_H
#define MMD_CORE_IMAGE_CONTAINER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#include "mmd/core/error.h"
#include "mmd/core/image/kinds.h"
#include "mmd/core/span.h"

/* ELF32 offsets reach no further. */
#define IMAGE_MAX_SIZE UINT32_MAX
/* Real containers have about twenty. */
#define IMAGE_MAX_SECTIONS 4096
/* A .acl.pll_config has kHz, M, N, C0, C1, LF and CP. That of a Stratix 10's fpga.bin adds RC. */
#define IMAGE_OUTER_PLL_NUMBERS 7
#define IMAGE_INNER_PLL_NUMBERS 8

/* Points into the parsed bytes. Text has lost the blanks, line ends and NULs around it. */
struct image {
	enum image_kind kind;
	/* Text that an aocx has and a bare fpga.bin lacks. */
	struct span board;
	struct span sdk_version;
	struct span rand_hash; /* tells one compilation from another */
	struct span autodiscovery;
	struct span argument_xml;
	struct span outer_pll_config; /* an Arria 10's clock settings */
	/* From the fpga.bin. */
	bool fast_compile; /* the SOF lacks the kernels */
	struct span sof;
	struct span rbf;
	struct span hash;	     /* text */
	struct span quartus_version; /* text */
	struct span pll_config;	     /* text */
};

/* Returns the descriptor of a file that could hold an image. */
int image_open(const char *path, struct stat *status, struct error *error);

/* Only for a file that nobody changes meanwhile, since a truncation raises SIGBUS. */
int image_map(const char *path, struct span *file, struct error *error);
void image_unmap(struct span file);

/*
 * Takes an aocx or an fpga.bin. label names it in messages. For any other file the error says
 * what it is, and image still has its kind and whatever text it holds.
 */
int image_parse(struct image *image, struct span file, const char *label, struct error *error);

/* The size of the container that these bytes begin with: 0 if none, and all if it is unsound. */
size_t image_extent(struct span bytes);

/* The kernel clock that the image needs, or 0 if it does not say. */
uint32_t image_clock_khz(const struct image *image);

#endif
