/* SPDX-License-Identifier: MIT */
#ifndef MMD_CORE_RESET_H
#define MMD_CORE_RESET_H

#include "mmd/core/board.h"

/* Resets the PCIe bus of a claimed board, and renews its info. Fails if a fault remains. */
int reset_bus(struct board *board, struct error *error);

#endif
