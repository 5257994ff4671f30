// SPDX-License-Identifier: MIT
/* What stands between each card and a program: the bus, the module, and the choice of boards. */
#include <errno.h>
#include <string.h>

#include "mmd/core/select.h"
#include "tools/bsp/search.h"
#include "tools/cmd/doctor/doctor.h"
#include "tools/lib/module.h"
#include "tools/lib/pci.h"
#include "tools/lib/sysfs.h"
#include "tools/lib/unbound.h"

#define VENDOR_INTEL 0x8086
#define NOT_LOADED "the aclhost module is not loaded, so programs get CL_DEVICE_NOT_FOUND"

/* A card that cannot be used stops no job as long as another can. */
static enum severity severity_of_unusable(const struct doctor *doctor)
{
	return doctor->usable ? WARNING : PROBLEM;
}

static void check_hidden(const struct doctor *doctor, const char *name, int left,
			 const struct error *why)
{
	if (left < 0 && doctor->usable)
		finding_add_error(PROBLEM, ID_ENV_HIDDEN_BOARDS, NULL, why);
	else if (left >= 0 && left < doctor->usable)
		finding_add(left ? WARNING : PROBLEM, ID_ENV_HIDDEN_BOARDS,
			    NEXT_STEP("unless that is intended, correct it, or unset %s", name),
			    "%s=%s: this hides %d of %d board%s%s", name, getenv(name),
			    doctor->usable - left, doctor->usable, plural(doctor->usable),
			    left ? "" : ", so programs get CL_DEVICE_NOT_FOUND (-1)");
}

static void check_free(struct doctor *doctor, int wanted)
{
	struct error error;
	int seconds = visible_wait_seconds(getenv(WAIT_VARIABLE), &error);
	g_autofree char *fact =
		g_strdup_printf(VISIBLE_VARIABLE " asks for %d free board%s, and finds %d of %d",
				wanted, plural(wanted), doctor->free, doctor->usable);

	doctor->takes_free = true;
	if (seconds == -EINVAL)
		finding_add_error(PROBLEM, ID_ENV_FREE_BOARDS, NULL, &error);
	else if (wanted <= (seconds > 0 ? doctor->usable : doctor->free))
		note_add(ID_ENV_FREE_BOARDS, "%s%s.", fact,
			 wanted > doctor->free ? ", so a program waits" : "");
	else
		finding_add(PROBLEM, ID_ENV_FREE_BOARDS,
			    wanted > doctor->usable
				    ? NEXT_STEP("set " VISIBLE_VARIABLE "=free:%d", doctor->usable)
				    : "try later, or set " WAIT_VARIABLE
				      "=600 to have the program wait",
			    "%s, so programs get CL_DEVICE_NOT_FOUND (-1)", fact);
}

/* The boards that a program would get. The others may be another job's. */
static void check_choice(struct doctor *doctor)
{
	struct error error;
	int wanted = visible_free_count(getenv(VISIBLE_VARIABLE), &error), left = wanted;

	doctor->chosen = g_new0(struct board_id, doctor->inventory.count + 1);
	for_each_card(card, &doctor->inventory) {
		if (card_has_info(card))
			doctor->chosen[doctor->usable++] = card->id;
		doctor->free += card->state == CARD_FREE;
	}
	if (!wanted)
		left = visible_select(doctor->chosen, doctor->usable, getenv(VISIBLE_VARIABLE),
				      &error);
	if (wanted <= 0)
		check_hidden(doctor, VISIBLE_VARIABLE, left, &error);
	else if (doctor->usable)
		check_free(doctor, wanted);
	doctor->chosen_count = wanted || left < 0 ? doctor->usable : left;
	/* The libraries that we try must not reserve a board, wait, or repeat the finding. */
	if (wanted || left <= 0)
		unsetenv(VISIBLE_VARIABLE);
	unsetenv(WAIT_VARIABLE);

	left = visible_limit(doctor->usable, getenv(OVERRIDE_VARIABLE), &error);
	if (left < 0)
		finding_add_error(WARNING, ID_ENV_HIDDEN_BOARDS, NULL, &error);
	else
		check_hidden(doctor, OVERRIDE_VARIABLE, left, &error);
	if (left <= 0)
		unsetenv(OVERRIDE_VARIABLE);
}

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
static bool check_foreign(const struct doctor *doctor, struct pci_dev *device)
{
	const char *address = device_address(device);
	const struct pci_ids ids = sysfs_pci_ids(address);
	struct error error;
	struct card *card;

	if (is_pac(device)) {
		finding_add(severity_of_unusable(doctor), ID_FOREIGN_CARD,
			    "use OPAE and the card's own board package for it",
			    "%s is an Intel PAC card, which aclhost does not drive", address);
		return true;
	}
	if (!has_fpga_vendor(device) || !inventory_find(&doctor->inventory, address, &card, &error))
		return false;
	if (pci_ids_are_accelerator(&ids)) {
		explain_unknown(&ids, &error);
		bsp_name_in_advice(address, &error);
		finding_add_error(severity_of_unusable(doctor), ID_FOREIGN_IMAGE, address, &error);
		return true;
	}
	finding_add(
		severity_of_unusable(doctor), ID_FOREIGN_IMAGE,
		"if it has an OpenCL BSP, load its OpenCL base image (top.sof) with quartus_pgm, reboot without a power cycle, and make it last with 'aclhost flash'",
		"%s is an FPGA card, but its image is not the OpenCL base of a board that aclhost knows (ID %04x:%04x, subsystem %04x:%04x, class %04x)",
		address, device->vendor_id, device->device_id,
		pci_read_word(device, PCI_SUBSYSTEM_VENDOR_ID),
		pci_read_word(device, PCI_SUBSYSTEM_ID), device->device_class);
	return true;
}

static void check_devices(struct pci_access *bus, void *context)
{
	struct doctor *doctor = context;
	size_t cards = doctor->inventory.count;

	for (struct pci_dev *device = bus->devices; device; device = device->next)
		cards += check_foreign(doctor, device);
	if (!cards)
		finding_add(
			PROBLEM, ID_NO_CARD,
			"check the card's seating and auxiliary power; for an Arria 10 in a PCIe Gen4 host, turn off Data Link Feature Exchange in the BIOS; if its FPGA was blank when the host started, load the base image with quartus_pgm and reboot without a power cycle; in a virtual machine, pass the card through",
			"no FPGA card is on the PCI bus, so programs get CL_DEVICE_NOT_FOUND");
}

static void check_bus(struct doctor *doctor)
{
	struct error error;

	if (with_pci_bus(check_devices, doctor, &error))
		finding_add(PROBLEM, ID_NO_SYSFS,
			    "mount sysfs on /sys, also in a container or chroot",
			    "cannot list the PCI bus: %s", error.cause);
	for_each_card(card, &doctor->inventory) {
		card_read_health(card);
		if (card_warning(card, CARD_SLOW_LINK, &error))
			finding_add(WARNING, ID_LINK_DEGRADED, error.next,
				    "%s: %s, so transfers are slower", card_label(card),
				    error.cause);
	}
}

static void check_absent_module(void)
{
	struct module_file file;
	struct error error;

	if (!modules_are_visible())
		finding_add(PROBLEM, ID_MODULE_NOT_LOADED,
			    "run 'sudo aclhost install' on the host, outside any container",
			    NOT_LOADED);
	else if (module_describe(&file, &error))
		finding_add_error(PROBLEM, ID_MODULE_NOT_INSTALLED, NULL, &error);
	else if (!kernel_wants_signature())
		finding_add(PROBLEM, ID_MODULE_NOT_LOADED, "run 'sudo modprobe aclhost'",
			    NOT_LOADED);
	else if (!*file.signer)
		finding_add(
			PROBLEM, ID_MODULE_UNSIGNED,
			"have DKMS build and sign the module, " ENROL_KEY
			", and run 'aclhost install'",
			"the aclhost module is unsigned, and this kernel loads only signed ones, as under Secure Boot ('Required key not available')");
	else
		finding_add(PROBLEM, ID_MODULE_NOT_LOADED,
			    "run 'sudo modprobe aclhost'; if the key is refused, " ENROL_KEY,
			    NOT_LOADED "; this kernel loads it only if it trusts the signer, '%s'",
			    file.signer);
}

static void check_loaded_module(void)
{
	const struct module_file loaded = module_as_loaded();
	struct module_file file;
	struct error error;

	if (!modules_are_visible())
		return;
	if (module_describe(&file, &error)) {
		finding_add_error(WARNING, ID_MODULE_NOT_INSTALLED,
				  "the loaded module will be gone after a reboot", &error);
		return;
	}
	if (!module_is_current(&file))
		finding_add(
			WARNING, ID_MODULE_STALE,
			"when no job runs, run 'sudo rmmod aclhost' and 'sudo modprobe aclhost'",
			"the loaded module (version '%s', source '%s') is not the installed one (version '%s', source '%s')",
			loaded.version, loaded.srcversion, file.version, file.srcversion);
}

static enum finding_id id_of_unusable(const struct card *card)
{
	switch (card->state) {
	case CARD_NO_PERMISSION:
		return ID_NO_PERMISSION;
	case CARD_NO_NODE:
		return ID_NO_NODE;
	case CARD_WRONG_MODULE:
		return ID_WRONG_MODULE;
	case CARD_NOT_ENABLED:
		return ID_NOT_ENABLED;
	case CARD_OTHER_DRIVER:
		return ID_OTHER_DRIVER;
	case CARD_UNBOUND:
		return ID_UNBOUND;
	default:
		return ID_UNSUPPORTED;
	}
}

/* One finding names all the cards that are unusable for one cause. */
static void check_unusable(const struct doctor *doctor, const struct card *card)
{
	g_autoptr(GString) labels = g_string_new(card_label(card));

	for_each_card(other, &doctor->inventory) {
		if (other == card || !g_str_equal(other->problem.cause, card->problem.cause) ||
		    !g_str_equal(other->problem.next, card->problem.next))
			continue;
		if (other < card)
			return;
		g_string_append_printf(labels, ", %s", card_label(other));
	}
	finding_add_error(severity_of_unusable(doctor), id_of_unusable(card), labels->str,
			  &card->problem);
}

static void check_driver(const struct doctor *doctor)
{
	bool module_needed = false;

	for_each_card(card, &doctor->inventory) {
		module_needed |=
			card->state != CARD_OTHER_DRIVER && card->state != CARD_UNSUPPORTED;
		if (!card_has_info(card) && card->state != CARD_NO_MODULE)
			check_unusable(doctor, card);
	}
	if (module_is_loaded(DRIVER_NAME))
		check_loaded_module();
	else if (module_needed)
		check_absent_module();
}

void check_cards(struct doctor *doctor)
{
	bsp_name_for_cards(&doctor->inventory);
	check_choice(doctor);
	check_bus(doctor);
	check_driver(doctor);
}
