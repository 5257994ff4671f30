/* SPDX-License-Identifier: MIT */
/* Every board in the host, with those that we cannot use and why. Touches none of them. */
#ifndef TOOLS_INVENTORY_H
#define TOOLS_INVENTORY_H

#include <glib.h>

#include "tools/lib/card.h"

/* With the type name, a scope can free it: g_auto(Inventory) inventory = { 0 }; */
typedef struct inventory {
	struct card *cards; /* in PCI address order */
	size_t count;
} Inventory;

#define for_each_card(each, inventory)                  \
	for (struct card * (each) = (inventory)->cards; \
	     (each) && (each) < (inventory)->cards + (inventory)->count; (each)++)

int inventory_take(struct inventory *inventory, struct error *error);
/* The same, but read access to a device file is enough for its card to have info. */
int inventory_take_readable(struct inventory *inventory, struct error *error);
/* Adds the accelerators with Altera's vendor ID that are of no known type. */
int inventory_add_unknown(struct inventory *inventory, struct error *error);
void inventory_free(struct inventory *inventory);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inventory, inventory_free)

/* The card, in any state, that a user gave in one of the ways of mmd/core/select.h. NULL
 * stands for the only one. */
int inventory_find(const struct inventory *inventory, const char *given, struct card **card,
		   struct error *error);
/* Only its name and address, from an inventory of its own. */
int inventory_identify(const char *given, struct board_id *id, struct error *error);
/* Opens the board that a user gave. */
int inventory_open(struct board *board, const char *given, struct error *error);
/* The same, with board_open_read_only() for a user who may only read the device file. */
int inventory_open_readable(struct board *board, const char *given, struct error *error);

bool user_is_in_group(const char *user_name, const char *group_name);

#endif
