// SPDX-License-Identifier: MIT
#include "tools/lib/unbound.h"

#include <stdio.h>
#include <string.h>

#include "tools/lib/board_file.h"
#include "tools/lib/module.h"
#include "tools/lib/registry.h"
#include "tools/lib/sysfs.h"

#define DEVICE "/sys/bus/pci/devices/%s"
#define REFUSALS "/sys/bus/pci/drivers/" DRIVER_NAME "/refused"
#define ADOPT "run 'sudo aclhost adopt " BSP_FOLDER "'"
#define RESCAN \
	"have Linux find it anew with 'echo 1 | sudo tee " DEVICE "/remove /sys/bus/pci/rescan'"

void explain_unknown(const struct pci_ids *ids, struct error *error)
{
	error_format(error, ADOPT ", which compares the card's BSP with our driver",
		     "aclhost does not know this card (ID %04x:%04x, subsystem %04x:%04x)",
		     ids->vendor, ids->device, ids->subsystem_vendor, ids->subsystem_device);
}

/* The words are those of driver/main.c. */
static void explain_reason(const char *address, const char *reason, unsigned int detail,
			   struct error *error)
{
	if (!strcmp(reason, "no-address"))
		error_format(
			error,
			"reboot without a power cycle, so that the firmware finds the image loaded, and write the image to the flash to make that last; if it stays, add pci=realloc to Linux's command line",
			"Linux had no address space for its BAR %u", detail);
	else if (!strcmp(reason, "small-bar"))
		error_format(
			error,
			"load its BSP's base image with quartus_pgm, reboot without a power cycle, and make it last with 'aclhost flash'",
			"its BAR %u is too small for an OpenCL base image", detail);
	else if (!strcmp(reason, "version"))
		error_format(error, ADOPT, "its base image has the unknown version %#x", detail);
	else if (!strcmp(reason, "no-msi"))
		error_format(error, "take pci=nomsi off Linux's command line, and reboot",
			     "Linux gives it no MSI interrupt");
	else if (!strcmp(reason, "reserved"))
		error_format(error, "find that module in /proc/iomem, blacklist it, and reboot",
			     "another module has reserved its registers");
	else if (!strcmp(reason, "no-answer"))
		error_format(error, NEXT_STEP(RESCAN ", or else power-cycle the host", address),
			     "it did not answer, as after a PCIe error or JTAG by hand");
	else
		error_format(error, "see 'sudo dmesg'", "setting it up failed: %s",
			     strerror((int)detail));
	error_prefix(error, "the driver refused it, because ");
}

bool explain_refusal(const char *address, struct error *error)
{
	g_auto(GStrv) lines = file_lines(REFUSALS);

	for_each_string(line, lines) {
		g_auto(GStrv) words = g_strsplit(line, " ", 3);

		if (g_strv_length(words) < 3 || strcmp(words[0], address) != 0)
			continue;
		explain_reason(address, words[1], (unsigned int)strtoul(words[2], NULL, 16), error);
		return true;
	}
	return false;
}

static void explain_other_driver(struct card *card, const struct board_type *type,
				 const char *driver)
{
	const char *address = card->id.address;
	g_autofree char *path = g_strdup_printf(DEVICE "/driver/module", address);
	g_autofree char *target = g_file_read_link(path, NULL);
	const char *module = basename(target ?: "");
	const char *next;

	card->state = CARD_OTHER_DRIVER;
	if (vendor_module_types(module) & board_type_bit(type))
		next = "run 'sudo aclhost install', which unloads and blacklists that module";
	else if (g_str_has_prefix(driver, "aclpci"))
		next = ADOPT ", which sets that maker's module aside";
	else
		next = g_intern_string(NEXT_STEP(
			"if nothing needs that, undo what binds it at boot, and run 'echo | sudo tee " DEVICE
			"/driver_override', 'echo %s | sudo tee " DEVICE
			"/driver/unbind' and 'sudo aclhost install'",
			address, address, address));
	error_format(&card->problem, next, "driver %s is bound to it", driver);
}

struct line opt_in_risk(const struct board_type *type)
{
	const char *map =
		"has a register map that is only inferred, and a wrong one can hang the host";

	if (!type->risk)
		return line_format("%s", map);
	if (type->flags & ACLHOST_BOARD_PROGRAM_OPT_IN)
		return line_format("is partially reconfigured although %s", type->risk);
	return line_format("%s; besides, it is partially reconfigured although %s", map,
			   type->risk);
}

static void explain_not_enabled(struct card *card, const struct board_type *type)
{
	card->state = CARD_NOT_ENABLED;
	/* Adopting has been tried, if it has a file. */
	error_format(&card->problem,
		     NEXT_STEP("%saccept the risk with 'sudo aclhost install --enable %s'",
			       type->from_file ? "" : ADOPT ", which checks it, or ", type->name),
		     "the %s is off, because its register map has not been checked against its BSP",
		     type->title);
}

void unbound_explain(struct card *card, const struct board_type *type)
{
	const char *address = card->id.address;
	g_autofree char *driver = sysfs_read("pci", address, "driver");
	bool has_driver = *driver && strcmp(driver, DRIVER_NAME) != 0;

	card->state = CARD_UNBOUND;
	if (type->flags & ACLHOST_BOARD_REFUSED) {
		card->state = CARD_UNSUPPORTED;
		error_format(&card->problem, "keep the vendor's driver for it",
			     "aclhost does not drive the %s, because %s", type->title, type->risk);
	} else if (!type_is_opted_in(type)) {
		explain_not_enabled(card, type);
		if (has_driver)
			card->state = CARD_OTHER_DRIVER;
	} else if (has_driver) {
		explain_other_driver(card, type, driver);
	} else if (type->from_file && !module_knows(type)) {
		error_format(&card->problem, "run 'sudo aclhost install'",
			     "the module has not been told of %s", board_file_path(type->name));
	} else if (!sysfs_exists("module", DRIVER_NAME)) {
		card->state = CARD_NO_MODULE;
		error_format(&card->problem,
			     "run 'sudo modprobe aclhost', and if that fails, 'aclhost doctor'",
			     "the module is not loaded");
	} else if (!explain_refusal(address, &card->problem)) {
		/* Binding is not enough if JTAG by hand has changed the card's IDs or BARs. */
		error_format(&card->problem, NEXT_STEP(RESCAN, address),
			     "it was unbound from the driver");
	}
}
