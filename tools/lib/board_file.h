/* SPDX-License-Identifier: MIT */
/* The board files, each of which adds a type of board. docs/boards.md has their format. */
#ifndef TOOLS_LIB_BOARD_FILE_H
#define TOOLS_LIB_BOARD_FILE_H

#include "mmd/core/board_types.h"

#define BOARD_FOLDER "/etc/aclhost"

/* The file that is there, whatever the case of its name, or else the one to write. It lasts until
 * exit. */
const char *board_file_path(const char *name);

/*
 * Checks a type that is to be a file's. Names it, unless it has a name. If it is a row of the
 * table, it keeps what only the table knows, such as the risk of opting in.
 */
int board_file_complete(struct board_type *type, struct error *error);
/* The text of its file, which the caller frees. */
char *board_file_format(const struct board_type *type);

/* Adds it to the known types, unless another file's type has its cards or there are too many. */
int board_file_admit(const struct board_type *type, struct error *error);
/* Reads all files anew. A bad one is left out, and the error is about the first. */
int board_files_load(struct error *error);

#endif
