/* SPDX-License-Identifier: MIT */
/* The list of what the checks have found. */
#ifndef TOOLS_DOCTOR_FINDINGS_H
#define TOOLS_DOCTOR_FINDINGS_H

#include <glib.h>
#include <stdbool.h>

#include "mmd/core/error.h"

enum severity {
	NOTE,	 /* a fact that a healthy host's answer has too */
	WARNING, /* jobs can run */
	PROBLEM, /* they cannot; the command fails */
};

enum finding_id {
#define GROUP(name, title)
#define FINDING(name, id, meaning) ID_##name,
#include "tools/cmd/doctor/findings.def"
#undef FINDING
#undef GROUP
};

enum finding_group {
#define GROUP(name, title) GROUP_##name,
#define FINDING(name, id, meaning)
#include "tools/cmd/doctor/findings.def"
#undef FINDING
#undef GROUP
	GROUP_COUNT,
};

struct finding {
	enum severity severity;
	enum finding_id id;
	char *cause, *next;
};

/* The format gives the cause. next is NULL only for a note. Both texts get escaped. */
struct finding *finding_add(enum severity severity, enum finding_id id, const char *next,
			    const char *format, ...) G_GNUC_PRINTF(4, 5);
#define note_add(id, ...) finding_add(NOTE, id, NULL, __VA_ARGS__)
/* subject comes before the cause, unless it is NULL. */
void finding_add_error(enum severity severity, enum finding_id id, const char *subject,
		       const struct error *error);

/* The group has passed, unless it gets a warning or a problem. */
void findings_checked(enum finding_group group, bool checked);

unsigned int findings_count(enum severity severity);
unsigned int findings_total(void);
/* Drops all but that many of the first. */
void findings_keep(unsigned int count);

void findings_print_text(void);
void findings_print_json(void);

#define plural(count) ((count) == 1 ? "" : "s")

#endif
