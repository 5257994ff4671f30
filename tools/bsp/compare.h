/* SPDX-License-Identifier: MIT */
/* A vendor's register map beside driver/uapi/map.h. */
#ifndef TOOLS_BSP_COMPARE_H
#define TOOLS_BSP_COMPARE_H

#include "mmd/core/board_types.h"
#include "tools/bsp/header.h"

enum outcome {
	OUTCOME_AGREES,
	OUTCOME_DIFFERS,
	OUTCOME_NOT_FOUND,
	OUTCOME_UNDECIDED,
	OUTCOMES
};

struct constant {
	const char *name; /* lasts as long as the header */
	uint64_t ours;
	struct header_value theirs;
	enum outcome outcome;
	bool refuses;
	const char *effect; /* of a harmless mismatch, or NULL */
};

struct comparison {
	size_t count;
	struct constant *constants; /* for g_free() */
};

/* Goes by the type's family and memory, and sets its version words and its sensor. */
void compare_map(struct comparison *comparison, const struct header *header,
		 struct board_type *type);
/* Fails if the map is not one that we may drive, naming the first reason. */
int comparison_check(const struct comparison *comparison, struct error *error);
bool comparison_has(const struct comparison *comparison, const char *name);

const char *outcome_name(enum outcome outcome);

#endif
