/* SPDX-License-Identifier: MIT */
/* The design in the user's file and those on the boards. */
#ifndef TOOLS_DOCTOR_DESIGNS_H
#define TOOLS_DOCTOR_DESIGNS_H

#include "mmd/core/program/program.h"
#include "tools/cmd/doctor/doctor.h"
#include "tools/lib/image_file.h"

/* An image of FILE, or of the program or one of its libraries. */
struct given_file {
	struct image_file *source; /* its images follow each other; the last one closes it */
	struct path label;
	struct path arguments; /* by which 'aclhost program' would load it */
	struct image image;
	struct error refusal;	     /* if it cannot be loaded */
	struct autodiscovery design; /* complete only if some runtime would take the file */
};

struct seen_board {
	const char *name;
	char *rom;
	struct autodiscovery design; /* complete only for a free, healthy board */
	/* How the file fits. Without misfit.text, choice says how it would be loaded. */
	struct error misfit;
	struct program_choice choice;
	struct error no_jtag; /* what rules that method out, if anything is known to */
};

/* A file or a ROM, and the words for a runtime that does not read it. */
struct versioned {
	uint32_t version;
	struct span sdk; /* the version of the one that compiled it, if that is known */
	const char *id, *subject, *outcome, *other_step;
};

void check_version(struct doctor *doctor, const struct versioned *design);
/* The older grammars come from samples, so a text that departs from one may yet be sound. */
enum severity severity_of_damage(uint32_t version);

/* Adds a file's images to doctor->files. Returns false if it surely has none for hardware. */
bool given_files_add(struct doctor *doctor, const char *path, bool hardware_only);
void given_files_check(struct doctor *doctor);
void given_files_close(struct doctor *doctor);
/* The file may be absent or unusable. */
void compare_designs(struct doctor *doctor, const struct given_file *file,
		     const struct seen_board *boards, size_t count);

bool has_kernel(const struct autodiscovery *design, struct span name);

#endif
