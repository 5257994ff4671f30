/* SPDX-License-Identifier: MIT */
/* Keeping the host safe while something takes a claimed board's link down. */
#ifndef MMD_CORE_PROGRAM_JTAG_H
#define MMD_CORE_PROGRAM_JTAG_H

#include "mmd/core/board.h"
#include "mmd/core/span.h"

/* Refuses a caller whom the operator has not granted JTAG. Does not touch the board. */
int jtag_check_allowed(const struct board *board, struct error *error);
/* The same without a board, for a caller who is not root. */
int jtag_check_grant(bool root_only, struct error *error);

/*
 * Finds out whether the driver can keep the loss of the link from the host. If not, this
 * fails, unless an operator has asked for JTAG by name; jtag_warn_if_unmasked() then warns.
 */
int jtag_check_host(struct board *board, bool by_name, struct error *error);
void jtag_warn_if_unmasked(const struct board *board);

/* Takes the board offline. Returns the guard, for quartus_run() and then jtag_end(). */
int jtag_begin(const struct board *board, bool by_name, struct error *error);

/*
 * Closes the guard, and fails unless the board is back without a fault. If the
 * host removed it meanwhile, this waits for its new device file and claims that, under
 * the same descriptor. board->id and board->info are brought up to date.
 */
int jtag_end(struct board *board, int guard, struct error *error);

/* Leaves the new base's Quartus version on the board, and renews board->info. */
int jtag_record_quartus(struct board *board, struct span version, struct error *error);

#endif
