/* SPDX-License-Identifier: MIT */
/* What the tool says to a person: lines, sizes, a question, and a progress bar. */
#ifndef TOOLS_LIB_OUTPUT_H
#define TOOLS_LIB_OUTPUT_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "mmd/core/board.h"

#define TEXT_WIDTH 80

/*
 * Goes on from that column, and continues at indent after each full line. A newline begins a
 * paragraph. A quoted command stays whole, or is continued as a shell would take it.
 */
void print_wrapped(FILE *out, int column, int indent, const char *text);
/* One line, which is wrapped only for a terminal. */
void print_line(FILE *out, const char *prefix, const char *text);
#define say(...) print_line(stdout, "", line_format(__VA_ARGS__).text)
#define warn_user(...) print_line(stderr, "aclhost: warning: ", line_format(__VA_ARGS__).text)
/* Text of any length, escaped as those two do it. The caller frees it. */
char *text_printable(const char *text);

bool has_terminal(void);
/* Prints the warning on stderr. Without yes, which is --yes, a terminal must then agree. */
int confirm(const char *warning, bool yes, struct error *error);

/* Byte counts as people write them. All units are powers of 1024. */
#define KIB ((uint64_t)1 << 10)
#define MIB ((uint64_t)1 << 20)
#define GIB ((uint64_t)1 << 30)

struct size_text {
	char text[32];
};

/* Takes a whole number and a unit, as in 4096, 64M, 1g, 8kB or "16 MiB". */
bool size_parse(const char *text, uint64_t *size);

/* A whole number from 1 to most, with only blanks around it; or else 0. */
long count_parse(const char *text, long most);

/* In the largest unit that divides it. */
struct size_text size_format(uint64_t size);

/* A line on stderr that shows a long step going on. Nothing is shown unless that is a terminal. */
struct progress {
	const char *label;
	struct board watched;
	size_t total;
	pthread_t thread;
	atomic_bool running;
};

/*
 * Shows the time so far, and a bar while the board takes a partial bitstream of
 * total bytes. id may be NULL.
 */
void progress_start(struct progress *progress, const char *label, const struct board_id *id,
		    size_t total);
/* Erases the line. */
void progress_stop(struct progress *progress);

#endif
