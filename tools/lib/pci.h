/* SPDX-License-Identifier: MIT */
/* The PCI bus through libpci, for the commands that look at cards which are not ours too. */
#ifndef TOOLS_PCI_H
#define TOOLS_PCI_H

#include <pci/pci.h>

#include "mmd/core/board_types.h"

/* Calls visit with every device listed, and its IDs and class filled in. A failure cuts it short.
 */
int with_pci_bus(void (*visit)(struct pci_access *bus, void *context), void *context,
		 struct error *error);

/* It lasts until exit. */
const char *device_address(const struct pci_dev *device);

/* Whether its vendor is Altera, or the maker of a board that we know. */
bool has_fpga_vendor(const struct pci_dev *device);

#endif
