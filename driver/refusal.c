// SPDX-License-Identifier: GPL-2.0-only
/* Why probe failed. A refused card has no device of ours to ask, and few may read the log. */
#include "board.h"

static DEFINE_MUTEX(refusals_lock);
static struct refusal {
	char address[20];	/* empty if the place is free */
	const char *reason;
	u32 detail;
} refusals[64];

static struct refusal *find(const char *address)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(refusals); i++)
		if (!strcmp(refusals[i].address, address))
			return &refusals[i];
	return NULL;
}

/* Only the first reason since aclhost_forget_refusal() counts. Returns @error. */
int aclhost_refuse(struct pci_dev *pdev, int error, const char *reason, u32 detail)
{
	struct refusal *place;

	mutex_lock(&refusals_lock);
	place = find(pci_name(pdev)) ? NULL : find("");
	if (place) {
		*place = (struct refusal){ .reason = reason, .detail = detail };
		strscpy(place->address, pci_name(pdev), sizeof(place->address));
	}
	mutex_unlock(&refusals_lock);
	return error;
}

void aclhost_forget_refusal(struct pci_dev *pdev)
{
	struct refusal *place;

	mutex_lock(&refusals_lock);
	place = find(pci_name(pdev));
	if (place)
		*place->address = '\0';
	mutex_unlock(&refusals_lock);
}

static ssize_t refused_show(struct device_driver *driver, char *buf)
{
	size_t i, size = 0;

	mutex_lock(&refusals_lock);
	for (i = 0; i < ARRAY_SIZE(refusals); i++)
		if (*refusals[i].address)
			size += scnprintf(buf + size, PAGE_SIZE - size, "%s %s %#x\n",
					  refusals[i].address, refusals[i].reason,
					  refusals[i].detail);
	mutex_unlock(&refusals_lock);
	return size;
}
static DRIVER_ATTR_RO(refused);

static struct attribute *driver_attrs[] = {
	&driver_attr_refused.attr,
	NULL
};

static const struct attribute_group driver_group = {
	.attrs = driver_attrs,
};

const struct attribute_group *aclhost_driver_groups[] = {
	&driver_group,
	NULL
};
