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
#include "tools/lib/sysfs.h"
#include "tools/lib/unbound.h"

#define DENIED "no permission to read and write its device file"
#define GROUP_MAY_USE (S_IRGRP | S_IWGRP)

static bool is_member(const struct passwd *user, const struct group *group)
{
	return user->pw_gid == group->gr_gid ||
	       g_strv_contains((const char *const *)group->gr_mem, user->pw_name);
}

bool user_is_in_group(const char *user_name, const char *group_name)
{
	const struct passwd *user = getpwnam(user_name);
	const struct group *group = getgrnam(group_name);

	return user && group && is_member(user, group);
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
		unbound_explain(card, type);
	}
	if (!card->type)
		card->type = type;
	return 0;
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

/* A job or a container that was given one board has only that. */
static int find_only(const struct inventory *inventory, struct card **found, struct error *error)
{
	size_t count = 0;

	*found = inventory->cards;
	for_each_card(card, inventory) {
		if (card->state != CARD_NO_NODE && card->state != CARD_NO_PERMISSION) {
			*found = card;
			count++;
		}
	}
	if (count == 1 || inventory->count == 1)
		return 0;
	if (!inventory->count)
		return error_set(error, ENOENT, "see 'aclhost doctor'", "there is no board");
	return error_set(error, EINVAL, "name one from 'aclhost list'", "there are %zu boards",
			 inventory->count);
}

int inventory_find(const struct inventory *inventory, const char *given, struct card **card,
		   struct error *error)
{
	size_t matches;
	int index, ret;

	if (!given)
		return find_only(inventory, card, error);
	matches = find_card(inventory, given, card);
	index = board_index_of(given);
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
		return error_wrap(error, ENODEV, "%s: ", given ?: card_label(card));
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
