// SPDX-License-Identifier: MIT
/*
 * The version registers of a card that our driver does not have. A read of an address where nothing
 * answers can hang the host, so only what docs/dev/hardware.md lists for the card is read.
 */
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver/uapi/map.h"
#include "tools/cmd/report/report.h"
#include "tools/lib/pci.h"
#include "tools/lib/sysfs.h"

#define VENDOR_DRIVER_PREFIX "aclpci"
#define FORCE_ADVICE "; see --force-read in 'aclhost report --help'"

/* NULL unless its register map is attested. */
static const struct board_type *known_type(const struct pci_dev *card)
{
	struct pci_ids ids = sysfs_pci_ids(device_address(card));
	const struct board_type *type = board_type_of_ids(&ids);

	return type && !(type->flags & (ACLHOST_BOARD_OPT_IN | ACLHOST_BOARD_REFUSED)) ? type
										       : NULL;
}

static bool is_asleep(struct pci_dev *card)
{
	const struct pci_cap *power = pci_find_cap(card, PCI_CAP_ID_PM, PCI_CAP_NORMAL);

	return power &&
	       pci_read_word(card, (int)power->addr + PCI_PM_CTRL) & PCI_PM_CTRL_STATE_MASK;
}

/* NULL if there is none. */
static const char *obstacle(struct pci_dev *card, bool forced)
{
	g_autofree char *driver = sysfs_read("pci", device_address(card), "driver");

	if (!forced && !known_type(card))
		return "this card's register map is not known" FORCE_ADVICE;
	if (!forced && *driver && !g_str_has_prefix(driver, VENDOR_DRIVER_PREFIX))
		return "a driver that we do not know has the card" FORCE_ADVICE;
	if (geteuid())
		return "they need root";
	if (pci_read_word(card, PCI_VENDOR_ID) != card->vendor_id)
		return "the card does not answer";
	if (!(pci_read_word(card, PCI_COMMAND) & PCI_COMMAND_MEMORY))
		return "the card's memory decoding is off";
	if (is_asleep(card))
		return "the card is in a low-power state";
	if (card->size[ACL_BAR_MAIN] < ACL_BAR_MAIN_SIZE)
		return "the card has no BAR4 of 128 KiB or more";
	return NULL;
}

/* One access of 32 bits: the board answers a longer one with an abort. */
static uint32_t read_register(const volatile uint32_t *bar, unsigned int offset)
{
	return le32toh(bar[offset / sizeof(*bar)]);
}

static void read_registers(struct report *report, const volatile uint32_t *bar,
			   const struct board_type *type)
{
	uint32_t version = read_register(bar, ACL_VERSION),
		 text[ACL_QUARTUS_VERSION_SIZE / 4 + 1] = { 0 };

	report_line(report, "VERSION: 0x%08x", version);
	if (type && type->version && version == type->version)
		version = type->version_like;
	if (version < ACL_VERSION_OLDEST || version > ACL_VERSION_NEWEST) {
		report_line(report, "other version words: left out: this VERSION is not known");
		return;
	}
	report_line(report, "BASE_ID: 0x%08x", read_register(bar, ACL_BASE_ID));
	report_line(report, "MEM_STATUS: 0x%08x", read_register(bar, ACL_MEM_STATUS));
	if (version >= ACL_VERSION_QUARTUS) {
		for (unsigned int i = 0; i < ACL_QUARTUS_VERSION_SIZE / 4; i++)
			text[i] = htole32(read_register(bar, ACL_QUARTUS_VERSION + 4 * i));
		report_line(report, "QUARTUS_VER: %s", (const char *)text);
	}
	if (type && type->family == ACLHOST_FAMILY_ARRIA10 && version >= ACL_VERSION_CHANNELS)
		report_line(report, "HC_VERSION: 0x%08x", read_register(bar, ACL_CHANNEL_VERSION));
}

static const char *explain(int code)
{
	if (code == EINVAL)
		return "the driver has reserved it; unload that while it is idle, and report again";
	if (code == EPERM)
		return "the kernel is locked down, or this root lacks the right";
	return strerror(code);
}

void report_version_registers(struct report *report, struct pci_dev *card, bool forced)
{
	const struct board_type *type = known_type(card);
	const char *reason = obstacle(card, forced);
	g_autofree char *path =
		g_strdup_printf(PCI_DEVICES "/%s/resource%d", device_address(card), ACL_BAR_MAIN);
	void *bar;
	int fd;

	if (reason) {
		report_line(report, "version words: left out: %s", reason);
		return;
	}
	fd = open(path, O_RDONLY | O_CLOEXEC);
	bar = fd < 0 ? MAP_FAILED : mmap(NULL, ACL_BAR_MAIN_SIZE, PROT_READ, MAP_SHARED, fd, 0);
	if (bar == MAP_FAILED) {
		report_line(report, "version words: left out: cannot map BAR4: %s", explain(errno));
	} else {
		read_registers(report, bar, type);
		munmap(bar, ACL_BAR_MAIN_SIZE);
	}
	if (fd >= 0)
		close(fd);
}
