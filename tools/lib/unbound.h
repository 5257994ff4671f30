/* SPDX-License-Identifier: MIT */
/* Why our driver does not have a card, and the step that gives it to us. */
#ifndef TOOLS_LIB_UNBOUND_H
#define TOOLS_LIB_UNBOUND_H

#include "tools/lib/card.h"

/* Stands in a next step until bsp_name_in_advice() knows better. */
#define BSP_FOLDER "BSP_FOLDER"

/* Sets the state and the problem of a card of a known type. */
void unbound_explain(struct card *card, const struct board_type *type);
void explain_unknown(const struct pci_ids *ids, struct error *error);
/* The driver's own reason. False if it has not refused that card. */
bool explain_refusal(const char *address, struct error *error);
/* What is risked by opting in to a type, as the rest of a sentence that begins with its title. */
struct line opt_in_risk(const struct board_type *type);

#endif
