/* SPDX-License-Identifier: (GPL-2.0-only WITH Linux-syscall-note) OR MIT */
/* The words that boards.def uses, and what all boards have in common. */
#ifndef _UAPI_ACLHOST_BOARDS_H
#define _UAPI_ACLHOST_BOARDS_H

/* Which of Intel's two reference designs a board is built on. */
enum aclhost_family_id {
	ACLHOST_FAMILY_ARRIA10 = 1,
	ACLHOST_FAMILY_STRATIX10 = 2,
};

#define ACLHOST_PCI_VENDOR	0x1172
#define ACLHOST_PCI_CLASS	0x120001
#define ACLHOST_PCI_OLD_CLASS	0xea0001 /* in some designs of release 16.1 */
#define ACLHOST_PCI_CLASS_MASK	0xff00ff
#define ACLHOST_ANY_ID		(~0U)

/* The die's highest operating temperature, and its absolute maximum: see docs/dev/hardware.md. */
#define ACLHOST_MAX_CELSIUS		100
#define ACLHOST_CRITICAL_CELSIUS	125

#define ACLHOST_BOARD_SENSOR	0x01U /* it has the reference design's temperature sensor */
#define ACLHOST_BOARD_OPT_IN	0x02U /* its register map is inferred */
#define ACLHOST_BOARD_REFUSED	0x04U /* it looks like another row's, but must not be driven */
#define ACLHOST_BOARD_PROGRAM_OPT_IN 0x08U /* only partial reconfiguration needs the opt-in */

/*
 * The module's parameter "boards" has rows beyond the table's, each ended by ';'. A row is
 *   type|package|description|vendor|NUMBERS
 * NUMBERS are in hex, with ':' between: family, device ID, subsystem vendor, subsystem device,
 * class, MiB of memory, flags, the vendor's own VERSION word or 0, and the one that it is like.
 */
#define ACLHOST_MAX_GIVEN_TYPES	12
#define ACLHOST_GIVEN_TEXT_SIZE	4000
#define ACLHOST_PACKAGE_SIZE	26 /* leaves room in a device file's name for "acl" and a number */

#endif
