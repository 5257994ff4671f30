/* SPDX-License-Identifier: MIT */
/* Lists of strings. One is built in a GPtrArray, and handed on as a vector for g_auto(GStrv). */
#ifndef TOOLS_LIB_STRING_LIST_H
#define TOOLS_LIB_STRING_LIST_H

#include <glib.h>
#include <stdbool.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): name is declared here */
#define for_each_string(name, vector) \
	for (char *const *name##_at = (vector), *name; (name = *name##_at); name##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* An empty list, which owns its strings. */
GPtrArray *strings_new(void);
bool strings_have(GPtrArray *list, const char *text);
/* Adds a copy, unless the list has that text. */
void strings_add_once(GPtrArray *list, const char *text);
/* Frees the list, and returns its strings as a vector. */
char **strings_finish(GPtrArray *list);

/* The lines of a text without the blanks around them. Empty ones are left out. */
char **lines_of(const char *text);

#endif
