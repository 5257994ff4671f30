/* SPDX-License-Identifier: MIT */
/*
 * Each file checks one link of the chain from the card to the program, and calls only those that
 * come after it here. doctor.c runs the checks in order. A const text lasts until exit.
 */
#ifndef TOOLS_DOCTOR_DOCTOR_H
#define TOOLS_DOCTOR_DOCTOR_H

#include <stdlib.h>

#include "tools/cmd/doctor/findings.h"
#include "tools/lib/image_file.h"
#include "tools/lib/inventory.h"
#include "tools/lib/runtime.h"

#define ICD_LOADER "libOpenCL.so.1"

struct doctor {
	const char *kernel, *exe; /* as given, or NULL */
	struct inventory inventory;
	int usable, free;	 /* of its cards */
	struct board_id *chosen; /* by the variables; all if they choose badly, or say "free" */
	int chosen_count;
	bool takes_free;
	struct runtime_release runtime; /* the one that programs get */
	GPtrArray *sources;		/* struct image_file: the files that hold the images */
	GPtrArray *images;		/* struct given_image */
};

/* What the checks of the software hand on to each other. */
struct software {
	struct doctor *doctor;
	/* That of faults which stop jobs. A warning while we check a route that jobs bypass. */
	enum severity severity;
	unsigned int card_problems; /* found before the software was checked */

	const char *linked;   /* the MMD that is preloaded or linked in, which overrides the .fcd */
	const char *opencl;   /* the library that gives programs clGetPlatformIDs() */
	bool bypasses_icd;    /* that library is the runtime itself */
	GPtrArray *support;   /* the names of libraries to load before an MMD */
	GPtrArray *libraries; /* struct library: all that were tried */
	bool has_mmd;	      /* the runtime will load one */
	int boards;	      /* the devices that stand for a board, each once */

	const char *runtime;	      /* the first one that an ICD entry names and that loads */
	struct finding *broken_entry; /* about one that does not load */
};

/* An image of FILE, or of the program or one of its libraries. */
struct given_image {
	const struct image_file *source;
	unsigned int index; /* in doctor->images */
	char *label;
	char *arguments; /* by which 'aclhost program' would load it */
	struct image image;
	struct error refusal;	     /* if it cannot be loaded */
	struct autodiscovery design; /* complete only if some runtime would take the file */
};

/* A library that an .fcd file names, or that overrides those files. */
struct library {
	const char *name;
	const char *origin, *remedy; /* where the name comes from, and how to be rid of it */
	const char *fcd;
	const char *file; /* with its links resolved; empty if it does not load */
	enum severity severity;
	bool is_mmd, is_support; /* neither, if the runtime cannot use it */
	bool own;		 /* aclhost's, under whatever name */
	bool padded, faulty;	 /* the latter if it has a problem by itself */
	uint32_t types;		 /* of board that we know, if it is the vendor's for them */
	char **names;		 /* of its boards */
	int count;

	/* What the runtimes' demands differ in. */
	const char *version; /* in the form that compares */
	bool reprograms, shares_memory;
};

/* NULL for an empty one too. */
static inline const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

/* cards.c. The other checks need what this counts. */
void check_cards(struct doctor *doctor);

/* boards.c */
void check_boards(const struct doctor *doctor);

/* exe.c */
void check_exe(struct software *software);

/* fcd.c */
void check_fcds(struct software *software);

/* runtime.c */
void check_runtime(struct software *software);

/* icd.c */
void check_icd_entries(struct software *software);
/* The variable that replaces the system's ICD folder, or NULL. */
const char *icd_variable(void);

/* environment.c */
void check_variables(struct software *software);
/* The variable that makes the runtime ignore the aocx and use the loaded design, or NULL. */
const char *preloaded_by(void);

/* mmd.c */
GPtrArray *libraries_new(void);
/* Adds it to software->libraries, and records what is wrong with it by itself. */
struct library *check_library(struct software *software, const char *name, const char *origin,
			      const char *remedy);
/* The same for the one that overrides the .fcd files. */
void check_linked_library(struct software *software, const char *name, enum finding_id id,
			  const char *origin, const char *remedy);
/* Names each library that doctor->runtime will not load. */
void check_demands(const struct software *software);
/* Whether it is the vendor's for a type that only the vendor's driver has cards of. */
bool library_has_cards(const struct software *software, const struct library *library);

/* images.c */
void images_init(struct doctor *doctor);
void images_free(struct doctor *doctor);
/* Adds a file's images. Returns false if it surely has none for hardware. */
bool images_add(struct doctor *doctor, const char *path, bool hardware_only);
void check_images(const struct doctor *doctor);
bool has_kernel(const struct autodiscovery *design, struct span name);
/* The older grammars come from samples, so a text that departs from one may yet be sound. */
enum severity severity_of_damage(uint32_t version);
/* For a file's description or a ROM. The last two are for a runtime that does not read it. */
void check_version(const struct doctor *doctor, uint32_t version, enum finding_id id,
		   const char *subject, const char *outcome, const char *next);

#endif
