/* SPDX-License-Identifier: MIT */
/*
 * Brings the host in line with the table of boards, and back. Nothing is rolled back: the steps are
 * in an order that always leaves a library registered, and after any of them either way can be run.
 */
#ifndef TOOLS_INSTALL_HOST_H
#define TOOLS_INSTALL_HOST_H

#include <stdint.h>

#include "tools/lib/module.h"

#define SETTINGS_FILE MODPROBE_FOLDER "/aclhost.conf"

struct host_goal {
	const char *package; /* to register; NULL keeps what is registered */
	const char *library; /* its file name; NULL keeps the one that is registered */
	const char *runtime; /* for the ICD file, from host_find_runtime(); NULL keeps that file */
	const char *sdk;     /* one with its own list of packages, to be in from now on; or NULL */
	char *const *runtimes;	 /* those on this host, from runtimes_find() */
	const char *sdk_runtime; /* that of the SDK that was named, or NULL */
	uint32_t enable;	 /* types to opt in from now on */
	uint32_t release;	 /* types to give back to the vendor's stack in this run */
	bool needs_14; /* a runtime here does; that decides unless a library is or was named */
	bool force;    /* register the runtime, whatever designs the boards have */
	bool no_module, require_module;
};

/* Sets of types, by what their cards are to us. */
struct host_types {
	uint32_t driven;  /* our module has one */
	uint32_t waiting; /* we should drive one, and no driver has it */
	uint32_t foreign; /* one is another driver's, or is not ours to drive */
};

/* Refuses any file but Intel's runtime, and one that another user can change. For g_free(). */
int host_find_runtime(const char *given, char **runtime, struct error *error);

/* All else goes between these. host_close() passes on a result. */
int host_open(struct error *error);
int host_close(int result, struct error *error);

/*
 * Binds the boards that we should drive, and sets the vendor's module and library aside for them.
 * What was set aside for any other type comes back.
 */
int host_apply(const struct host_goal *goal, struct host_types *types, struct error *error);
/* Undoes all that is on record. With purge, the settings go too. */
int host_undo(bool no_module, bool purge, struct error *error);

/* Stores the type's board file. Where aclhost is installed, the host then follows. */
int host_adopt(const struct board_type *type, struct host_types *types, struct error *error);
/* The reverse, for one of the known types that is from a file. */
int host_disown(const struct board_type *type, struct error *error);

/* The library that is registered, after host_apply(). */
const char *host_library(void);
/* The folders that install registers in. NULL follows the last. */
char *const *host_folders(void);

#endif
