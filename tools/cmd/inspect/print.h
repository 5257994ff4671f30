/* SPDX-License-Identifier: MIT */
/* What aclhost inspect has found, and its two ways of showing it. */
#ifndef TOOLS_INSPECT_PRINT_H
#define TOOLS_INSPECT_PRINT_H

#include "mmd/core/program/program.h"
#include "tools/lib/image_file.h"

struct fit {
	struct board_id id;
	bool fits, loaded;
	struct program_choice choice; /* if it fits */
	struct error unchecked;	      /* what could not be compared, and why */
};

/* One of a SYCL program's images. */
struct listed_image {
	struct image image;
	struct autodiscovery design;
};

struct inspection {
	const char *path, *label;
	size_t size;
	struct listed_image *listed;
	size_t listed_count;
	size_t number; /* of the one that the rest describes, from 1; 0 for the file itself */
	struct image image;
	struct autodiscovery design;
	struct error design_problem;
	const struct fit *fit;	     /* NULL without a board */
	const struct error *problem; /* why the file cannot be loaded, or NULL */
};

void inspect_print_text(const struct inspection *found);
void inspect_print_json(const struct inspection *found);

#endif
