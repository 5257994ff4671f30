/* SPDX-License-Identifier: MIT */
/* What the reader of directives needs to know of macros. */
#ifndef TOOLS_BSP_MACRO_H
#define TOOLS_BSP_MACRO_H

#include "tools/bsp/header.h"

/* In this order, so that "and" is the least of two answers and "or" the greatest. */
enum answer {
	NO,
	MAYBE,
	YES
};

/* Its index, or header->count. */
size_t macro_find(const struct header *header, struct span name);
enum answer macro_is_defined(const struct header *header, struct span name);
enum answer macro_condition(const struct header *header, struct span condition);

#endif
