// SPDX-License-Identifier: MIT
#include "mmd/core/board_types.h"

#include <libudev.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BASE_CLASS(class) ((class) >> 16)

/* NOLINTBEGIN(bugprone-macro-parentheses): arrays take only bare strings */
#define ACLHOST_BOARD(type, design, device, subvendor, subdevice, gib, bits, ours, older, mmd, \
		      text, ...)                                                               \
	{ .name = type,                                                                        \
	  .family = ACLHOST_FAMILY_##design,                                                   \
	  .ids = { ACLHOST_PCI_VENDOR, device, subvendor, subdevice, ACLHOST_PCI_CLASS },      \
	  .memory_size = (uint64_t)(gib) << 30,                                                \
	  .flags = (bits),                                                                     \
	  .package = ours,                                                                     \
	  .older_package = older,                                                              \
	  .library = mmd,                                                                      \
	  .description = text,                                                                 \
	  __VA_ARGS__ },
/* NOLINTEND(bugprone-macro-parentheses) */

static const struct board_type rows[] = {
#include "driver/uapi/boards.def"
};

_Static_assert(ARRAY_SIZE(rows) + ACLHOST_MAX_GIVEN_TYPES <= MAX_BOARD_TYPES,
	       "a set of types must fit a word");

static const struct board_type *types = rows;
static size_t type_count = ARRAY_SIZE(rows);

void board_types_reset(void)
{
	types = rows;
	type_count = ARRAY_SIZE(rows);
}

bool board_type_add(const struct board_type *type)
{
	static struct board_type all[MAX_BOARD_TYPES];
	size_t place = type_count, added = 0;

	for (size_t i = 0; i < type_count; i++) {
		if (!strcasecmp(types[i].name, type->name))
			place = i;
		else
			added += types[i].from_file;
	}
	if (added == ACLHOST_MAX_GIVEN_TYPES)
		return false;
	if (types == rows)
		types = memcpy(all, rows, sizeof(rows));
	all[place] = *type;
	type_count += place == type_count;
	return true;
}

const struct board_type *board_type_next(const struct board_type *type)
{
	type = type ? type + 1 : types;
	return type < types + type_count ? type : NULL;
}

uint32_t board_type_bit(const struct board_type *type)
{
	return type ? 1U << (type - types) : 0;
}

const struct board_type *board_row_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (!strcasecmp(name, rows[i].name))
			return &rows[i];
	return NULL;
}

const struct board_type *board_type_named(const char *name)
{
	for_each_board_type(type)
		if (!strcasecmp(name, type->name))
			return type;
	return NULL;
}

static bool id_matches(uint32_t wanted, uint32_t id)
{
	return wanted == ACLHOST_ANY_ID || wanted == id;
}

/* As the driver chooses. */
static int rank(const struct board_type *type, const struct pci_ids *ids)
{
	if (ids->vendor != type->ids.vendor || !id_matches(type->ids.device, ids->device) ||
	    ids->subsystem_vendor != type->ids.subsystem_vendor ||
	    !id_matches(type->ids.subsystem_device, ids->subsystem_device) ||
	    (ids->class ^ type->ids.class) & ACLHOST_PCI_CLASS_MASK)
		return 0;
	if (type->flags & ACLHOST_BOARD_REFUSED)
		return INT_MAX;
	return 1 + (type->ids.subsystem_device != ACLHOST_ANY_ID) + 2 * type->from_file;
}

static const struct board_type *best_match(const struct board_type *list, size_t count,
					   const struct pci_ids *ids)
{
	const struct board_type *best = NULL;

	for (const struct board_type *type = list; type < list + count; type++)
		if (rank(type, ids) > (best ? rank(best, ids) : 0))
			best = type;
	return best;
}

const struct board_type *board_type_of_ids(const struct pci_ids *ids)
{
	return best_match(types, type_count, ids);
}

const struct board_type *board_row_of_ids(const struct pci_ids *ids)
{
	return best_match(rows, ARRAY_SIZE(rows), ids);
}

struct line board_type_names(void)
{
	struct line names = { "" };

	for_each_board_type(type)
		if (!(type->flags & ACLHOST_BOARD_REFUSED))
			names = line_format("%s%s%s", names.text, *names.text ? ", " : "",
					    type->name);
	return names;
}

bool pci_ids_are_accelerator(const struct pci_ids *ids)
{
	return ids->vendor == ACLHOST_PCI_VENDOR &&
	       (BASE_CLASS(ids->class) == BASE_CLASS(ACLHOST_PCI_CLASS) ||
		BASE_CLASS(ids->class) == BASE_CLASS(ACLHOST_PCI_OLD_CLASS));
}

static uint32_t read_id(struct udev_device *pci, const char *name)
{
	return (uint32_t)strtoul(udev_device_get_sysattr_value(pci, name) ?: "", NULL, 16);
}

struct pci_ids pci_ids_read(struct udev_device *pci)
{
	return (struct pci_ids){ read_id(pci, "vendor"), read_id(pci, "device"),
				 read_id(pci, "subsystem_vendor"), read_id(pci, "subsystem_device"),
				 read_id(pci, "class") };
}

const char *board_vendor(const struct aclhost_info *info)
{
	const struct board_type *type = board_type_named(info->type);

	if (*info->vendor)
		return info->vendor;
	return type && *type->vendor ? type->vendor : REFERENCE_VENDOR;
}

const char *family_title(enum aclhost_family_id family)
{
	return family == ACLHOST_FAMILY_ARRIA10 ? "an Arria 10" : "a Stratix 10";
}
