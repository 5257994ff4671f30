// SPDX-License-Identifier: MIT
#include "tools/lib/inventory.h"

#include <errno.h>
#include <grp.h>
#include <math.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "mmd/core/select.h"
#include "tools/lib/board_file.h"
#include "tools/lib/module.h"
#include "tools/lib/sysfs.h"

#define DEVICE "/sys/bus/pci/devices/%s"
#define DENIED "no permission to read and write its device file"
#define GROUP_MAY_USE (S_IRGRP | S_IWGRP)

static bool is_member(const struct passwd *user, const struct group *group)
{
	return user->pw_gid == group->gr_gid ||
	       g_strv_contains((const char *const *)group->gr_mem, user->pw_name);
}

static void explain_group(gid_t gid, struct error *error)
{
	const struct passwd *user = getpwuid(geteuid());
	const struct group *group = getgrgid(gid);

	if (!user || !group)
		error_format(error, "give the container or the job that group",
			     DENIED ", which belongs to group %u", gid);
	else if (is_member(user, group))
		error_format(error, "log in again",
			     DENIED ", because this session began before %s joined the group %s",
			     user->pw_name, group->gr_name);
	else
		error_format(error,
			     NEXT_STEP("run 'sudo usermod -aG %s %s', and log in again",
				       group->gr_name, user->pw_name),
			     DENIED ", because %s is not in the group %s", user->pw_name,
			     group->gr_name);
}

static void explain_denial(const char *path, struct error *error)
{
	struct stat node;

	/* A cgroup answers EPERM, whatever the file's mode. */
	if (stat(path, &node) || !access(path, R_OK | W_OK) || errno != EACCES)
		error_format(error, "ask the scheduler for it, or pass it in",
			     DENIED ", because this job or container was not given the board");
	else if (!node.st_gid || (node.st_mode & GROUP_MAY_USE) != GROUP_MAY_USE)
		error_format(
			error,
			"unless the operator wants that, apply aclhost's udev rule with 'sudo udevadm trigger --subsystem-match=aclhost'",
			DENIED ", which is open to no group of users");
	else
		explain_group(node.st_gid, error);
}

/* Replaces the error of a failed board_open(), where more can be said. Names no board. */
static void explain_device_file(const struct board_id *id, int result, struct error *error)
{
	g_autofree char *path = g_strconcat("/dev/", id->name, NULL);

	if (result == -EACCES)
		explain_denial(path, error);
	else if (result == -EPROTO)
		error_advise(error, "when no job runs, run 'sudo aclhost install' on the host");
	else if (result == -ENOENT)
		error_format(
			error,
			"in a container pass this device file in, and on the host, when no job runs, run 'sudo rmmod aclhost' and 'sudo modprobe aclhost'",
			"its device file is missing from /dev");
}

static struct card *add_card(struct inventory *inventory, const char *address)
{
	struct card *card;

	inventory->cards = g_renew(struct card, inventory->cards, inventory->count + 1);
	card = &inventory->cards[inventory->count++];
	*card = (struct card){ .index = -1, .celsius = NAN };
	g_strlcpy(card->id.address, address, sizeof(card->id.address));
	return card;
}

static void examine_bound(struct card *card, const struct board_id *id, bool read_is_enough)
{
	struct board board;
	int ret = board_open(&board, id, &card->problem);

	card->id = *id;
	if (ret == -EACCES && read_is_enough) {
		ret = board_open_read_only(&board, id, &card->problem);
		card->read_only = !ret;
	}
	if (ret) {
		card->state = ret == -EACCES   ? CARD_NO_PERMISSION
			      : ret == -EPROTO ? CARD_WRONG_MODULE
					       : CARD_NO_NODE;
		explain_device_file(id, ret, &card->problem);
		return;
	}
	card_set_info(card, &board.info);
	card->design = board_design(&board);
	board_close(&board);
	if (card->info.fault)
		board_explain_fault(&card->info, &card->problem);
}

static int add_bound(struct inventory *inventory, bool read_is_enough, struct error *error)
{
	struct board_id *ids;
	int count = scan_boards(&ids, error);

	for (int i = 0; i < count; i++)
		examine_bound(add_card(inventory, ids[i].address), &ids[i], read_is_enough);
	free(ids);
	return MIN(count, 0);
}

static void examine_unbound(struct card *card, const struct board_type *type)
{
	const char *address = card->id.address;
	g_autofree char *driver = sysfs_read("pci", address, "driver");

	if (type->flags & ACLHOST_BOARD_REFUSED) {
		card->state = CARD_UNSUPPORTED;
		error_format(&card->problem, "keep the vendor's driver for it",
			     "aclhost does not drive the %s, because %s", type->title, type->risk);
	} else if (*driver && strcmp(driver, DRIVER_NAME) != 0) {
		card->state = CARD_OTHER_DRIVER;
		if (g_str_has_prefix(driver, "aclpci"))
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
			     "the module has not been told of %s", board_file_path(type->name));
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

	for_each_card(card, inventory) {
		if (board_id_matches(&card->id, given)) {
			*found = card;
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

	(void)error;
	if (!type)
		return 0;
	if (!find_card(inventory, address, &card)) {
		card = add_card(inventory, address);
		examine_unbound(card, type);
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

	(void)error;
	if (!pci_ids_are_accelerator(&ids) || find_card(inventory, address, &card))
		return 0;
	card = add_card(inventory, address);
	card->state = CARD_UNKNOWN;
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

static int take(struct inventory *inventory, bool read_is_enough, struct error *error)
{
	int ret;

	*inventory = (struct inventory){ 0 };
	ret = add_bound(inventory, read_is_enough, error);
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

int inventory_take_readable(struct inventory *inventory, struct error *error)
{
	return take(inventory, true, error);
}

void inventory_free(struct inventory *inventory)
{
	g_free(inventory->cards);
	*inventory = (struct inventory){ 0 };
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
	for_each_card(card, inventory) {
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
	g_auto(Inventory) inventory = { 0 };
	struct card *card;
	int ret = inventory_take(&inventory, error);

	ret = ret ?: inventory_find(&inventory, given, &card, error);
	if (!ret)
		*id = card->id;
	return ret;
}

static int open_given(struct board *board, const char *given, bool read_is_enough,
		      struct error *error)
{
	g_auto(Inventory) inventory = { 0 };
	struct card *card;
	int ret = take(&inventory, read_is_enough, error);

	ret = ret ?: inventory_find(&inventory, given, &card, error);
	if (ret)
		return ret;
	if (!card_has_info(card)) {
		*error = card->problem;
		return error_wrap(error, ENODEV, "%s: ", given);
	}
	ret = board_open(board, &card->id, error);
	if (ret == -EACCES && read_is_enough)
		ret = board_open_read_only(board, &card->id, error);
	return ret;
}

int inventory_open(struct board *board, const char *given, struct error *error)
{
	return open_given(board, given, false, error);
}

int inventory_open_readable(struct board *board, const char *given, struct error *error)
{
	return open_given(board, given, true, error);
}
