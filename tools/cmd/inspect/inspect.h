/* SPDX-License-Identifier: MIT */
/* What aclhost inspect has found, and its two ways of showing it. */
#ifndef TOOLS_INSPECT_H
#define TOOLS_INSPECT_H

#include "mmd/core/program/program.h"
#include "tools/lib/description.h"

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

/* Fits json_text(). */
struct printable {
	char text[4000];
};

/* With unprintable bytes as \xNN, and "..." where it had to be cut. */
struct printable inspect_printable(struct span text);

/* As `aclhost list` shows a board's, or as it stands if it is no number. */
struct printable inspect_base_revision(const struct image *image);

/* It has a partial bitstream, which brings no clock along, and no settings for one. */
static inline bool inspect_lacks_clock(const struct image *image)
{
	return image->rbf.size && !image_clock_khz(image);
}

#define QUALIFIER_BITS 4
extern const char *const inspect_qualifiers[QUALIFIER_BITS], *const inspect_memory_types[];
const char *inspect_space(const struct design_argument *argument);

void inspect_print_text(const struct inspection *found);
void inspect_print_json(const struct inspection *found);

#endif
