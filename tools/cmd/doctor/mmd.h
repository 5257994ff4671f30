/* SPDX-License-Identifier: MIT */
/* Asking one MMD library what the runtime asks it at the start. No board is opened. */
#ifndef TOOLS_DOCTOR_MMD_H
#define TOOLS_DOCTOR_MMD_H

#include "tools/cmd/doctor/software.h"
#include "tools/lib/mmd_loader.h"

enum library_kind {
	LIBRARY_UNUSABLE,
	LIBRARY_SUPPORT,
	LIBRARY_MMD,
};

/* What the runtimes' demands differ in. */
struct interface {
	char version[16]; /* in the form that compares */
	bool reprograms, shares_memory;
};

struct library {
	enum library_kind kind;
	struct path file;    /* with its links resolved; empty if it does not load */
	bool own;	     /* aclhost's, under whatever name */
	uint32_t types;	     /* of board that we know, if it is the vendor's for them */
	int count;	     /* of names */
	bool padded, faulty; /* the latter if it has a problem by itself */
	struct interface interface;
	char names[MMD_TEXT_SIZE];
};

/*
 * Records what is wrong with the library by itself. origin says where its name comes from, and
 * remedy how to be rid of it.
 */
void check_library(struct software *software, struct library *library, const char *name,
		   const char *origin, const char *remedy);
/* The same for the one that overrides the .fcd files. id is that of the finding. */
void check_linked_library(struct software *software, const char *name, const char *id,
			  const char *origin, const char *remedy);

/* Keeps a library for check_demands(). */
void offer_library(struct software *software, const struct library *library, const char *name,
		   const char *origin, const char *remedy);
void offers_free(struct software *software);

/* Whether it is the vendor's for a type that only the vendor's driver has cards of. */
bool library_has_cards(const struct software *software, const struct library *library);
bool libraries_overlap(const struct library *one, const struct library *other);

#endif
