// SPDX-License-Identifier: MIT
#include "mmd/core/program/other_cards.h"

#include <errno.h>
#include <libudev.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#define FIRST_VERSION_WITH_ID 0xa0c7c1e3

static void read_state(struct other_card *card)
{
	struct udev *udev = udev_new();
	struct udev_device *node =
		udev_device_new_from_subsystem_sysname(udev, DRIVER_NAME, card->id.name);
	const char *id = udev_device_get_sysattr_value(node, "cable_id");
	const char *version = udev_device_get_sysattr_value(node, "version");

	card->cable_id = id ? (uint32_t)strtoul(id, NULL, 16) : 0;
	card->has_register = version && strtoul(version, NULL, 16) >= FIRST_VERSION_WITH_ID;
	card->healthy = !strcmp(udev_device_get_sysattr_value(node, "fault") ?: "", "none") &&
			!strcmp(udev_device_get_sysattr_value(node, "examined") ?: "", "1");
	udev_device_unref(node);
	udev_unref(udev);
}

bool board_mark(const struct board *board, uint32_t *id)
{
	struct aclhost_cable_id request = { .size = sizeof(request) };
	struct other_card state = { .id = board->id };

	read_state(&state);
	*id = state.cable_id;
	request.id = *id;
	return *id && !ioctl(board->fd, ACLHOST_IOCTL_SET_CABLE_ID, &request);
}

static void note_use(struct other_card *card)
{
	char holder[HOLDER_TEXT_SIZE];
	struct error ignored;
	struct board board;

	if (board_open(&board, &card->id, &ignored)) {
		snprintf(card->use, sizeof(card->use), "not open to this process");
		return;
	}
	board_holder_text(&board.info.holder, holder);
	if (board.info.holder.held)
		snprintf(card->use, sizeof(card->use), "held by %s", holder);
	else if (board.info.fault == ACLHOST_FAULT_JTAG) /* the guard outlives the claim */
		snprintf(card->use, sizeof(card->use), "being programmed over JTAG");
	board_close(&board);
}

/* A card with IDs that we do not know may be of any family. */
static bool is_other_family(struct udev_device *pci, enum aclhost_family_id family)
{
	struct pci_ids ids = pci_ids_read(pci);
	const struct board_type *type = board_type_of_ids(&ids);

	return type && type->family != family;
}

static void examine(struct other_card *card, struct udev_device *pci, const struct board_id *bound,
		    int bound_count)
{
	const char *driver = udev_device_get_driver(pci);

	snprintf(card->id.address, sizeof(card->id.address), "%s", udev_device_get_sysname(pci));
	for (int i = 0; i < bound_count; i++)
		if (!strcmp(bound[i].address, card->id.address))
			card->id = bound[i];
	if (*card->id.name) {
		read_state(card);
		note_use(card);
	} else if (driver) {
		snprintf(card->use, sizeof(card->use), "bound to driver %s", driver);
	}
}

static bool is_neighbour(struct udev_device *pci, const struct board *board)
{
	const char *address = udev_device_get_sysname(pci);
	struct pci_ids ids = pci_ids_read(pci);

	/* Other functions in the board's slot are the same FPGA. */
	if (board && !strncmp(address, board->id.address, strcspn(address, ".") + 1))
		return false;
	return pci_ids_are_accelerator(&ids);
}

static int collect(struct other_cards *neighbours, struct udev_enumerate *search,
		   const struct board *board, enum aclhost_family_id family, struct error *error)
{
	struct udev_list_entry *entry;
	struct board_id *bound;
	int bound_count = scan_boards(&bound, error);
	size_t devices = 0;

	if (bound_count < 0)
		return bound_count;
	udev_list_entry_foreach(entry, udev_enumerate_get_list_entry(search))
		devices++;
	neighbours->cards = calloc(devices + 1, sizeof(*neighbours->cards));
	if (!neighbours->cards) {
		free(bound);
		return error_set(error, ENOMEM, "end other programs, and try again",
				 "not enough host memory to list the other boards");
	}
	udev_list_entry_foreach(entry, udev_enumerate_get_list_entry(search)) {
		struct udev_device *pci = udev_device_new_from_syspath(
			udev_enumerate_get_udev(search), udev_list_entry_get_name(entry));

		if (pci && is_neighbour(pci, board)) {
			struct other_card *card = &neighbours->cards[neighbours->count++];

			card->other_family = is_other_family(pci, family);
			examine(card, pci, bound, bound_count);
		}
		udev_device_unref(pci);
	}
	free(bound);
	return 0;
}

int other_cards_find(struct other_cards *neighbours, const struct board *board,
		     enum aclhost_family_id family, struct error *error)
{
	struct udev *udev = udev_new();
	struct udev_enumerate *search = udev_enumerate_new(udev);
	int ret;

	*neighbours = (struct other_cards){ 0 };
	if (udev_enumerate_add_match_subsystem(search, "pci") < 0 ||
	    udev_enumerate_scan_devices(search) < 0)
		ret = error_set(error, EIO, "check that /sys is readable",
				"cannot list PCI devices");
	else
		ret = collect(neighbours, search, board, family, error);
	udev_enumerate_unref(search);
	udev_unref(udev);
	return ret;
}
