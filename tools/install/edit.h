/* SPDX-License-Identifier: MIT */
/*
 * Changing the lines of a file whose name is given, so that it cannot be renamed: aocl's lists, and
 * the three files that we write. The record keeps the way back.
 */
#ifndef TOOLS_INSTALL_EDIT_H
#define TOOLS_INSTALL_EDIT_H

#include "tools/install/lines.h"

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
 * Can be repeated. Once nothing is added or set aside, the file is back byte for byte, with its
 * mode, owner or link, or is absent again. What others have changed since is kept.
 */
int edit_file(const char *path, const struct edit *edit, struct error *error);

/* Records source, with this content, as the original of path. Only the first call counts. */
void edit_remember(const char *path, const char *source, const GString *content);
/* Writes, under another name, what undoing the edits would make of the file. */
int edit_undo_into(const char *path, const char *to, struct error *error);
void edit_forget(const char *path);

#endif
