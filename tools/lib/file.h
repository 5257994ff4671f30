/* SPDX-License-Identifier: MIT */
/*
 * Small files and folders. The caller frees every result, and none is NULL, even after a failure.
 * Each change is atomic and on disk, and root makes none through a link that a user can change.
 */
#ifndef TOOLS_LIB_FILE_H
#define TOOLS_LIB_FILE_H

#include <sys/stat.h>

#include "mmd/core/span.h"
#include "tools/lib/paths.h"
#include "tools/lib/string_list.h"

/* Far more than any real file has. It makes an endless one a quick error, -EFBIG. */
#define FILE_LIMIT_MIB 16

/* A missing file is an empty one, a folder is -EISDIR and a FIFO -ESPIPE. For g_autoptr(GString).
 */
int file_load(const char *path, GString **content, struct error *error);
/* For callers to whom an unreadable file is an empty one too. The lines are as from lines_of(). */
char *file_text(const char *path);
char **file_lines(const char *path);
/* The type and mode from lstat(), or 0 if nothing is there. */
mode_t file_mode(const char *path);

/* The sorted paths that match a pattern of glob(). A missing folder has none. For g_auto(GStrv). */
int folder_read(const char *folder, const char *pattern, char ***paths, struct error *error);
/* For callers to whom an unreadable folder is an empty one too. */
char **folder_paths(const char *folder, const char *pattern);

/* With its parents. Each is announced before it is made, unless announce is NULL. */
int folder_make(const char *path, int (*announce)(const char *, struct error *),
		struct error *error);
/* Keeps a file's mode and owner, and leaves it alone if it has that content. */
int file_save(const char *path, struct span content, struct error *error);
/* Gives it the type, mode and owner of like, unless that is nothing. A link holds its target. */
int file_put(const char *path, struct span content, const struct stat *like, struct error *error);
/* Makes path a symbolic link, in place of any file that is there. */
int file_link(const char *path, const char *target, struct error *error);
/* Within one folder. Fails with -EEXIST if the new name is taken. */
int file_rename(const char *from, const char *to, struct error *error);
/* Also an empty folder, and any draft that a killed run has left. It may be missing. */
int file_remove(const char *path, struct error *error);
int file_remove_draft(const char *path, struct error *error);

#endif
