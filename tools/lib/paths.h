/* SPDX-License-Identifier: MIT */
/* Where a path leads, and who can change that. */
#ifndef TOOLS_LIB_PATHS_H
#define TOOLS_LIB_PATHS_H

#include <errno.h>
#include <glib.h>
#include <stdbool.h>

#include "mmd/core/error.h"

/* Describes errno: "cannot ACTION PATH". */
int file_error(const char *action, const char *path, struct error *error);

/* Whether a user other than root can change it, a folder above it, or a link on the way. */
bool path_is_exposed(const char *path);
/* Fails with -EPERM, for root only, if the folder is exposed. */
int path_check_folder(const char *folder, struct error *error);
/* The same for the folder that holds path, but one like /tmp passes. For making a folder. */
int path_check_parent(const char *path, struct error *error);

/*
 * Makes it absolute and resolves its links. It need not exist, but must fit on one line of a list.
 * The caller frees *path, which is NULL after a failure.
 */
int path_resolve(const char *given, char **path, struct error *error);

#endif
