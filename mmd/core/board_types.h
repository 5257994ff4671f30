/* SPDX-License-Identifier: MIT */
/* The types of board that we know: the rows of driver/uapi/boards.def, and any that are added. */
#ifndef MMD_CORE_BOARD_TYPES_H
#define MMD_CORE_BOARD_TYPES_H

#include <stdbool.h>
#include <stdint.h>

#include "driver/uapi/aclhost.h"
#include "driver/uapi/boards.h"
#include "mmd/core/error.h"

/* A set of types fits a word, with board_type_bit() for each. */
#define MAX_BOARD_TYPES 32
#define REFERENCE_VENDOR "Intel(R) Corporation"

struct pci_ids {
	uint32_t vendor, device, subsystem_vendor, subsystem_device, class;
};

/* How a flash image is made from a SOF. */
enum flash_layout {
	FLASH_UNKNOWN,
	FLASH_ARRIA10_KIT,
	FLASH_STRATIX10_KIT,
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of the table */
struct board_type {
	char name[16];
	enum aclhost_family_id family;
	struct pci_ids ids; /* the device and the subsystem device may be ACLHOST_ANY_ID */
	uint64_t memory_size;
	unsigned int flags;
	char package[ACLHOST_PACKAGE_SIZE], older_package[ACLHOST_PACKAGE_SIZE];
	char library[64];     /* empty if it is not known */
	char description[64]; /* as the vendor's library gives it */

	char title[64]; /* for messages */
	char fpga[64];	/* a pattern for jtagconfig's name of it */
	/* The rest may be left out. */
	char vendor[64];	    /* as its library gives it, if that is not Intel */
	const char *variant_prefix; /* of all its variants' names, and of no other board's */
	const char *risk;	    /* of partial reconfiguration; or why it is refused */
	enum flash_layout flash;
	const char *flash_variants; /* that have this layout, as a pattern for FNM_EXTMATCH */

	/* Only the tool has such types. */
	bool from_file;
	bool is_checked;		/* its BSP's header agrees with the driver */
	uint32_t version, version_like; /* the vendor's own VERSION word, and ours for the same */
	const char *bsp;
};

/* It replaces a type of the same name. False if there is no room. */
bool board_type_add(const struct board_type *type);
/* Leaves only the table's. */
void board_types_reset(void);
/* The table's own row for these IDs or this name, whatever was added; or NULL. */
const struct board_type *board_row_of_ids(const struct pci_ids *ids);
const struct board_type *board_row_named(const char *name);

/* NULL after the last. */
const struct board_type *board_type_next(const struct board_type *type);
/* NOLINTBEGIN(bugprone-macro-parentheses): name is declared here */
#define for_each_board_type(name) \
	for (const struct board_type *name = NULL; (name = board_type_next(name));)
/* NOLINTEND(bugprone-macro-parentheses) */

/* 0 for NULL. */
uint32_t board_type_bit(const struct board_type *type);

/* Each is NULL if there is none. For a bound board go by info.type, which heeds the map parameter.
 */
const struct board_type *board_type_named(const char *name);
const struct board_type *board_type_of_ids(const struct pci_ids *ids);

/* "a10, s10, 520n", without the refused */
struct line board_type_names(void);

/* Whether the IDs are those of an accelerator on one of Altera's FPGAs, known to us or not. */
bool pci_ids_are_accelerator(const struct pci_ids *ids);

struct udev_device;
struct pci_ids pci_ids_read(struct udev_device *pci);

const char *board_vendor(const struct aclhost_info *info);
/* "an Arria 10" */
const char *family_title(enum aclhost_family_id family);

#endif
