/* SPDX-License-Identifier: MIT */
/* What the subcommands share. */
#ifndef TOOLS_TOOL_H
#define TOOLS_TOOL_H

#include <getopt.h>

#include "mmd/core/error.h"

#define EXIT_USAGE 2

struct command {
	const char *name;
	const char *synopsis; /* what follows the name */
	const char *summary;
	const char *help; /* details and examples */
	/* Switches that set their flag, ended by COMMON_OPTIONS. */
	const struct option *options;
	int operands;
	int (*run)(char *const *operands, struct error *error);
};

/* clang-format off */
#define COMMON_OPTIONS { "help", no_argument, NULL, 'h' }, { 0 }
/* clang-format on */

extern const struct command list_command;
extern const struct command program_command;

#endif
