// SPDX-License-Identifier: GPL-2.0-only
/* The boards that we know, and which of them a PCI device is. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>

#include "board.h"

#define VENDOR_ALTERA		0x1172
#define VENDOR_NALLATECH	0x198a
#define CLASS_OPENCL		0x120001
#define CLASS_OPENCL_MASK	0xff00ff
#define MAX_MAPPINGS		8

static bool enable_520n;
module_param(enable_520n, bool, 0644);
MODULE_PARM_DESC(enable_520n,
		 "Drive the BittWare 520N, whose register map and core voltage control are unverified");

static char *map[MAX_MAPPINGS];
static unsigned int map_count;
module_param_array(map, charp, &map_count, 0444);
MODULE_PARM_DESC(map, "Treat other IDs as a known board: VENDOR:DEVICE:SUBVENDOR:SUBDEVICE=a10|s10|520n");

enum { TYPE_A10, TYPE_S10, TYPE_520N };

/* A row's position is part of its boards' minor numbers: add rows at the end. */
static const struct aclhost_type types[] = {
	[TYPE_A10] = {
		.name = "a10",
		.node = "acla10_ref",
		.description = "Arria 10 Reference Platform",
		.family = &aclhost_arria10,
		.memory_size = 2ULL * SZ_1G,
		.max_descriptor_size = SZ_64K,
		.has_temperature = true,
	},
	[TYPE_S10] = {
		.name = "s10",
		.node = "acls10_ref",
		.description = "Stratix 10 Reference Platform",
		.family = &aclhost_stratix10,
		.memory_size = 2ULL * SZ_1G,
		.max_descriptor_size = SZ_64K,
		.has_temperature = true,
	},
	[TYPE_520N] = {
		.name = "520n",
		.node = "aclbitt_s10_pcie",
		.description = "BittWare Stratix 10 OpenCL platform",
		.family = &aclhost_stratix10,
		.memory_size = 32ULL * SZ_1G,
		.max_descriptor_size = SZ_64K,
		.opt_in = &enable_520n,
	},
};

/* Vendor and device IDs are shared with other cards; the class and subsystem tell ours. */
#define BOARD_ID(device, subvendor, subdevice, type) {			\
	PCI_DEVICE_SUB(VENDOR_ALTERA, device, subvendor, subdevice),	\
	.class = CLASS_OPENCL, .class_mask = CLASS_OPENCL_MASK, .driver_data = type }

const struct pci_device_id aclhost_ids[] = {
	BOARD_ID(PCI_ANY_ID, VENDOR_ALTERA, 0xa151, TYPE_A10),
	BOARD_ID(PCI_ANY_ID, VENDOR_ALTERA, 0x5170, TYPE_S10),
	BOARD_ID(0x5170, VENDOR_NALLATECH, PCI_ANY_ID, TYPE_520N),
	{ }
};
MODULE_DEVICE_TABLE(pci, aclhost_ids);

static struct pci_device_id mapped_ids[MAX_MAPPINGS + 1];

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

	for (i = 0; i < map_count; i++) {
		if (parse_mapping(map[i], &mapped_ids[i])) {
			pr_err("map=%*pE is not like map=1172:2494:1172:a151=a10 (types: a10, s10, 520n)\n",
			       (int)strlen(map[i]), map[i]);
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

/* The ID that probe is given won't do: new_id and driver_override make one up for any card. */
const struct aclhost_type *aclhost_type_of(struct pci_dev *pdev)
{
	const struct pci_device_id *id = pci_match_id(mapped_ids, pdev);

	if (!id)
		id = pci_match_id(aclhost_ids, pdev);
	return id ? &types[id->driver_data] : NULL;
}

unsigned int aclhost_minor_count(void)
{
	return ARRAY_SIZE(types) * ACLHOST_BOARDS_PER_TYPE;
}

static u64 pci_address(const struct pci_dev *pdev)
{
	return (u64)pci_domain_nr(pdev->bus) << 16 | PCI_DEVID(pdev->bus->number, pdev->devfn);
}

/* Boards of a type are numbered by address, whatever the order in which they are bound. */
unsigned int aclhost_preferred_minor(struct pci_dev *pdev, const struct aclhost_type *type)
{
	struct pci_dev *other = NULL;
	unsigned int rank = 0;

	for_each_pci_dev(other)
		if (aclhost_type_of(other) == type && pci_address(other) < pci_address(pdev))
			rank++;

	return (type - types) * ACLHOST_BOARDS_PER_TYPE +
	       min_t(unsigned int, rank, ACLHOST_BOARDS_PER_TYPE - 1);
}
