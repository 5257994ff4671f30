/* SPDX-License-Identifier: MIT */
/* The design in the user's file and those on the boards. */
#ifndef TOOLS_DOCTOR_DESIGNS_H
#define TOOLS_DOCTOR_DESIGNS_H

#include "mmd/core/autodiscovery.h"
#include "mmd/core/program.h"
#include "tools/doctor/doctor.h"

struct given_file {
	struct span bytes;
	struct image image;
	struct autodiscovery design; /* complete only if the runtime would take the file */
};

struct seen_board {
	const char *name;
	char *rom;
	struct autodiscovery design; /* complete only for a free, healthy board */
	/* How the file fits. Without misfit.text, choice says how it would be loaded. */
	struct error misfit;
	struct program_choice choice;
};

void given_file_open(struct doctor *doctor, struct given_file *file);
void given_file_close(struct given_file *file);
/* The file may be absent or unusable. */
void compare_designs(struct doctor *doctor, const struct given_file *file,
		     const struct seen_board *boards, size_t count);

/* "no kernels", "kernel a" or "kernels a, b", cut short with the number of the others. */
struct kernel_names {
	char text[1024];
};

struct kernel_names kernel_names(const struct autodiscovery *design);
bool has_kernel(const struct autodiscovery *design, struct span name);

#endif
