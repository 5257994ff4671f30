// SPDX-License-Identifier: MIT
/* aclhost list */
#include <stdio.h>

#include "tools/command.h"
#include "tools/lib/inventory.h"
#include "tools/lib/json.h"
#include "tools/lib/output.h"

#define ROW "%-18s %-12s %-35s %-7s %-8s %-10s %-4s %s"

static const char *dma_mode(const struct card *card)
{
	return card_has_info(card) ? dma_mode_name(&card->info) : NULL;
}

static const char *dma_flags(const struct card *card)
{
	if (!card_has_info(card))
		return NULL;
	return card->info.caps & ACLHOST_CAP_NO_DMA_MODE ? "last" : "each";
}

/* NULL if it is not known. */
static char *base_revision(const struct card *card)
{
	if (card->info.caps & ACLHOST_CAP_PROGRAM)
		return g_strdup_printf("0x%08x", card->info.base_id);
	return NULL;
}

static const char *or_dash(const char *text)
{
	return text && *text ? text : "-";
}

static void print_row(const struct card *card)
{
	const struct aclhost_info *info = &card->info;
	g_autofree char *memory = g_strdup_printf("%g GiB", (double)info->memory_size / GIB);
	g_autofree char *link = link_text(card->link);
	g_autofree char *base = base_revision(card);

	printf(ROW, or_dash(card->id.name), card->id.address, or_dash(card_description(card)),
	       info->memory_size ? memory : "-", link, or_dash(base), or_dash(dma_mode(card)),
	       card_state_name(card->state));
	print_held_by(card);
	print_below_row(error_line(&card->problem).text);
	if (info->caps & ACLHOST_CAP_UNEXAMINED && !info->fault)
		puts("    it has come back after a fault; the next job or 'aclhost diagnose' restores its link speed and reads its base image again");
	if (info->caps & ACLHOST_CAP_NO_DMA_MODE)
		puts("    its DMA engine has no MODE register, so it is driven in the vendor's way and has no fast mode");
	print_card_details(card);
}

static void print_table(const struct inventory *inventory)
{
	if (!inventory->count) {
		puts("No board found. A card shows up only if its FPGA held an OpenCL image when the host started; 'aclhost doctor' says what to check.");
		return;
	}
	printf(ROW "\n", "NAME", "ADDRESS", "DESCRIPTION", "MEMORY", "LINK", "BASE", "DMA",
	       "STATE");
	for_each_card(card, inventory)
		print_row(card);
}

static void write_card(const struct card *card)
{
	g_autofree char *base = base_revision(card);

	json_object(NULL);
	json_board(&card->id);
	json_text("description", card_description(card));
	json_number_if("memory_bytes", card->info.memory_size, (int64_t)card->info.memory_size);
	json_number_if("link_gen", card->link.gen, card->link.gen);
	json_number_if("link_width", card->link.width, card->link.width);
	json_text("base_revision", base);
	json_text("quartus_version", card->info.quartus_version);
	json_text("dma_mode", dma_mode(card));
	json_text("dma_flags", dma_flags(card));
	json_text("state", card_state_name(card->state));
	json_card_details(card);
	json_problem("problem", &card->problem);
	json_end();
}

static void print_json(const struct inventory *inventory)
{
	json_object(NULL);
	json_array("boards");
	for_each_card(card, inventory)
		write_card(card);
	json_end();
	json_end();
}

static int run(char *const *operands, struct error *error)
{
	g_auto(Inventory) inventory = { 0 };
	int ret = inventory_take_readable(&inventory, error)
			  ?: inventory_add_unknown(&inventory, error);
	struct inventory shown = inventory;

	if (!ret && operands[0]) {
		shown.count = 1;
		ret = inventory_find(&inventory, operands[0], &shown.cards, error);
	}
	if (!ret && as_json)
		print_json(&shown);
	else if (!ret)
		print_table(&shown);
	return ret;
}

const struct command list_command = {
	.name = "list",
	.operands = { "[BOARD]" },
	.summary = "Show every board and its state",
	.details = "Below each board are its index, NUMA node and loaded design, and its holder's "
		   "user, batch job and time of arrival. "
		   "A board that you cannot use is shown with the cause and the next step. "
		   "Listing never disturbs a running job.",
	.examples = "aclhost list\n"
		    "aclhost list --json | jq -r '.boards[] | select(.state == \"free\").name'\n",
	.options = {
		JSON_OPTION,
	},
	.run = run,
};
