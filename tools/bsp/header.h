/* SPDX-License-Identifier: MIT */
/* The macros of C headers as a Linux build sees them, read as data. Nothing is guessed. */
#ifndef TOOLS_BSP_HEADER_H
#define TOOLS_BSP_HEADER_H

#include "mmd/core/error.h"
#include "mmd/core/span.h"

#define HEADER_MAX_SIZE (128 << 10) /* of all files together */
#define HEADER_MAX_MACROS 1024
#define HEADER_MAX_CONDITIONS 256
#define HEADER_MAX_DEPTH 32

struct macro {
	struct span name;
	struct span body;  /* absent after #undef */
	struct span doubt; /* the directive that we cannot decide, if the macro depends on one */
};

/* Starts as zeros. It points into itself, and so cannot be copied. */
struct header {
	size_t size, count;
	struct macro macros[HEADER_MAX_MACROS];
	char text[HEADER_MAX_SIZE];
};

enum value_state {
	VALUE_KNOWN,
	VALUE_MISSING,
	VALUE_UNDECIDED,  /* it depends on how the vendor's build is set up */
	VALUE_UNREADABLE, /* it is not a constant of the kind that was asked for */
};

struct header_value {
	enum value_state state;
	uint64_t number;
	char text[256]; /* a string, the directive that is undecided, or the unreadable body */
};

/* Adds a file's macros. The error's cause begins "line N: "; the caller adds the next step. */
int header_read(struct header *header, struct span file, struct error *error);

struct header_value header_number(const struct header *header, const char *name);
struct header_value header_string(const struct header *header, const char *name);

#endif
