/* SPDX-License-Identifier: MIT */
/* Every board in the host, with those that we cannot use and why. Touches none of them. */
#ifndef TOOLS_INVENTORY_H
#define TOOLS_INVENTORY_H

#include "mmd/core/board.h"
#include "mmd/core/board_types.h"

enum card_state {
	CARD_FREE,
	CARD_HELD,
	CARD_FAULT,
	/* From here on there is no info. */
	CARD_NO_PERMISSION,
	CARD_NO_NODE,
	CARD_WRONG_MODULE,
	CARD_NOT_ENABLED,
	CARD_NO_MODULE,
	CARD_OTHER_DRIVER,
	CARD_UNBOUND,
	CARD_UNSUPPORTED,
	CARD_UNKNOWN,
};

struct card {
	struct board_id id; /* the name is empty unless our driver is bound */
	enum card_state state;
	const struct board_type *type; /* NULL if neither the driver nor its PCI IDs tell */
	struct aclhost_info info;
	struct aclhost_design design;
	int index;	      /* as users give it; -1 for an unknown card */
	bool read_only;	      /* it has info, but this process may not use it */
	struct error problem; /* empty for a free or held board that this process may use */
};

struct inventory {
	struct card *cards; /* in PCI address order */
	size_t count;
	bool looking;
};

static inline bool card_has_info(const struct card *card)
{
	return card->state <= CARD_FAULT;
}

/* Its name, or its address if it has none. */
static inline const char *card_label(const struct card *card)
{
	return *card->id.name ? card->id.name : card->id.address;
}

/* NULL if it is not known. */
static inline const char *card_description(const struct card *card)
{
	if (card_has_info(card))
		return card->info.description;
	return card->type ? card->type->description : NULL;
}

static inline const char *dma_mode_name(const struct aclhost_info *info)
{
	return info->caps & ACLHOST_CAP_FAST_DMA ? "fast" : "safe";
}

const char *card_state_name(enum card_state state);

int inventory_take(struct inventory *inventory, struct error *error);
/* The same, but read access to a node is enough for its card to have info. */
int inventory_look(struct inventory *inventory, struct error *error);
/* Adds the accelerators with Altera's vendor ID that are of no known type. */
int inventory_add_unknown(struct inventory *inventory, struct error *error);
/* What to say of such a card. */
void explain_unknown(const struct pci_ids *ids, struct error *error);
void inventory_free(struct inventory *inventory);

/* -1 if it has none. */
int64_t card_numa_node(const struct card *card);

/* The card, in any state, that a user gave in one of the ways of mmd/core/select.h. */
int inventory_find(const struct inventory *inventory, const char *given, struct card **card,
		   struct error *error);
/* Only its name and address, from an inventory of its own. */
int inventory_identify(const char *given, struct board_id *id, struct error *error);
/* Opens the board that a user gave. */
int inventory_open(struct board *board, const char *given, struct error *error);
/* The same, with board_open_read_only() for a user who may only read the node. */
int inventory_open_or_look(struct board *board, const char *given, struct error *error);

#endif
