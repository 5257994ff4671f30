// SPDX-License-Identifier: MIT
/* What is on the PCI bus, whatever drives it. */
#include <stdlib.h>

#include "tools/cmd/doctor/doctor.h"
#include "tools/lib/file.h"
#include "tools/lib/pci.h"
#include "tools/lib/sysfs.h"

#define VENDOR_INTEL 0x8086

struct link {
	double speed; /* GT/s; 0 if unknown, like the width */
	double width;
};

/* The physical functions of Intel's Programmable Acceleration Cards. */
static bool is_pac(const struct pci_dev *device)
{
	static const unsigned int ids[] = { 0x09c4, 0x0b2b, 0x0b30, 0xbcce };

	for (size_t i = 0; i < ARRAY_SIZE(ids); i++)
		if (device->vendor_id == VENDOR_INTEL && device->device_id == ids[i])
			return true;
	return false;
}

/* Returns whether it is an FPGA card that is none of our boards. */
static bool check_foreign(struct doctor *doctor, struct pci_dev *device)
{
	const char *address = device_address(device);
	const struct pci_ids ids = sysfs_pci_ids(address);
	struct error error;
	struct card *card;

	if (is_pac(device)) {
		finding_add(doctor, severity_of_unusable(doctor), "foreign-card",
			    "use OPAE and the card's own board package for it",
			    "%s is an Intel PAC card, which aclhost does not drive", address);
		return true;
	}
	if (!has_fpga_vendor(device) || !inventory_find(&doctor->inventory, address, &card, &error))
		return false;
	if (pci_ids_are_accelerator(&ids)) {
		explain_unknown(&ids, &error);
		finding_add_error(doctor, severity_of_unusable(doctor), "foreign-image", address,
				  &error);
		return true;
	}
	finding_add(
		doctor, severity_of_unusable(doctor), "foreign-image",
		"if it has an OpenCL BSP, load its OpenCL base image (top.sof) with quartus_pgm, reboot without a power cycle, and make it last with 'aclhost flash'",
		"%s is an FPGA card, but its image is not the OpenCL base of a board that aclhost knows (ID %04x:%04x, subsystem %04x:%04x, class %04x)",
		address, device->vendor_id, device->device_id,
		pci_read_word(device, PCI_SUBSYSTEM_VENDOR_ID),
		pci_read_word(device, PCI_SUBSYSTEM_ID), device->device_class);
	return true;
}

static void check_cards(struct pci_access *bus, void *context)
{
	struct doctor *doctor = context;
	size_t cards = doctor->inventory.count;

	for (struct pci_dev *device = bus->devices; device; device = device->next)
		cards += check_foreign(doctor, device);
	if (!cards)
		finding_add(
			doctor, FINDING_PROBLEM, "no-card",
			"check the card's seating and auxiliary power; for an Arria 10 in a PCIe Gen4 host, turn off Data Link Feature Exchange in the BIOS; if its FPGA was blank when the host started, load the base image with quartus_pgm and reboot without a power cycle; in a virtual machine, pass the card through",
			"no FPGA card is on the PCI bus, so programs get CL_DEVICE_NOT_FOUND");
}

static double read_number(const char *address, const char *attribute)
{
	struct error ignored;
	struct text text;

	if (file_read(PATH("/sys/bus/pci/devices/%s/%s", address, attribute), &text, &ignored))
		return 0;
	return strtod(text.data, NULL);
}

/* From sysfs, because only root may read the link's registers. */
static struct link read_link(const char *address, const char *which)
{
	return (struct link){ read_number(address, PATH("%s_link_speed", which)),
			      read_number(address, PATH("%s_link_width", which)) };
}

static const char *link_advice(const struct card *card, struct link now, struct link best)
{
	struct link slot = read_link(card->id.address, "../max");

	if (slot.speed && (slot.speed < best.speed || slot.width < best.width))
		return "the slot offers less than the card; move the card to a slot with its full width and speed";
	if (now.width < best.width && card->type && card->type->family == ACLHOST_FAMILY_ARRIA10)
		return "check the slot's lanes and the card's seating; an Arria 10 can also train to x4 through its lane polarity erratum (Intel article 000075384), so try another slot";
	return "check the slot's lanes, the card's seating and the PCIe settings of the host's firmware";
}

static void check_link(struct doctor *doctor, const struct card *card)
{
	struct link now = read_link(card->id.address, "current");
	struct link best = read_link(card->id.address, "max");

	/* A link that has been down is slow until the driver has the card back and retrains it. */
	if (card->state == CARD_UNBOUND || card->state == CARD_FAULT || !now.speed || !now.width ||
	    (now.speed >= best.speed && now.width >= best.width))
		return;
	finding_add(
		doctor, FINDING_WARNING, "link-degraded", link_advice(card, now, best),
		"%s: the link runs at %g GT/s x%g, but the card can do %g GT/s x%g, so transfers are slower",
		card_label(card), now.speed, now.width, best.speed, best.width);
}

void check_bus(struct doctor *doctor)
{
	struct error error;

	if (with_pci_bus(check_cards, doctor, &error))
		finding_add(doctor, FINDING_PROBLEM, "no-sysfs",
			    "mount sysfs on /sys, also in a container or chroot",
			    "cannot list the PCI bus: %s", error_line(&error).text);
	for (size_t i = 0; i < doctor->inventory.count; i++)
		check_link(doctor, &doctor->inventory.cards[i]);
}
