// SPDX-License-Identifier: MIT
#include "tools/lib/pci.h"

#include <errno.h>
#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

/* Its other images have it as their vendor ID. */
#define VENDOR_BITTWARE 0x198a

/* libpci's error handler has no context, and must not return. Its default one exits. */
static jmp_buf escape;
static char complaint[256];

__attribute__((noreturn, format(printf, 1, 2))) static void on_error(char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(complaint, sizeof(complaint), format, args);
	va_end(args);
	longjmp(escape, 1);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libpci's */
static void on_warning(char *format, ...)
{
	(void)format;
}

static void scan(struct pci_access *bus)
{
	pci_init(bus);
	pci_scan_bus(bus);
	for (struct pci_dev *device = bus->devices; device; device = device->next)
		pci_fill_info(device, PCI_FILL_IDENT | PCI_FILL_CLASS);
}

int with_pci_bus(void (*visit)(struct pci_access *bus, void *context), void *context,
		 struct error *error)
{
	struct pci_access *const bus = pci_alloc();

	/* The other methods need root, and some write to I/O ports. */
	bus->method = PCI_ACCESS_SYS_BUS_PCI;
	bus->error = on_error;
	bus->warning = on_warning;
	if (setjmp(escape)) {
		pci_cleanup(bus);
		return error_set(error, EIO, NULL, "%s", complaint);
	}
	scan(bus);
	visit(bus, context);
	pci_cleanup(bus);
	return 0;
}

const char *device_address(const struct pci_dev *device)
{
	g_autofree char *address = g_strdup_printf("%04x:%02x:%02x.%u", device->domain, device->bus,
						   device->dev, device->func);

	return g_intern_string(address);
}

bool has_fpga_vendor(const struct pci_dev *device)
{
	return device->vendor_id == ACLHOST_PCI_VENDOR || device->vendor_id == VENDOR_BITTWARE;
}
