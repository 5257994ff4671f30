/* SPDX-License-Identifier: MIT */
/* What a vendor's BSP says of its card, and whether we can drive that card. It only reads files. */
#ifndef TOOLS_BSP_SURVEY_H
#define TOOLS_BSP_SURVEY_H

#include <stdio.h>

#include "tools/bsp/compare.h"
#include "tools/bsp/variant.h"
#include "tools/lib/board_env.h"

#define MAX_VARIANTS 32

enum verdict {
	VERDICT_COMPATIBLE,
	VERDICT_UNVERIFIED, /* there is no header to compare */
	/* From here on there is a problem, and the type is not fit to store. */
	VERDICT_INCOMPLETE,
	VERDICT_REFUSED,
};

/* Large, and it cannot be copied. */
struct survey {
	struct bsp bsp;		 /* only its root, for a bare driver's folder */
	struct path header_path; /* empty if there is none */
	struct header header;
	struct comparison comparison;
	size_t variant_count;
	struct variant variants[MAX_VARIANTS];
	struct text notes; /* one a line */
	struct board_type type;
	enum verdict verdict;
	struct error problem;
};

static inline bool survey_can_adopt(const struct survey *survey)
{
	return survey->verdict <= VERDICT_UNVERIFIED;
}

/* Fails only if there is no verdict, because the files cannot be read. */
int survey_take(struct survey *survey, const char *folder, struct error *error);

const char *verdict_name(enum verdict verdict);
void survey_print(const struct survey *survey, FILE *out);

#endif
