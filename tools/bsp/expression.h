/* SPDX-License-Identifier: MIT */
/* C's constant expressions, as far as their values do not depend on signs or wrapping. */
#ifndef TOOLS_BSP_EXPRESSION_H
#define TOOLS_BSP_EXPRESSION_H

#include "mmd/core/span.h"

/* Takes the next word, number, string or operator off the text. Empty at the end. */
struct span token_take(struct span *text);
bool token_is(struct span token, const char *text);
bool token_is_name(struct span token);

/* Macros have been expanded, so a name is unknown. In a condition all numbers have 64 bits. */
bool expression_value(const struct span *tokens, size_t count, bool condition, uint64_t *number);

#endif
