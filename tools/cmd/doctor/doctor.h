/* SPDX-License-Identifier: MIT */
/* aclhost doctor: each check looks at one link of the chain, and records what it finds. */
#ifndef TOOLS_DOCTOR_DOCTOR_H
#define TOOLS_DOCTOR_DOCTOR_H

#include "mmd/core/image/container.h"
#include "tools/lib/inventory.h"
#include "tools/lib/runtime.h"

enum severity {
	FINDING_NOTE,	 /* a fact that a healthy host's answer has too */
	FINDING_WARNING, /* jobs can run */
	FINDING_PROBLEM, /* they cannot; the command fails */
};

#define FINDING_TEXT_SIZE 4096

struct finding {
	enum severity severity;
	char id[48], cause[FINDING_TEXT_SIZE], next_step[FINDING_TEXT_SIZE];
};

struct doctor {
	const char *file, *kernel, *exe; /* as given, or NULL */
	struct inventory inventory;
	int usable, free;	 /* of its cards */
	struct board_id *chosen; /* by the variables; all if they choose badly, or say "free" */
	size_t chosen_count;
	bool takes_free;
	struct runtime_release runtime; /* the one that programs get */
	struct given_file *files;
	size_t file_count;
	struct finding *findings;
	size_t count;
};

/* id is a fixed word for scripts. next_step is NULL only for a note. Both texts get escaped. */
void finding_add(struct doctor *doctor, enum severity severity, const char *id,
		 const char *next_step, const char *cause_format, ...)
	__attribute__((format(printf, 5, 6)));

/* subject comes before the cause, unless it is NULL. */
void finding_add_error(struct doctor *doctor, enum severity severity, const char *id,
		       const char *subject, const struct error *error);
size_t findings_count(const struct doctor *doctor, enum severity severity);
void findings_print_text(const struct doctor *doctor);
void findings_print_json(const struct doctor *doctor);

/* A card that cannot be used stops no job as long as another can. */
#define severity_of_unusable(doctor) ((doctor)->usable ? FINDING_WARNING : FINDING_PROBLEM)
#define plural(count) ((count) == 1 ? "" : "s")

/* The variable that makes the runtime ignore the aocx and use the loaded design, or NULL. */
const char *preloaded_by(void);

/* The variables that choose boards. The other checks need what it counts. */
void check_choice(struct doctor *doctor);
/* Cards with and without an OpenCL image, and their links. */
void check_bus(struct doctor *doctor);
/* The module, and each card's binding and node. */
void check_driver(struct doctor *doctor);
/* Each board's holder, health and design, and the images by themselves and against them. */
void check_boards(struct doctor *doctor);
/* The environment, every .fcd, the ICD entries, the runtime, and the MMD that exe loads. */
void check_software(struct doctor *doctor);

#endif
