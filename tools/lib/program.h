/* SPDX-License-Identifier: MIT */
/* Loading a user's file onto a claimed board, with progress and a check of the clock. */
#ifndef TOOLS_LIB_PROGRAM_H
#define TOOLS_LIB_PROGRAM_H

#include "mmd/core/program/program.h"
#include "tools/lib/image_file.h"

struct load_options {
	struct program_options program; /* the label is taken from the file */
	bool dry_run;
	/* Runs on success, before a Ctrl-C that came meanwhile ends the process. May be NULL. */
	void (*report)(const struct board *board, const struct program_job *job,
		       const struct kernel_clock *clock);
};

int load_image(struct board *board, struct image_file *file, const struct load_options *options,
	       struct error *error);

#endif
