/* SPDX-License-Identifier: MIT */
/* What a vendor's BSP says of its card, and whether we can drive that card. It only reads files. */
#ifndef TOOLS_BSP_ASSESSMENT_H
#define TOOLS_BSP_ASSESSMENT_H

#include <stdio.h>

#include "tools/bsp/compare.h"
#include "tools/bsp/variant.h"
#include "tools/lib/board_env.h"

enum bsp_verdict {
	VERDICT_COMPATIBLE,
	VERDICT_UNVERIFIED, /* there is no header to compare */
	/* From here on there is a problem, and the type is not fit to store. */
	VERDICT_INCOMPLETE,
	VERDICT_REFUSED,
};

struct assessment {
	struct board_env env; /* only its root, for a bare driver's folder */
	char *header_path;    /* NULL if there is none */
	struct header header;
	struct comparison comparison;
	size_t variant_count;
	struct variant *variants;
	GPtrArray *remarks; /* of whole sentences */
	struct board_type type;
	enum bsp_verdict verdict;
	struct error problem;
};

static inline bool assessment_allows(const struct assessment *found)
{
	return found->verdict <= VERDICT_UNVERIFIED;
}

/* Fails only if there is no verdict, because the files cannot be read. Clear it even then. */
int bsp_assess(struct assessment *found, const char *folder, struct error *error);
void assessment_clear(struct assessment *found);

const char *verdict_name(enum bsp_verdict verdict);
/* Unless whole is set, it leaves out the constants that agree, and the board file. */
void assessment_print(const struct assessment *found, bool whole, FILE *out);

#endif
