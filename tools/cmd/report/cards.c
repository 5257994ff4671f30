// SPDX-License-Identifier: MIT
/* Every PCI device that is or might be a board, and the port above it. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "mmd/core/scan.h"
#include "tools/cmd/report/report.h"
#include "tools/lib/pci.h"
#include "tools/lib/sysfs.h"

/* All of a board's attributes but uevent. */
#define ATTRIBUTES DRIVER_NAME "/acl*/[!u]* " DRIVER_NAME "/acl*/statistics/*"
#define BARS 6
#define CONFIG_SIZE 4096
#define CONFIG_ROW 16

static bool has_opencl_class(const char *address)
{
	return (sysfs_pci_ids(address).class & ACLHOST_PCI_CLASS_MASK) == ACLHOST_PCI_CLASS;
}

/* The configuration space does not tell their sizes. */
static void report_bars(struct report *report, const struct pci_dev *device)
{
	for (int i = 0; i < BARS; i++) {
		unsigned long long base = device->base_addr[i];
		bool is_io = base & PCI_BASE_ADDRESS_SPACE_IO;

		if (device->size[i])
			report_line(report, "BAR%d: %llu bytes at %#llx, %s%s", i,
				    (unsigned long long)device->size[i],
				    base & (is_io ? PCI_ADDR_IO_MASK : PCI_ADDR_MEM_MASK),
				    is_io				  ? "I/O"
				    : base & PCI_BASE_ADDRESS_MEM_TYPE_64 ? "64-bit"
									  : "32-bit",
				    !is_io && base & PCI_BASE_ADDRESS_MEM_PREFETCH
					    ? ", prefetchable"
					    : "");
	}
}

/* In the form that lspci -F reads. */
static void report_config(struct report *report, struct pci_dev *device)
{
	uint8_t row[CONFIG_ROW];
	int offset;

	report_line(report, "%s configuration space", device_address(device));
	for (offset = 0; offset < CONFIG_SIZE; offset += CONFIG_ROW) {
		if (!pci_read_block(device, offset, row, CONFIG_ROW))
			break;
		fprintf(report->out, "%02x:", offset);
		for (int i = 0; i < CONFIG_ROW; i++)
			fprintf(report->out, " %02x", row[i]);
		fputc('\n', report->out);
	}
	if (offset < CONFIG_SIZE)
		report_line(report, "from byte %d on: left out: %s", offset,
			    offset < 256 ? "it needs root" : "the kernel shows no more");
}

static void report_device(struct report *report, struct pci_dev *device, const char *folder)
{
	const char *address = device_address(device);
	g_autofree char *driver = sysfs_read("pci", address, "driver");
	g_autofree char *group_link = g_build_filename(folder, "iommu_group", NULL);
	g_autofree char *group = g_file_read_link(group_link, NULL);
	struct pci_ids ids = sysfs_pci_ids(address);

	pci_fill_info(device, PCI_FILL_BASES | PCI_FILL_SIZES);
	strings_add_once(report->addresses, address);
	report_line(report, "IDs: %04x:%04x, subsystem %04x:%04x, class %06x, revision %02x",
		    ids.vendor, ids.device, ids.subsystem_vendor, ids.subsystem_device, ids.class,
		    (uint8_t)sysfs_number("pci", address, "revision"));
	report_line(report, "driver: %s", *driver ? driver : "none");
	report_bars(report, device);
	report_line(report, "IOMMU group: %s", group ? basename(group) : "none");
	report_files(report, folder,
		     "iommu_group/type numa_node current_link_* max_link_* power_state msi_irqs/* "
		     "aer_rootport_total_*");
}

static struct pci_dev *find_device(struct pci_access *bus, const char *address)
{
	struct pci_dev *device = bus->devices;

	while (device && strcmp(device_address(device), address) != 0)
		device = device->next;
	return device;
}

static void report_port(struct report *report, struct pci_access *bus, const char *card_folder)
{
	g_autofree char *above = g_build_filename(card_folder, "..", NULL);
	g_autofree char *folder = realpath(above, NULL);
	struct pci_dev *port = folder ? find_device(bus, basename(folder)) : NULL;

	if (!port) {
		report_heading(report, "No port above %s", basename(card_folder));
		return;
	}
	report_heading(report, "Port %s, above %s", basename(folder), basename(card_folder));
	report_device(report, port, folder);
	report_config(report, port);
}

static void report_card(struct report *report, struct pci_dev *card, const char *folder)
{
	const char *address = basename(folder);
	bool forced = report->forced && (!strcasecmp(report->forced, address) ||
					 !strcasecmp(report->forced, strchr(address, ':') + 1));

	report->forced_found |= forced;
	report_heading(report, "Card %s", address);
	report_device(report, card, folder);
	/* Our driver shows the registers itself, and knows when the board must not be read. */
	if (!report_files(report, folder, ATTRIBUTES))
		report_version_registers(report, card, forced);
	else
		report_files(report, folder, "hwmon/hwmon*/temp1_input");
	report_config(report, card);
}

static void report_bus(struct pci_access *bus, void *context)
{
	/* For their order, which libpci does not keep. */
	g_auto(GStrv) folders = folder_paths(PCI_DEVICES, "*:*");
	struct report *report = context;

	for_each_string(folder, folders) {
		struct pci_dev *device = find_device(bus, basename(folder));

		if (device && (has_fpga_vendor(device) || has_opencl_class(basename(folder)))) {
			report_card(report, device, folder);
			report_port(report, bus, folder);
		}
	}
	if (!report->addresses->len)
		report_heading(report,
			       "No card of Altera or of a board's maker, or of class 12xx01");
}

void report_cards(struct report *report)
{
	struct error error;

	if (with_pci_bus(report_bus, report, &error))
		report_heading(report, "PCI devices: left out: %s", error_line(&error).text);
}
