/* SPDX-License-Identifier: MIT */
/* A command's one description. Parsing, --help, the man page and the completion all come from it.
 */
#ifndef TOOLS_COMMAND_H
#define TOOLS_COMMAND_H

#include <stdbool.h>

#include "mmd/core/error.h"

#define EXIT_USAGE 2
#define MAX_OPERANDS 2
#define MAX_OPTIONS 12
#define MAX_EXPECTED_BOARDS 1024

struct command_option {
	const char *name;
	/*
	 * NULL for a switch. Completion knows BOARD, FILE, PROGRAM, LIBRARY, DIR and "this|that".
	 * In brackets, the value may be left out.
	 */
	const char *value;
	const char *help; /* whole sentences */
	/* Where it goes: one of these four. */
	bool *flag;
	const char **text;
	long *number; /* from 1 to max */
	int (*parse)(const char *value, struct error *error);
	long max;
};

struct command {
	const char *name;
	const char *operands[MAX_OPERANDS]; /* named as values are */
	const char *summary;
	const char *details;  /* whole sentences; a newline begins a paragraph */
	const char *examples; /* one a line */
	struct command_option options[MAX_OPTIONS];
	/* How the options and operands go together. May be NULL. */
	int (*check_usage)(char *const *operands, struct error *error);
	/* An operand that was left out is NULL. An error without a cause is not printed. */
	int (*run)(char *const *operands, struct error *error);
};

#define for_each_option(each, command)                                 \
	for (const struct command_option *(each) = (command)->options; \
	     (each) < (command)->options + MAX_OPTIONS && (each)->name; (each)++)

extern bool as_json;
/* clang-format off */
#define JSON_OPTION { "json", NULL, "Print one JSON object.", .flag = &as_json }
/* clang-format on */

/* In the order of the overview, and ended by NULL. */
extern const struct command *const commands[];

/* For g_free(): "program BOARD FILE [OPTION]..." */
char *command_synopsis(const struct command *command);
/* For g_free(): "--cable CABLE" */
char *option_synopsis(const struct command_option *option);

/*
 * If we were started as one of the package's libexec entries, turns aocl's arguments into ours.
 * Returns 0, or the exit status after saying what is wrong.
 */
int aocl_translate(int *argc, char ***argv);

#endif
