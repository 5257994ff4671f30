/* SPDX-License-Identifier: MIT */
/* Boards that nobody had, kept for this process until it ends. */
#ifndef MMD_RESERVE_H
#define MMD_RESERVE_H

#include <pthread.h>

#include "mmd/core/board.h"

/* Held while a session or a reservation gains or loses a device file, to keep fork() out. */
extern pthread_mutex_t process_lock;

/* Reserves so many of the boards, or none, and moves them to the front of ids. Returns wanted. */
int reserve_boards(struct board_id *ids, int count, int wanted, struct error *error);

/* These need process_lock. The index is the board's place in the list. */

/* As board_open(), but through the reservation if there is one. */
int reserve_open(int index, struct board *board, const struct board_id *id, struct error *error);
/* Moves the reservation to the claimed board's device file, which JTAG may have replaced. */
void reserve_follow(int index, struct board *board);
void reserve_drop_all(void);

#endif
