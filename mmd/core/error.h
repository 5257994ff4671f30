/* SPDX-License-Identifier: MIT */
/* Failures as one printable line: the cause, then the next step. */
#ifndef MMD_CORE_ERROR_H
#define MMD_CORE_ERROR_H

#include <stddef.h>

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

/* A function that takes one returns a negative errno when it has filled it in. */
struct error {
	char text[1024];
};

void error_format(struct error *error, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Fills in the error and yields -code. */
#define error_set(error, code, ...) (error_format(error, __VA_ARGS__), -(code))

/* Passes on a result, and prints its error on stderr if it is negative. */
int error_report(int result, const struct error *error);

/* Copies text, with control characters and broken UTF-8 as \xNN. Cuts it to fit. */
void text_escape(char *out, size_t size, const char *text);

#endif
