/* SPDX-License-Identifier: MIT */
/* Finding a card's BSP among those that this host knows. */
#ifndef TOOLS_BSP_SEARCH_H
#define TOOLS_BSP_SEARCH_H

#include "tools/lib/inventory.h"

/* Whether the next step is to adopt the card. */
bool advice_is_to_adopt(const struct error *problem);
/* NULL if there is none. It lasts until exit. */
const char *bsp_of_card(const char *address);
/* Puts that folder into the next step, if it is to adopt the card at that address. */
void bsp_name_in_advice(const char *address, struct error *problem);
/* The same for each card. */
void bsp_name_for_cards(struct inventory *inventory);

#endif
