/* SPDX-License-Identifier: MIT */
#ifndef TOOLS_ADOPT_JSON_H
#define TOOLS_ADOPT_JSON_H

#include "tools/bsp/survey.h"

/* Each may be NULL. */
void adopt_print_json(const char *result, const struct survey *survey,
		      const struct board_type *type, const struct error *problem);

#endif
