/* SPDX-License-Identifier: MIT */
/* One line of text that is safe to print, whatever went into it. */
#ifndef MMD_CORE_LINE_H
#define MMD_CORE_LINE_H

#include <stdarg.h>
#include <stddef.h>

struct line {
	char text[2048];
};

/* Copies text, with control characters and broken UTF-8 as \xNN. Cuts it to fit. */
void text_escape(char *out, size_t size, const char *text);
/* The same, but cuts the middle. */
void text_fit(char *out, size_t size, const char *text);

/* Both escape the result, and leave errno alone. */
struct line line_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
struct line line_vformat(const char *format, va_list args) __attribute__((format(printf, 1, 0)));

#endif
