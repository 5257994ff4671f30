/* SPDX-License-Identifier: MIT */
/* A failure: its cause, and what the user should do next. */
#ifndef MMD_CORE_ERROR_H
#define MMD_CORE_ERROR_H

#include "mmd/core/line.h"

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

/* A function that takes one returns a negative errno when it has filled it in. */
struct error {
	char cause[1024];
	char next[1000]; /* empty where only a caller can know it */
};

#define ERROR_FORMAT __attribute__((format(printf, 2, 3)))

/* The format gives the cause. next may be NULL. */
void error_format(struct error *error, const char *next, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
/* A next step with values in it. */
#define NEXT_STEP(...) (line_format(__VA_ARGS__).text)
/* Puts text before the cause. */
void error_prefix(struct error *error, const char *format, ...) ERROR_FORMAT;
/* Adds to the next step. */
void error_advise(struct error *error, const char *format, ...) ERROR_FORMAT;

/* As error_format() and error_prefix(), but these yield -code. */
#define error_set(error, code, ...) (error_format(error, __VA_ARGS__), -(code))
#define error_wrap(error, code, ...) (error_prefix(error, __VA_ARGS__), -(code))

/* "CAUSE; NEXT STEP" */
struct line error_line(const struct error *error);

/* Passes on a result, and prints its error on stderr if it is negative and has a cause. */
int error_report(int result, const struct error *error);

#endif
