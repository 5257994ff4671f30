/* SPDX-License-Identifier: MIT */
/* What Intel's runtime does with the kernel clock, on a board that has a PLL interface. */
#ifndef TESTS_LIB_CLIENT_PLL_H
#define TESTS_LIB_CLIENT_PLL_H

#include "tests/lib/client/client.h"

bool client_ask_for_pll(struct client *board);
bool client_check_pll(const struct client *board);

/* Partial reconfiguration leaves the last design's clock, so this must follow it. */
bool board_set_pll(const struct client *board, const struct aocx *aocx);

#endif
