/* SPDX-License-Identifier: MIT */
/* Lines and paths of a bounded size. */
#ifndef TOOLS_TEXT_H
#define TOOLS_TEXT_H

#include <limits.h>
#include <stdbool.h>

#include "mmd/core/image/container.h"

#define TEXT_LIMIT 65536

struct text {
	size_t size;
	bool exists; /* of a file that was read */
	bool overflow;
	char data[TEXT_LIMIT + 1]; /* ends with NUL */
};

struct text_line {
	struct span raw;     /* with its line end */
	char word[PATH_MAX]; /* without the blanks around it */
};

bool text_next(const struct text *text, struct text_line *line);
/* NOLINTNEXTLINE(bugprone-macro-parentheses): name is declared here */
#define for_each_line(name, text) for (struct text_line name = { 0 }; text_next(text, &(name));)

struct span text_span(const struct text *text);
bool text_equals(const struct text *left, const struct text *right);
bool text_has(const struct text *text, const char *word);
/* Both start a new line. */
void text_add(struct text *text, struct span raw);
void text_print(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A path that is too long stays too long for the kernel, which then refuses it. */
struct path {
	char name[PATH_MAX + 1];
};

struct path path_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define PATH(...) (path_of(__VA_ARGS__).name)

/* All before the last slash. */
struct path folder_of(const char *path);

bool starts_with(const char *text, const char *start);
bool ends_with(const char *text, const char *ending);

#endif
