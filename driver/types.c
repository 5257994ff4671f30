// SPDX-License-Identifier: GPL-2.0-only
/* The boards that we know, and which of them a PCI device is. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/ctype.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "board.h"

#define MAX_MAPPINGS		8
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

static char *map[MAX_MAPPINGS];
static unsigned int map_count;
module_param_array(map, charp, &map_count, 0444);
MODULE_PARM_DESC(map, "Treat other IDs as a known board: VENDOR:DEVICE:SUBVENDOR:SUBDEVICE=TYPE");

#define FAMILY_ARRIA10		(&aclhost_arria10)
#define FAMILY_STRATIX10	(&aclhost_stratix10)

/* Vendor and device IDs are shared with other cards; the class and subsystem tell ours. */
#define BOARD_ID(device, subvendor, subdevice, class_code) {			\
	PCI_DEVICE_SUB(ACLHOST_PCI_VENDOR, device, subvendor, subdevice),	\
	.class = class_code, .class_mask = ACLHOST_PCI_CLASS_MASK }

#define ACLHOST_BOARD(type, design, device, subvendor, subdevice, gib, bits, ours, older,	\
		      library, text, ...) {							\
	.name = type,										\
	.package = ours,									\
	.older_package = older,									\
	.description = text,									\
	.id = BOARD_ID(device, subvendor, subdevice, ACLHOST_PCI_CLASS),			\
	.family = FAMILY_##design,								\
	.family_id = ACLHOST_FAMILY_##design,							\
	.memory_size = (u64)(gib) * SZ_1G,							\
	.flags = bits },

static const struct aclhost_type types[] = {
#include "uapi/boards.def"
};

#undef ACLHOST_BOARD
#define ACLHOST_BOARD(type, design, device, subvendor, subdevice, ...)	\
	BOARD_ID(device, subvendor, subdevice, ACLHOST_PCI_CLASS),

/* The cards for which the module is loaded. A board file comes with an alias of its own. */
static const struct pci_device_id known_ids[] __maybe_unused = {
#include "uapi/boards.def"
	{ }
};
MODULE_DEVICE_TABLE(pci, known_ids);

/* The cards that probe is asked about: any that the parameter "boards" may come to describe. */
const struct pci_device_id aclhost_candidates[] = {
	BOARD_ID(PCI_ANY_ID, PCI_ANY_ID, PCI_ANY_ID, ACLHOST_PCI_CLASS),
	BOARD_ID(PCI_ANY_ID, PCI_ANY_ID, PCI_ANY_ID, ACLHOST_PCI_OLD_CLASS),
	{ }
};

#undef ACLHOST_BOARD
#define ACLHOST_BOARD(type, ...) " " type

static const char type_names[] =
#include "uapi/boards.def"
;

static struct pci_device_id mapped_ids[MAX_MAPPINGS + 1];

struct given_types {
	char text[ACLHOST_GIVEN_TEXT_SIZE];
	size_t count;
	struct aclhost_type rows[ACLHOST_MAX_GIVEN_TYPES];
};

static DEFINE_MUTEX(types_lock);
static struct given_types given;
/* Who has each range of minor numbers. A range is never given back, as its boards may remain. */
static char packages[ACLHOST_MAX_PACKAGES][ACLHOST_PACKAGE_SIZE];

static bool take_text(char **row, char *text, size_t size)
{
	const char *field = strsep(row, "|"), *next;

	if (!*row || strscpy_pad(text, field, size) < 0)
		return false;
	for (next = field; *next; next++)
		if (iscntrl(*next) && isascii(*next))
			return false;
	return true;
}

static bool take_name(char **row, char *name, size_t size)
{
	return take_text(row, name, size) && *name && !name[strspn(name, NAME_LETTERS)];
}

static bool has_valid_numbers(const struct aclhost_type *type)
{
	u32 class = type->id.class & ACLHOST_PCI_CLASS_MASK;

	if (type->own_version && (type->own_version_level < ACL_VERSION_OLDEST ||
				  type->own_version_level > ACL_VERSION_NEWEST))
		return false;
	return type->family && type->memory_size && type->memory_size <= ACL_FIFO_TO_BOARD &&
	       type->id.subvendor <= U16_MAX && (type->own_version || !type->own_version_level) &&
	       (class == ACLHOST_PCI_CLASS || class == ACLHOST_PCI_OLD_CLASS) &&
	       !(type->flags & ~(ACLHOST_BOARD_SENSOR | ACLHOST_BOARD_OPT_IN |
				 ACLHOST_BOARD_PROGRAM_OPT_IN));
}

static int parse_type(char *row, struct aclhost_type *type)
{
	struct pci_device_id *id = &type->id;
	u32 family, mebibytes;
	char extra;

	memset(type, 0, sizeof(*type));
	if (!take_name(&row, type->name, sizeof(type->name)) ||
	    !take_name(&row, type->package, sizeof(type->package)) ||
	    !take_text(&row, type->description, sizeof(type->description)) ||
	    !take_text(&row, type->vendor, sizeof(type->vendor)) ||
	    sscanf(row, "%x:%x:%x:%x:%x:%x:%x:%x:%x%c", &family, &id->device, &id->subvendor,
		   &id->subdevice, &id->class, &mebibytes, &type->flags, &type->own_version,
		   &type->own_version_level, &extra) != 9)
		return -EINVAL;

	id->vendor = ACLHOST_PCI_VENDOR;
	id->class_mask = ACLHOST_PCI_CLASS_MASK;
	type->memory_size = (u64)mebibytes * SZ_1M;
	type->family_id = family;
	if (family == ACLHOST_FAMILY_ARRIA10)
		type->family = &aclhost_arria10;
	else if (family == ACLHOST_FAMILY_STRATIX10)
		type->family = &aclhost_stratix10;
	return has_valid_numbers(type) ? 0 : -EINVAL;
}

static int parse_given(char *text, struct given_types *next)
{
	char *row;

	while ((row = strsep(&text, ";"))) {
		if (!*row)
			continue;
		if (next->count == ARRAY_SIZE(next->rows) ||
		    parse_type(row, &next->rows[next->count++]))
			return -EINVAL;
	}
	return 0;
}

/* Replaces all rows, or none. A bound board keeps its type until it is bound anew. */
static int set_given(const char *value, const struct kernel_param *param)
{
	struct given_types *next = kzalloc(sizeof(*next), GFP_KERNEL);
	char *copy = kstrdup(value, GFP_KERNEL);
	int ret = -ENOMEM;

	if (next && copy) {
		char *text = strim(copy);

		ret = strscpy(next->text, text, sizeof(next->text)) < 0 ? -E2BIG :
									  parse_given(text, next);
	}
	if (!ret) {
		mutex_lock(&types_lock);
		memcpy(&given, next, sizeof(given));
		mutex_unlock(&types_lock);
	}
	kfree(copy);
	kfree(next);
	return ret;
}

static int get_given(char *buffer, const struct kernel_param *param)
{
	return sysfs_emit(buffer, "%s\n", given.text);
}

static const struct kernel_param_ops given_ops = { .set = set_given, .get = get_given };
module_param_cb(boards, &given_ops, NULL, 0644);
MODULE_PARM_DESC(boards, "More types of board; 'aclhost install' sets it from /etc/aclhost");

static int parse_mapping(const char *text, struct pci_device_id *id)
{
	char name[16];
	size_t row;

	if (sscanf(text, "%4x:%4x:%4x:%4x=%15s", &id->vendor, &id->device, &id->subvendor,
		   &id->subdevice, name) != 5 || !id->vendor)
		return -EINVAL;

	for (row = 0; row < ARRAY_SIZE(types); row++) {
		if (!strcasecmp(name, types[row].name)) {
			id->driver_data = row;
			return 0;
		}
	}
	return -EINVAL;
}

int aclhost_types_init(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(types); i++)
		strscpy(packages[i], types[i].package, sizeof(packages[i]));
	for (i = 0; i < map_count; i++) {
		if (parse_mapping(map[i], &mapped_ids[i])) {
			pr_err("map=%*pE is not like map=1172:2494:1172:a151=a10 (types:%s)\n",
			       (int)strlen(map[i]), map[i], type_names);
			return -EINVAL;
		}
	}
	return 0;
}

int aclhost_types_add_ids(struct pci_driver *driver)
{
	const struct pci_device_id *id;
	int ret = 0;

	for (id = mapped_ids; id->vendor && !ret; id++)
		ret = pci_add_dynid(driver, id->vendor, id->device, id->subvendor, id->subdevice,
				    0, 0, id->driver_data);
	return ret;
}

static const struct aclhost_type *best_match(const struct aclhost_type *rows, size_t count,
					     struct pci_dev *pdev)
{
	const struct aclhost_type *row, *best = NULL;

	for (row = rows; row < rows + count; row++) {
		const struct pci_device_id ids[] = { row->id, { } };

		if (pci_match_id(ids, pdev) && (!best || best->id.subdevice == PCI_ANY_ID))
			best = row;
	}
	return best;
}

/* A given row with the name of a row of the table describes the same board, and replaces it. */
static bool is_given(const char *name)
{
	size_t row;

	for (row = 0; row < given.count; row++)
		if (!strcmp(name, given.rows[row].name))
			return true;
	return false;
}

static const char *older_package_of(const char *name)
{
	size_t row;

	for (row = 0; row < ARRAY_SIZE(types); row++)
		if (!strcmp(name, types[row].name))
			return types[row].older_package;
	return "";
}

/* The ID that probe is given won't do: new_id and driver_override make one up for any card. */
bool aclhost_type_of(struct pci_dev *pdev, struct aclhost_type *type)
{
	const struct pci_device_id *mapped = pci_match_id(mapped_ids, pdev);
	const struct aclhost_type *row;

	mutex_lock(&types_lock);
	row = best_match(types, ARRAY_SIZE(types), pdev);
	if (row && is_given(row->name))
		row = NULL;
	if (mapped)
		row = &types[mapped->driver_data];
	else if (!row || !(row->flags & ACLHOST_BOARD_REFUSED))
		row = best_match(given.rows, given.count, pdev) ?: row;
	if (row) {
		memcpy(type, row, sizeof(*type));
		type->older_package = older_package_of(type->name);
	}
	mutex_unlock(&types_lock);
	return row;
}

static u64 pci_address(const struct pci_dev *pdev)
{
	return (u64)pci_domain_nr(pdev->bus) << 16 | PCI_DEVID(pdev->bus->number, pdev->devfn);
}

/* How many cards have this package: in all, or at lower addresses than @before. */
unsigned int aclhost_count_package(const char *package, const struct pci_dev *before)
{
	struct pci_dev *other = NULL;
	struct aclhost_type type;
	unsigned int count = 0;

	for_each_pci_dev(other)
		if (aclhost_type_of(other, &type) && !strcmp(type.package, package) &&
		    (!before || pci_address(other) < pci_address(before)))
			count++;
	return count;
}

int aclhost_first_minor(const char *package)
{
	int i;

	mutex_lock(&types_lock);
	for (i = 0; i < ACLHOST_MAX_PACKAGES; i++) {
		if (!*packages[i])
			strscpy(packages[i], package, sizeof(packages[i]));
		if (!strcmp(packages[i], package))
			break;
	}
	mutex_unlock(&types_lock);
	return i < ACLHOST_MAX_PACKAGES ? i * ACLHOST_BOARDS_PER_PACKAGE : -ENOSPC;
}
