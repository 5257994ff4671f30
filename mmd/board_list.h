/* SPDX-License-Identifier: MIT */
/* The boards that this process may use. Once it is made, the list never changes. */
#ifndef MMD_BOARD_LIST_H
#define MMD_BOARD_LIST_H

#include "mmd/core/scan.h"

/* Intel's runtime crashes on more. */
#define MAX_BOARDS 128

/* For the child, which keeps the list but not the reservations. */
void list_after_fork(void);
/* Makes the list if need be, and prints why if that fails. */
int list_count(void);
const struct board_id *list_board(int index);
/* Returns the index of the board with that name. */
int list_find(const char *name, struct error *error);
const char *list_vendor(void);

#endif
