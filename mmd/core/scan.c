// SPDX-License-Identifier: MIT
#include "mmd/core/scan.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <libudev.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "mmd/core/board_types.h"

const char *board_current_name(const char *name, char buffer[BOARD_NAME_SIZE])
{
	char path[sizeof("/sys/class/" DRIVER_NAME "/") + BOARD_NAME_SIZE];

	/* One board's older name is another's name today. */
	snprintf(path, sizeof(path), "/sys/class/" DRIVER_NAME "/%s", name);
	for (char *letter = path; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	for_each_board_type(type) {
		size_t prefix =
			(size_t)snprintf(buffer, BOARD_NAME_SIZE, "acl%s", type->older_package);

		if (*type->older_package && !strncasecmp(name, buffer, prefix) &&
		    access(path, F_OK) &&
		    snprintf(buffer, BOARD_NAME_SIZE, "acl%s%s", type->package, name + prefix) <
			    BOARD_NAME_SIZE)
			return buffer;
	}
	return name;
}

int board_id_compare(const void *left, const void *right)
{
	const struct board_id *a = left, *b = right;
	/* Only the domain varies in width. */
	int longer = (int)strlen(a->address) - (int)strlen(b->address);

	return longer ? longer : strcmp(a->address, b->address);
}

/* The path ends in ADDRESS/aclhost/NAME, which saves looking up two devices. */
static void id_from_syspath(struct board_id *id, const char *syspath)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s", syspath);
	snprintf(id->name, sizeof(id->name), "%s", basename(path));
	snprintf(id->address, sizeof(id->address), "%s", basename(dirname(dirname(path))));
}

static int collect(struct udev_enumerate *search, struct board_id **ids)
{
	struct udev_list_entry *entry;
	size_t count = 0;
	int ret;

	ret = udev_enumerate_add_match_subsystem(search, DRIVER_NAME);
	if (ret >= 0)
		ret = udev_enumerate_scan_devices(search);
	if (ret < 0)
		return ret;

	udev_list_entry_foreach(entry, udev_enumerate_get_list_entry(search))
		count++;
	*ids = calloc(count + 1, sizeof(**ids));
	if (!*ids)
		return -ENOMEM;

	count = 0;
	udev_list_entry_foreach(entry, udev_enumerate_get_list_entry(search))
		id_from_syspath(&(*ids)[count++], udev_list_entry_get_name(entry));
	qsort(*ids, count, sizeof(**ids), board_id_compare);
	return (int)count;
}

int scan_boards(struct board_id **ids, struct error *error)
{
	struct udev *udev = udev_new();
	struct udev_enumerate *search = udev_enumerate_new(udev);
	int ret;

	*ids = NULL;
	ret = search ? collect(search, ids) : -ENOMEM;
	udev_enumerate_unref(search);
	udev_unref(udev);
	if (ret < 0)
		error_format(error,
			     ret == -EMFILE ? "close files, or raise the limit with 'ulimit -n'"
					    : "check that /sys is readable",
			     "cannot look for boards: %s", strerror(-ret));
	return ret;
}

/* One readlink(), where libudev would walk the whole path for each board. */
bool scan_owns_device(const struct board_id *id, dev_t number)
{
	char link[64], target[PATH_MAX] = "", ending[sizeof(*id) + sizeof("//" DRIVER_NAME "/")];
	ssize_t length, wanted;

	snprintf(link, sizeof(link), "/sys/dev/char/%u:%u", major(number), minor(number));
	length = readlink(link, target, sizeof(target) - 1);
	wanted = snprintf(ending, sizeof(ending), "/%s/" DRIVER_NAME "/%s", id->address, id->name);
	return length >= wanted && !strcmp(target + length - wanted, ending);
}
