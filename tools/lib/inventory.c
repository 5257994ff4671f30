// SPDX-License-Identifier: MIT
#include "tools/lib/inventory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mmd/core/select.h"
#include "tools/lib/board_file.h"
#include "tools/lib/module.h"
#include "tools/lib/node_access.h"
#include "tools/lib/sysfs.h"

#define DEVICE "/sys/bus/pci/devices/%s"

static int no_memory(struct error *error)
{
	return error_set(error, ENOMEM, "free some", "no memory to list the boards");
}

static struct card *add_card(struct inventory *inventory)
{
	struct card *cards = reallocarray(inventory->cards, inventory->count + 1, sizeof(*cards));

	if (!cards)
		return NULL;
	inventory->cards = cards;
	return memset(&cards[inventory->count++], 0, sizeof(*cards));
}

static void examine_bound(struct card *card, const struct board_id *id, bool looking)
{
	struct board board;
	int ret = board_open(&board, id, &card->problem);

	card->id = *id;
	if (ret == -EACCES && looking) {
		ret = board_open_read_only(&board, id, &card->problem);
		card->read_only = !ret;
	}
	if (ret) {
		card->state = ret == -EACCES   ? CARD_NO_PERMISSION
			      : ret == -EPROTO ? CARD_WRONG_MODULE
					       : CARD_NO_NODE;
		explain_node(id, ret, &card->problem);
		return;
	}
	card->info = board.info;
	card->design = board_design(&board);
	card->type = board_type_named(board.info.type);
	board_close(&board);

	card->state = card->info.holder.held ? CARD_HELD : CARD_FREE;
	if (card->info.fault) {
		card->state = CARD_FAULT;
		board_explain_fault(&card->info, &card->problem);
	}
}

static int add_bound(struct inventory *inventory, struct error *error)
{
	struct board_id *ids;
	int count = scan_boards(&ids, error);
	int ret = count < 0 ? count : 0;

	for (int i = 0; i < count && !ret; i++) {
		struct card *card = add_card(inventory);

		if (card)
			examine_bound(card, &ids[i], inventory->looking);
		else
			ret = no_memory(error);
	}
	free(ids);
	return ret;
}

static void examine_unbound(struct card *card, const struct board_type *type, const char *address)
{
	const struct line bound = sysfs_text("pci", address, "driver");
	const char *driver = bound.text;

	snprintf(card->id.address, sizeof(card->id.address), "%s", address);
	if (type->flags & ACLHOST_BOARD_REFUSED) {
		card->state = CARD_UNSUPPORTED;
		error_format(&card->problem, "keep the vendor's driver for it",
			     "aclhost does not drive the %s, because %s", type->title, type->risk);
	} else if (*driver && strcmp(driver, DRIVER_NAME) != 0) {
		card->state = CARD_OTHER_DRIVER;
		if (starts_with(driver, "aclpci"))
			error_format(
				&card->problem,
				"run 'sudo aclhost install', which sets the vendor's module aside",
				"driver %s is bound to it", driver);
		else
			error_format(&card->problem,
				     NEXT_STEP("if nothing needs that, run 'echo | sudo tee " DEVICE
					       "/driver_override', 'echo %s | sudo tee " DEVICE
					       "/driver/unbind' and 'sudo aclhost install'",
					       address, address, address),
				     "driver %s is bound to it", driver);
	} else if (!type_is_opted_in(type) && type->from_file) {
		card->state = CARD_NOT_ENABLED;
		error_format(
			&card->problem,
			NEXT_STEP("to accept that risk, run 'sudo aclhost install --enable %s'",
				  type->name),
			"the %s is off by default, because %s", type->title, type->risk);
	} else if (!type_is_opted_in(type)) {
		card->state = CARD_NOT_ENABLED;
		error_format(
			&card->problem,
			NEXT_STEP(
				"'aclhost adopt BSP_FOLDER' checks the map against the vendor's BSP, and to accept the risk, run 'sudo aclhost install --enable %s'",
				type->name),
			"the %s is off by default, because its register map is inferred%s%s",
			type->title, type->risk ? " and because " : "", type->risk ?: "");
	} else if (type->from_file && !module_knows(type)) {
		card->state = CARD_UNBOUND;
		error_format(&card->problem, "run 'sudo aclhost install'",
			     "the module has not been told of %s",
			     board_file_path(type->name).name);
	} else if (!sysfs_exists("module", DRIVER_NAME)) {
		card->state = CARD_NO_MODULE;
		error_format(&card->problem,
			     "run 'sudo modprobe aclhost', and if that fails, 'aclhost doctor'",
			     "the module is not loaded");
	} else {
		/* Binding is not enough if JTAG by hand has changed the card's IDs or BARs. */
		card->state = CARD_UNBOUND;
		error_format(
			&card->problem,
			NEXT_STEP(
				"have Linux find it anew with 'echo 1 | sudo tee " DEVICE
				"/remove /sys/bus/pci/rescan', and if it stays unbound, see the kernel log",
				address),
			"the driver refused it or was unbound");
	}
}

/* Returns the number of matches, and one of them. */
static size_t find_card(const struct inventory *inventory, const char *given, struct card **found)
{
	size_t matches = 0;

	if (!inventory->cards)
		return 0;
	for (size_t i = 0; i < inventory->count; i++) {
		if (board_id_matches(&inventory->cards[i].id, given)) {
			*found = &inventory->cards[i];
			matches++;
		}
	}
	return matches;
}

static int add_pci_device(const char *address, void *inventory, struct error *error)
{
	struct pci_ids ids = sysfs_pci_ids(address);
	const struct board_type *type = board_type_of_ids(&ids);
	struct card *card;

	if (!type)
		return 0;
	if (!find_card(inventory, address, &card)) {
		card = add_card(inventory);
		if (!card)
			return no_memory(error);
		examine_unbound(card, type, address);
	}
	if (!card->type)
		card->type = type;
	return 0;
}

void explain_unknown(const struct pci_ids *ids, struct error *error)
{
	error_format(
		error,
		"if it is built on a10_ref or s10_ref, run 'sudo aclhost adopt BSP_FOLDER' with the vendor's BSP",
		"aclhost does not know this card (ID %04x:%04x, subsystem %04x:%04x)", ids->vendor,
		ids->device, ids->subsystem_vendor, ids->subsystem_device);
}

static int add_unknown(const char *address, void *inventory, struct error *error)
{
	struct pci_ids ids = sysfs_pci_ids(address);
	struct card *card;

	if (!pci_ids_are_accelerator(&ids) || find_card(inventory, address, &card))
		return 0;
	card = add_card(inventory);
	if (!card)
		return no_memory(error);
	snprintf(card->id.address, sizeof(card->id.address), "%s", address);
	card->state = CARD_UNKNOWN;
	card->index = -1;
	explain_unknown(&ids, &card->problem);
	return 0;
}

int inventory_add_unknown(struct inventory *inventory, struct error *error)
{
	int ret = sysfs_each("pci", NULL, add_unknown, inventory, error);

	if (inventory->cards)
		qsort(inventory->cards, inventory->count, sizeof(struct card), board_id_compare);
	return ret;
}

static int take(struct inventory *inventory, bool looking, struct error *error)
{
	int ret;

	*inventory = (struct inventory){ .looking = looking };
	ret = add_bound(inventory, error);
	if (!ret)
		ret = sysfs_each("pci", NULL, add_pci_device, inventory, error);
	if (ret)
		inventory_free(inventory);
	if (!inventory->cards)
		return ret;
	qsort(inventory->cards, inventory->count, sizeof(struct card), board_id_compare);
	for (size_t i = 0; i < inventory->count; i++)
		inventory->cards[i].index = (int)i;
	return ret;
}

int inventory_take(struct inventory *inventory, struct error *error)
{
	return take(inventory, false, error);
}

int inventory_look(struct inventory *inventory, struct error *error)
{
	return take(inventory, true, error);
}

void inventory_free(struct inventory *inventory)
{
	free(inventory->cards);
	*inventory = (struct inventory){ 0 };
}

int64_t card_numa_node(const struct card *card)
{
	return sysfs_number("pci", card->id.address, "numa_node");
}

/*
 * An index counts every card, and so is the same for every user. The library counts only the boards
 * that a process may open. Where the two disagree, a guess could erase another job's board.
 */
static int find_index(const struct inventory *inventory, int index, struct card **found,
		      struct error *error)
{
	const struct card *for_programs = NULL;
	int usable = 0;

	*found = NULL;
	for (size_t i = 0; i < inventory->count; i++) {
		struct card *card = &inventory->cards[i];

		if (card->index == index)
			*found = card;
		if (card_has_info(card) && !card->read_only && usable++ == index)
			for_programs = card;
	}
	if (!*found)
		return -ENOENT;
	if (for_programs && for_programs != *found)
		return error_set(
			error, EINVAL, "give the board's name",
			"index %d is %s in 'aclhost list', but %s to your programs, which count only the boards that they may open",
			index, card_label(*found), card_label(for_programs));
	return 0;
}

int inventory_find(const struct inventory *inventory, const char *given, struct card **card,
		   struct error *error)
{
	size_t matches = find_card(inventory, given, card);
	int index = board_index_of(given), ret;

	if (matches > 1)
		return error_set(error, EINVAL, "give the PCI domain too", "%zu boards are at %s",
				 matches, given);
	if (matches)
		return 0;
	if (means_all_boards(given))
		return error_set(error, EINVAL, "see 'aclhost list'",
				 "this command takes one board, and not all");
	ret = index < 0 ? -ENOENT : find_index(inventory, index, card, error);
	if (ret == -ENOENT)
		error_format(error, "see 'aclhost list'", "there is no board '%.64s'", given);
	return ret;
}

int inventory_identify(const char *given, struct board_id *id, struct error *error)
{
	struct inventory inventory;
	struct card *card;
	int ret = inventory_take(&inventory, error);

	ret = ret ?: inventory_find(&inventory, given, &card, error);
	if (!ret)
		*id = card->id;
	inventory_free(&inventory);
	return ret;
}

static int open_given(struct board *board, const char *given, bool looking, struct error *error)
{
	struct inventory inventory;
	struct card *card;
	int ret = take(&inventory, looking, error);

	if (ret)
		return ret;
	ret = inventory_find(&inventory, given, &card, error);
	if (!ret && !card_has_info(card)) {
		*error = card->problem;
		ret = error_wrap(error, ENODEV, "%s: ", given);
	}
	if (!ret)
		ret = board_open(board, &card->id, error);
	if (ret == -EACCES && looking)
		ret = board_open_read_only(board, &card->id, error);
	inventory_free(&inventory);
	return ret;
}

int inventory_open(struct board *board, const char *given, struct error *error)
{
	return open_given(board, given, false, error);
}

int inventory_open_or_look(struct board *board, const char *given, struct error *error)
{
	return open_given(board, given, true, error);
}

const char *card_state_name(enum card_state state)
{
	static const char *const names[] = {
		[CARD_FREE] = "free",		[CARD_HELD] = "held",
		[CARD_FAULT] = "fault",		[CARD_NO_PERMISSION] = "no-permission",
		[CARD_NO_NODE] = "no-node",	[CARD_NOT_ENABLED] = "not-enabled",
		[CARD_NO_MODULE] = "no-module", [CARD_OTHER_DRIVER] = "other-driver",
		[CARD_UNBOUND] = "unbound",	[CARD_UNSUPPORTED] = "unsupported",
		[CARD_UNKNOWN] = "unknown",	[CARD_WRONG_MODULE] = "wrong-module",
	};

	return names[state];
}
