/* SPDX-License-Identifier: MIT */
/* What the checks of the software hand on to each other. software.c calls them in order. */
#ifndef TOOLS_DOCTOR_SOFTWARE_H
#define TOOLS_DOCTOR_SOFTWARE_H

#include <stdlib.h>

#include "tools/cmd/doctor/child.h"
#include "tools/cmd/doctor/doctor.h"

#define ICD_LOADER "libOpenCL.so.1"

#define ONLY_AOCX "the boards take only precompiled aocx files, no source or SPIR"

struct software {
	struct doctor *doctor;
	/* That of faults which stop jobs. A warning while we check a route that jobs bypass. */
	enum severity grave;

	struct path linked;   /* the MMD that is preloaded or linked in, which overrides the .fcd */
	struct path opencl;   /* the library that gives programs clGetPlatformIDs() */
	bool bypasses_icd;    /* that library is the runtime itself */
	struct text support;  /* libraries to load before an MMD, one a line */
	struct offer *offers; /* the MMDs that are sound by themselves */

	size_t card_problems; /* found before the software was looked at */
	int libraries;	      /* the MMDs that it will load */
	int boards;	      /* the devices that stand for a board, each once */
	struct path runtime;  /* the first one that an ICD entry names */
	bool runtime_named;   /* even if it does not load */
	size_t broken_entry;  /* the finding about it, in that case */
};

/* NULL for an empty one too. */
static inline const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

/* The file behind an address, or behind a handle of dlopen(), with its links resolved. */
struct path file_at(const void *address);
struct path file_of(void *library);
/* Loads the support libraries as the runtime does. Only for a child process. */
void load_support(const struct software *software);

void check_variables(struct software *software);
void check_exe(struct software *software);
void check_fcds(struct software *software);
/* The variable that replaces the system's ICD folder, or NULL. */
const char *icd_variable(void);
void check_icd_entries(struct software *software);
void check_icd_folder(struct software *software, const char *folder);
/* The offers against the runtime, once that is known. Frees them. */
void check_demands(struct software *software);
void check_runtime(struct software *software);

#endif
