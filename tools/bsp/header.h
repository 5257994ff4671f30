/* SPDX-License-Identifier: MIT */
/* The constants of a vendor's C headers, read as data. Nothing is guessed. */
#ifndef TOOLS_BSP_HEADER_H
#define TOOLS_BSP_HEADER_H

#include <glib.h>

#include "mmd/core/error.h"
#include "mmd/core/span.h"

struct header {
	GPtrArray *names; /* of all macros, in the order of the files */
	GHashTable *macros;
	GStringChunk *texts;
};

enum value_state {
	VALUE_KNOWN,
	VALUE_MISSING,
	VALUE_UNDECIDED,  /* it depends on how the vendor's build is set up */
	VALUE_UNREADABLE, /* it is neither a number nor the name of one */
};

struct header_value {
	enum value_state state;
	uint64_t number;
	const char *text; /* the header's own: the directive that is undecided, or else the body */
};

void header_init(struct header *header);
void header_clear(struct header *header);
/* Adds a file's macros. The error's cause begins "line N: "; the caller adds the next step. */
int header_read(struct header *header, struct span file, struct error *error);

struct header_value header_number(const struct header *header, const char *name);
/* NULL unless it is one string without escapes. The caller frees it. */
char *header_string(const struct header *header, const char *name);

#endif
