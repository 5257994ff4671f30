/* SPDX-License-Identifier: MIT */
/* Keeping the host safe while something takes a claimed board's link down. */
#ifndef MMD_CORE_JTAG_H
#define MMD_CORE_JTAG_H

#include "mmd/core/board.h"

/* Refuses a caller for whom the operator has ruled JTAG out. Does not touch the board. */
int jtag_check_allowed(const struct board *board, struct error *error);

/* Prints a warning if the driver cannot keep the loss of the link from the host. */
void jtag_warn_if_unmasked(const struct board *board);

/* Takes the board offline. Returns the guard, for quartus_run() and then jtag_end(). */
int jtag_begin(const struct board *board, struct error *error);

/*
 * Closes the guard, and fails unless the board is back without a fault. If the
 * host removed it meanwhile, this waits for its new node and claims that, under
 * the same descriptor. board->id and board->info are brought up to date.
 */
int jtag_end(struct board *board, int guard, struct error *error);

#endif
