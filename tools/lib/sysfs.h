/* SPDX-License-Identifier: MIT */
/*
 * Reads sysfs, afresh on every call. A device is a subsystem and a name: "pci" and an address,
 * DRIVER_NAME and a board's name, or "module" and a module's name.
 */
#ifndef TOOLS_LIB_SYSFS_H
#define TOOLS_LIB_SYSFS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "mmd/core/board_types.h"

bool sysfs_exists(const char *subsystem, const char *name);

/*
 * Without its line end, and empty if it cannot be read. "driver" gives the bound driver's name.
 * The caller frees it.
 */
char *sysfs_read(const char *subsystem, const char *name, const char *attribute);
/* Decimal, or hexadecimal after 0x. -1 if it cannot be read. */
int64_t sysfs_number(const char *subsystem, const char *name, const char *attribute);

struct pci_ids sysfs_pci_ids(const char *address);

/* Visits a subsystem's devices until one fails: all, or those below the card at that PCI address.
 */
int sysfs_each(const char *subsystem, const char *address,
	       int (*visit)(const char *name, void *context, struct error *error), void *context,
	       struct error *error);

#endif
