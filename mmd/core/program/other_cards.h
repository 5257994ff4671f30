/* SPDX-License-Identifier: MIT */
/* The host's other accelerator cards, to which a JTAG cable could lead by mistake. */
#ifndef MMD_CORE_PROGRAM_OTHER_CARDS_H
#define MMD_CORE_PROGRAM_OTHER_CARDS_H

#include "mmd/core/board.h"
#include "mmd/core/board_types.h"

struct other_card {
	struct board_id id; /* the name is empty unless our driver is bound */
	uint32_t cable_id;  /* 0 if it has none, or we do not know it */
	bool has_register;  /* its base image has CABLE_ID */
	bool healthy;	    /* so its register still holds the ID */
	bool other_family;  /* Quartus would refuse to give it our file */
	/* Empty if it is not in use; else it completes "which is". */
	char use[HOLDER_TEXT_SIZE + 16];
};

struct other_cards {
	struct other_card *cards;
	size_t count;
};

/*
 * Every Altera accelerator on the bus but the board, which may be NULL.
 * Touches no card. The caller frees cards.
 */
int other_cards_find(struct other_cards *neighbours, const struct board *board,
		     enum aclhost_family_id family, struct error *error);

/* Its name, or its address if it has none. */
static inline const char *other_card_label(const struct other_card *card)
{
	return *card->id.name ? card->id.name : card->id.address;
}

/*
 * Writes a claimed board's ID to its CABLE_ID, and returns whether it took it.
 * One that did not, such as a stalled one, may still hold *id from before.
 */
bool board_mark(const struct board *board, uint32_t *id);

#endif
