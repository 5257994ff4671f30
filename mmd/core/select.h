/* SPDX-License-Identifier: MIT */
/* Choosing boards by what a user wrote. */
#ifndef MMD_CORE_SELECT_H
#define MMD_CORE_SELECT_H

#include "mmd/core/scan.h"

#define VISIBLE_VARIABLE "ACLHOST_VISIBLE_BOARDS"
#define TAKE_A_FREE_BOARD                              \
	"wait for it to end, or set " VISIBLE_VARIABLE \
	"=free to give a program a board that nobody has"
#define WAIT_VARIABLE "ACLHOST_WAIT_SECONDS"
#define MAX_WAIT_SECONDS 604800 /* a week */
#define OVERRIDE_VARIABLE "CL_OVERRIDE_NUM_DEVICES_INTELFPGA"

/*
 * The ways in which a user names boards. Letter case and blanks around the word do no harm.
 * The first takes a name, an address with or without its domain, or a path to the device file.
 */
bool board_id_matches(const struct board_id *id, const char *given);
/* N for "N" and "aclN", and else negative. It counts only if no board has that name. */
int board_index_of(const char *given);
/* Whether it is "all". NULL is not. */
bool means_all_boards(const char *given);

/*
 * Moves the boards that a value of VISIBLE_VARIABLE names to the front of ids,
 * in its order, and returns their number. NULL and "all" keep all. One bad item
 * fails the whole list: to skip it would move the later boards up by a place.
 */
int visible_select(struct board_id *ids, int count, const char *list, struct error *error);

/* N for a value "free:N" of VISIBLE_VARIABLE, 1 for "free", and 0 for NULL or a list of boards. */
int visible_free_count(const char *value, struct error *error);

/* The seconds in a value of WAIT_VARIABLE, or -ENOENT without a message if it is NULL or blank. */
int visible_wait_seconds(const char *value, struct error *error);

/* How many of count boards a value of OVERRIDE_VARIABLE leaves. NULL or blank leaves all. */
int visible_limit(int count, const char *value, struct error *error);

#endif
