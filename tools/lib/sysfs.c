// SPDX-License-Identifier: MIT
#include "tools/lib/sysfs.h"

#include <errno.h>
#include <libudev.h>
#include <stdlib.h>
#include <string.h>

/* Kept until exit. libudev's calls all take NULL, and then fail. */
static struct udev *library(void)
{
	static struct udev *udev;

	return udev = udev ?: udev_new();
}

bool sysfs_exists(const char *subsystem, const char *name)
{
	struct udev_device *device =
		udev_device_new_from_subsystem_sysname(library(), subsystem, name);
	bool exists = device;

	udev_device_unref(device);
	return exists;
}

char *sysfs_read(const char *subsystem, const char *name, const char *attribute)
{
	struct udev_device *device =
		udev_device_new_from_subsystem_sysname(library(), subsystem, name);
	char *text = g_strdup(udev_device_get_sysattr_value(device, attribute) ?: "");

	udev_device_unref(device);
	return text;
}

int64_t sysfs_number(const char *subsystem, const char *name, const char *attribute)
{
	g_autofree char *text = sysfs_read(subsystem, name, attribute);
	char *end;
	int64_t number = strtoll(text, &end, 0);

	return end == text ? -1 : number;
}

int sysfs_each(const char *subsystem, const char *address,
	       int (*visit)(const char *name, void *context, struct error *error), void *context,
	       struct error *error)
{
	struct udev_enumerate *search = udev_enumerate_new(library());
	struct udev_device *card =
		address ? udev_device_new_from_subsystem_sysname(library(), "pci", address) : NULL;
	struct udev_list_entry *entry;
	int ret = 0;

	if ((address && (!card || udev_enumerate_add_match_parent(search, card) < 0)) ||
	    udev_enumerate_add_match_subsystem(search, subsystem) < 0 ||
	    udev_enumerate_scan_devices(search) < 0)
		ret = error_set(error, EIO, "check that /sys is readable", "cannot list %s devices",
				subsystem);
	else
		udev_list_entry_foreach(entry, udev_enumerate_get_list_entry(search))
			ret = ret
				      ?: visit(basename(udev_list_entry_get_name(entry)), context,
					       error);
	udev_device_unref(card);
	udev_enumerate_unref(search);
	return ret;
}

struct pci_ids sysfs_pci_ids(const char *address)
{
	struct udev *udev = udev_new();
	struct udev_device *pci = udev_device_new_from_subsystem_sysname(udev, "pci", address);
	struct pci_ids ids = pci_ids_read(pci);

	udev_device_unref(pci);
	udev_unref(udev);
	return ids;
}
