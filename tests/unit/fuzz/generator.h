/* SPDX-License-Identifier: MIT */
/* Random autodiscovery texts of every known version, with what a reader should find in them. */
#ifndef TESTS_UNIT_FUZZ_GENERATOR_H
#define TESTS_UNIT_FUZZ_GENERATOR_H

#include "mmd/core/image/autodiscovery.h"

#define MOST 4 /* entries in a generated list */

struct text {
	char bytes[32768];
	size_t size;
	unsigned int words;
};

/* A random description, and the room that its lists and names take. */
struct model {
	struct autodiscovery design;
	struct design_memory memories[MOST];
	struct design_pipe pipes[2 * MOST];
	struct design_global globals[MOST];
	struct design_kernel kernels[MOST];
	struct design_argument arguments[MOST][MOST];
	bool has_names;
};

uint32_t below(size_t limit);
/* Appends words that single blanks separate. */
__attribute__((format(printf, 2, 3))) void put(struct text *text, const char *format, ...);
struct span make_design(struct text *text, struct model *model);

#endif
