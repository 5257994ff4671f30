/* SPDX-License-Identifier: MIT */
/* One card in the host: its state, its health, and the words that commands have for them. */
#ifndef TOOLS_LIB_CARD_H
#define TOOLS_LIB_CARD_H

#include "mmd/core/board.h"
#include "mmd/core/board_types.h"
#include "mmd/core/pll.h"

/* The digits of a design's hash that people are shown. */
#define SHORT_HASH 8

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

/* Both are 0 if they are not known. */
struct pcie_link {
	unsigned int gen, width;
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

	/* A card with info has its links. The rest is known only after card_read_health(). */
	struct pcie_link link, best_link;
	double celsius; /* NAN if it is not known */
	char fault[32]; /* the driver's word, such as "none"; empty without our driver */
};

enum card_warning {
	CARD_TOO_HOT,
	CARD_SLOW_LINK,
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
/* -1 if it has none. */
int64_t card_numa_node(const struct card *card);

/* Takes the driver's answer, and the state, type and links that follow from it. */
void card_set_info(struct card *card, const struct aclhost_info *info);
/* Reads the fault, links and temperature from sysfs. It needs no permission and disturbs no job. */
void card_read_health(struct card *card);
/* Fills in the warning, which does not name the card, if it returns true. */
bool card_warning(const struct card *card, enum card_warning kind, struct error *warning);

/* For g_free(): "Gen3 x8", or "-" if it is not known. */
char *link_text(struct pcie_link link);

#endif
