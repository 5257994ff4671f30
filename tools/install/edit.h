/* SPDX-License-Identifier: MIT */
/* Changing the lines of a file that others may own, and changing them back. */
#ifndef TOOLS_INSTALL_EDIT_H
#define TOOLS_INSTALL_EDIT_H

#include "tools/lib/file.h"

/* What the file should be like. Any member may be NULL. Lines are given without their blanks. */
struct edit {
	/* All of ours that should be in it, each with its line end. Others that we added go. */
	const char *lines;
	/* Tells a line of ours that is not on record. */
	bool (*is_ours)(const char *line);
	/* Whether another's line is to be set aside. gone says that it is so now. */
	bool (*must_go)(const char *line, bool gone, const void *context);
	const void *context;
	/* Ours go before the last line of this kind. */
	bool (*stays_behind)(const char *line);
};

/* A must_go for a file that is to hold only our lines. */
bool edit_any_line(const char *line, bool gone, const void *context);

/*
 * Can be repeated, and needs the record open. Once nothing is added or set aside, the file is back
 * byte for byte, with its mode, owner or link, or is absent again. What others changed is kept.
 */
int edit_file(const char *path, const struct edit *edit, struct error *error);

#endif
