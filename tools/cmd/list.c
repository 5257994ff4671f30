// SPDX-License-Identifier: MIT
/* aclhost list */
#include <stdio.h>
#include <string.h>

#include "tools/bsp/search.h"
#include "tools/command.h"
#include "tools/lib/holder.h"
#include "tools/lib/inventory.h"
#include "tools/lib/json.h"
#include "tools/lib/output.h"

#define INDENT 3
#define MAX_USER_WIDTH 12

enum column {
	INDEX,
	NAME,
	ADDRESS,
	STATE,
	USER,
	PID,
	DESIGN,
	COLUMNS,
};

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

/* For g_strfreev(). */
static char **cells_of(const struct card *card)
{
	const struct aclhost_holder *holder = &card->info.holder;
	char **cells = g_new0(char *, COLUMNS + 1);
	const char *design = *card->design.variant ? "empty" : "-";

	cells[INDEX] = card->index < 0 ? g_strdup("-") : g_strdup_printf("%d", card->index);
	cells[NAME] = g_strdup(*card->id.name ? card->id.name : "-");
	cells[ADDRESS] = g_strdup(card->id.address);
	cells[STATE] = g_strdup(card_state_name(card->state));
	if (holder->held && !*holder_user(holder))
		cells[USER] = g_strdup_printf("%u", holder->uid);
	else
		cells[USER] = text_printable(holder->held ? holder_user(holder) : "-");
	cells[PID] = holder->pid ? g_strdup_printf("%d", holder->pid) : g_strdup("-");
	cells[DESIGN] = text_printable(*card->design.kernels ? card->design.kernels : design);
	return cells;
}

/* As ps does, a cell that is cut ends in a plus. */
static void print_cells(char *const *cells, const int *widths)
{
	for (int i = 0; i < COLUMNS; i++) {
		int length = (int)g_utf8_strlen(cells[i], -1), shown = MIN(length, widths[i]);
		g_autofree char *text = g_utf8_substring(cells[i], 0, shown - (length > shown));

		printf("%s%s%*s", text, length > shown ? "+" : "",
		       i == DESIGN ? 0 : widths[i] - shown + 2, "");
	}
	putchar('\n');
}

static void print_fact(const char *label, const char *text)
{
	if (*text)
		print_wrapped(stdout, printf("%*s%s", INDENT, "", label),
			      INDENT + (int)strlen(label), text);
}

static void print_trouble(const struct card *card)
{
	print_fact("", card->problem.cause);
	print_fact("Next: ", card->problem.next);
	if (card->info.caps & ACLHOST_CAP_UNEXAMINED && !card->info.fault)
		print_fact(
			"",
			"it has come back after a fault; the next job or 'aclhost diagnose' restores its link speed and reads its base image again");
}

static void print_holder(const struct aclhost_info *info)
{
	struct batch_job job = holder_job(&info->holder);
	g_autoptr(GDateTime) since = g_date_time_new_from_unix_local((gint64)info->held_since);
	g_autofree char *date = g_date_time_format(since, "%F %T");
	g_autofree char *holder = holder_text(&info->holder);

	print_fact("Holder: ", line_format("%s since %s", holder, date).text);
	if (*job.id)
		print_fact("Job:    ", line_format("%s %s", job.scheduler, job.id).text);
}

static void print_details(const struct card *card)
{
	const struct aclhost_info *info = &card->info;
	g_autofree char *link = link_text(card->link), *base = base_revision(card);

	print_fact("Board:  ", line_format("%s", card_description(card) ?: "").text);
	if (!card_has_info(card))
		return;
	print_fact("Memory: ", size_format(info->memory_size).text);
	print_fact("Link:   ", line_format("%s, %s DMA%s", link, dma_mode(card),
					   info->caps & ACLHOST_CAP_NO_DMA_MODE
						   ? ", and no MODE register for fast mode"
						   : "")
				       .text);
	print_fact("Base:   ", base ?: "");
	if (*card->design.variant)
		print_fact("Design: ",
			   line_format("%.*s%sfor %s", SHORT_HASH, card->design.hash,
				       *card->design.hash ? " " : "", card->design.variant)
				   .text);
	if (info->holder.held)
		print_holder(info);
}

static void print_table(const struct inventory *inventory, bool with_details)
{
	char *titles[COLUMNS] = { "#", "NAME", "ADDRESS", "STATE", "USER", "PID", "DESIGN" };
	g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
	int widths[COLUMNS], room = TEXT_WIDTH;

	if (!inventory->count) {
		print_wrapped(
			stdout, 0, 0,
			"No board found. A card shows up only if its FPGA held an OpenCL image when the host started; 'aclhost doctor' says what to check.");
		return;
	}
	for_each_card(card, inventory)
		g_ptr_array_add(rows, cells_of(card));
	for (int i = 0; i < DESIGN; i++) {
		widths[i] = (int)strlen(titles[i]);
		for (guint row = 0; row < rows->len; row++)
			widths[i] = MAX(widths[i],
					(int)g_utf8_strlen(((char **)rows->pdata[row])[i], -1));
		if (i == USER)
			widths[i] = MIN(widths[i], MAX_USER_WIDTH);
		room -= widths[i] + 2;
	}
	widths[DESIGN] = MAX(room, (int)strlen(titles[DESIGN]));
	print_cells(titles, widths);
	for (guint row = 0; row < rows->len; row++) {
		print_cells(rows->pdata[row], widths);
		print_trouble(&inventory->cards[row]);
		if (with_details)
			print_details(&inventory->cards[row]);
	}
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

	bsp_name_for_cards(&inventory);
	if (!ret && operands[0]) {
		shown.count = 1;
		ret = inventory_find(&inventory, operands[0], &shown.cards, error);
	}
	if (!ret && as_json)
		print_json(&shown);
	else if (!ret)
		print_table(&shown, operands[0]);
	return ret;
}

const struct command list_command = {
	.name = "list",
	.operands = { "[BOARD]" },
	.summary = "Show every board and its state",
	.details = "DESIGN names the kernels that are loaded. With BOARD, it adds that board's memory, link, base and batch job. "
		   "A board that you cannot use is shown with the cause and the next step. "
		   "Listing never disturbs a running job.",
	.examples = "aclhost list\n"
		    "aclhost list 0\n"
		    "aclhost list --json | jq -r '.boards[] | select(.state == \"free\").name'\n",
	.options = {
		JSON_OPTION,
	},
	.run = run,
};
