// SPDX-License-Identifier: MIT
/* What a board file's type must be like, and how it stands to the table's rows. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "driver/uapi/map.h"
#include "tools/lib/board_file.h"
#include "tools/lib/output.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
/* The module's parameter has no way to hold them. */
#define RESERVED_SIGNS "\"\\|;"
#define ARRIA10_DEVICE 0x2494
#define STRATIX10_DEVICE 0x5170
#define MAX_MEMORY (1024 * GIB)

static bool is_name(const char *text)
{
	return isalnum((unsigned char)*text) && !text[strspn(text, NAME_LETTERS)];
}

static bool is_plain(const char *text)
{
	return !strcmp(line_format("%s", text).text, text);
}

static int check_texts(const struct board_type *type, struct error *error)
{
	const char *const texts[] = { type->description, type->vendor, type->library, type->fpga };

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		const char *text = texts[i];

		if (strpbrk(text, RESERVED_SIGNS) || !is_plain(text))
			return error_set(error, EINVAL, "leave that out",
					 "'%s' has a control character or one of %s", text,
					 RESERVED_SIGNS);
	}
	if (!is_name(type->package) || strchr(type->library, '/'))
		return error_set(
			error, EINVAL, "use letters, digits, '_' and '-'",
			"the package is missing, or it or the library is not a plain name");
	if (type->bsp && !is_plain(type->bsp))
		return error_set(error, EINVAL, "rename the folder",
				 "the BSP's path has a control character");
	return 0;
}

static int check_numbers(const struct board_type *type, struct error *error)
{
	uint32_t class = type->ids.class & ACLHOST_PCI_CLASS_MASK;

	if (!type->family || !type->ids.subsystem_vendor || !type->memory_size)
		return error_set(error, EINVAL, "a board file needs all three",
				 "the family, the subsystem or the memory is missing");
	if (type->ids.vendor != ACLHOST_PCI_VENDOR || type->ids.subsystem_vendor > UINT16_MAX ||
	    (class != ACLHOST_PCI_CLASS && class != ACLHOST_PCI_OLD_CLASS))
		return error_set(
			error, EINVAL,
			NEXT_STEP("aclhost drives only the vendor %04x with the class %06x or %06x",
				  ACLHOST_PCI_VENDOR, ACLHOST_PCI_CLASS, ACLHOST_PCI_OLD_CLASS),
			"no reference design has the PCI vendor %04x with the class %06x",
			type->ids.vendor, type->ids.class);
	if (type->memory_size % MIB || type->memory_size > MAX_MEMORY)
		return error_set(error, EINVAL,
				 NEXT_STEP("give whole MiB, up to %s, as in '8 GiB'",
					   size_format(MAX_MEMORY).text),
				 "a memory of %s is not possible",
				 size_format(type->memory_size).text);
	if ((type->version || type->version_like) &&
	    (!type->version || type->version == UINT32_MAX ||
	     type->version_like < ACL_VERSION_OLDEST || type->version_like > ACL_VERSION_NEWEST))
		return error_set(
			error, EINVAL,
			NEXT_STEP("give both version and version_like, the latter from %#x to %#x",
				  ACL_VERSION_OLDEST, ACL_VERSION_NEWEST),
			"the version %#x is not said to be like one that we know", type->version);
	return 0;
}

/* A vendor's header need not name the device ID, which the row then supplies. */
static const struct board_type *row_with_ids(const struct board_type *type)
{
	struct pci_ids ids = type->ids;

	if (ids.device == ACLHOST_ANY_ID)
		ids.device =
			type->family == ACLHOST_FAMILY_ARRIA10 ? ARRIA10_DEVICE : STRATIX10_DEVICE;
	return board_row_of_ids(&ids);
}

/* Other cards have the kits' IDs, so for a kit the package must agree too. */
static void choose_name(struct board_type *type, const struct board_type *row)
{
	if (row && (row->flags & ACLHOST_BOARD_OPT_IN || !strcmp(row->package, type->package))) {
		strcpy(type->name, row->name); /* NOLINT(clang-analyzer-security.*): of one size */
		return;
	}
	snprintf(type->name, sizeof(type->name), "%.15s", type->package);
	for (char *letter = type->name; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
}

/* Cards of one maker share a package, and a long package is cut. */
static bool name_is_anothers(const struct board_type *type, const struct board_type *row)
{
	const struct board_type *other = board_type_named(type->name);

	if (!other || (row && !strcmp(row->name, type->name)))
		return false;
	return !other->from_file || other->ids.subsystem_vendor != type->ids.subsystem_vendor ||
	       other->ids.subsystem_device != type->ids.subsystem_device;
}

static void inherit(struct board_type *type, const struct board_type *row)
{
	type->risk = row->risk;
	if (row->risk)
		type->flags |= ACLHOST_BOARD_OPT_IN;
	if (strcasecmp(type->name, row->name) != 0)
		return;
	memcpy(type->title, row->title, sizeof(type->title));
	memcpy(type->older_package, row->older_package, sizeof(type->older_package));
	if (!strcmp(type->older_package, type->package))
		memcpy(type->older_package, row->package, sizeof(type->older_package));
	type->variant_prefix = row->variant_prefix;
	type->flash = row->flash;
	type->flash_variants = row->flash_variants;
}

int board_file_complete(struct board_type *type, struct error *error)
{
	const struct board_type *row, *namesake;
	int ret;

	type->ids.vendor = type->ids.vendor ?: ACLHOST_PCI_VENDOR;
	type->ids.device = type->ids.device ?: ACLHOST_ANY_ID;
	type->ids.class = type->ids.class ?: ACLHOST_PCI_CLASS;
	ret = check_numbers(type, error) ?: check_texts(type, error);
	if (ret)
		return ret;
	row = row_with_ids(type);
	if (row && row->flags & ACLHOST_BOARD_REFUSED)
		return error_set(error, EOPNOTSUPP, "keep the vendor's driver for it",
				 "this is the %s, which aclhost does not drive, because %s",
				 row->title, row->risk);
	if (!*type->name) {
		choose_name(type, row);
		if (name_is_anothers(type, row))
			snprintf(type->name + strnlen(type->name, 10), sizeof("_0000"), "_%04x",
				 type->ids.subsystem_device & UINT16_MAX);
	}
	namesake = board_row_named(type->name);
	if (!is_name(type->name) || (namesake && namesake != row))
		return error_set(
			error, EINVAL, "rename the file",
			"'%s' is not a plain name, or is that of a built-in board with other IDs",
			type->name);

	type->from_file = true;
	if (!*type->description)
		snprintf(type->description, sizeof(type->description), "%s", type->package);
	if (!*type->fpga)
		snprintf(type->fpga, sizeof(type->fpga),
			 type->family == ACLHOST_FAMILY_ARRIA10 ? "*10A*" : "*1S*");
	snprintf(type->title, sizeof(type->title), "%s card", type->package);
	if (row)
		inherit(type, row);
	return 0;
}

static bool ids_overlap(uint32_t one, uint32_t other)
{
	return one == other || one == ACLHOST_ANY_ID || other == ACLHOST_ANY_ID;
}

int board_file_admit(const struct board_type *type, struct error *error)
{
	for_each_board_type(other)
		if (other->from_file && strcmp(other->name, type->name) != 0 &&
		    other->ids.subsystem_vendor == type->ids.subsystem_vendor &&
		    other->ids.subsystem_device == type->ids.subsystem_device &&
		    ids_overlap(other->ids.device, type->ids.device) &&
		    !((other->ids.class ^ type->ids.class) & ACLHOST_PCI_CLASS_MASK))
			return error_set(
				error, EEXIST,
				NEXT_STEP("keep one, or run 'aclhost adopt --remove %s'",
					  other->name),
				"%s has the same PCI IDs, so their cards cannot be told apart",
				board_file_path(other->name));
	if (!board_type_add(type))
		return error_set(error, E2BIG, "remove one from " BOARD_FOLDER,
				 "there may be only %d board files", ACLHOST_MAX_GIVEN_TYPES);
	return 0;
}
