/* SPDX-License-Identifier: MIT */
/* The file that a user gives as an image: an aocx, an fpga.bin, or a SYCL program or library. */
#ifndef TOOLS_LIB_IMAGE_FILE_H
#define TOOLS_LIB_IMAGE_FILE_H

#include "mmd/core/image/autodiscovery.h"
#include "tools/lib/embedded.h"

#define LINK_FOR_HARDWARE "link it with 'icpx -fsycl -fintelfpga -Xshardware'"

/* It must not move while it is open. */
struct image_file {
	char *path;
	int fd;
	struct stat status;
	struct span bytes; /* a mapping, which follows the file if that is rewritten */
	char *bus_error;   /* the message that ends the command if the file is truncated */
	struct embedded embedded;

	size_t number;	    /* of the chosen embedded image, from 1; 0 for the file itself */
	char *label;	    /* names that image in messages, once it is chosen */
	struct span chosen; /* its bytes, in the mapping or in the copy */
	struct image image; /* points into those */
	char *copy;
};

int image_file_open(struct image_file *file, const char *path, struct error *error);
/*
 * Reads the image of that number, or with 0 the only one. With -ENOEXEC, image still has its kind
 * and whatever text it holds.
 */
int image_file_choose(struct image_file *file, size_t number, struct error *error);
/*
 * Reads the chosen image, or else the file, whole into memory that no writer can change, and parses
 * it anew. Only this copy may go to a board, and only checks that come after it count.
 */
int image_file_copy(struct image_file *file, struct error *error);
void image_file_close(struct image_file *file);

/* The value of --embedded, or 0. */
extern long given_image;
/* clang-format off */
#define IMAGE_OPTION { "embedded", "N", "Take this image, from 1, of a SYCL program that has several.", \
		       .number = &given_image, .max = 1000000 }
/* clang-format on */

/* As autodiscovery_parse(), but a lack of memory ends the command, so an error is the text's. */
int description_parse(struct autodiscovery *design, struct span text, struct error *error);

/* "no kernels", "kernel a" or "kernels a, b", cut short with the number of the others. */
struct kernel_names {
	char text[1024];
};

struct kernel_names kernel_names(const struct autodiscovery *design);

#endif
