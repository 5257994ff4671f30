/* SPDX-License-Identifier: MIT */
/* When an FPGA is too hot, and what to say then. */
#ifndef MMD_CORE_HEAT_H
#define MMD_CORE_HEAT_H

#include "driver/uapi/boards.h"
#include "mmd/core/board.h"

/* Fills in the warning if it returns true. NAN is not too hot. */
bool too_hot(double celsius, struct error *warning);
/* The same from the board's sensor. It needs no claim. */
bool board_too_hot(const struct board *board, struct error *warning);

/* Whether a board at that temperature takes no job. Only the Arria 10's formula is attested. */
bool heat_stops_jobs(enum aclhost_family_id family, double celsius);
/* -ERANGE for such a board. The second reads the sensor. */
int board_check_celsius(const struct board *board, double celsius, struct error *error);
int board_check_heat(const struct board *board, struct error *error);

#endif
