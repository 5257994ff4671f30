/* SPDX-License-Identifier: MIT */
/*
 * Setting another's .fcd or .icd file aside under a name that no loader reads. The names are the
 * only record. Lines of it that must stay in effect go into a file of ours beside it.
 */
#ifndef TOOLS_INSTALL_RENAME_H
#define TOOLS_INSTALL_RENAME_H

#include "tools/install/lines.h"

struct renaming {
	const char *ending; /* ".fcd" or ".icd" */
	const char *except; /* the name of our own file, or NULL */
	/* Whether a line is to be set aside; gone says that it is so now. NULL restores all. */
	bool (*must_go)(const char *line, bool gone, const void *context);
	const void *context;
};

/* Can be repeated. */
int rename_files(const char *folder, const struct renaming *how, struct error *error);
/* Adds the lines that are set aside in the folder's .fcd files. */
void rename_list_libraries(const char *folder, GString *libraries);

/* The names of the renamed file, and of the one with its other lines. The caller frees them. */
char *rename_off_path(const char *path);
char *rename_rest_path(const char *path);

#endif
