// SPDX-License-Identifier: GPL-2.0-only
/* The attributes of the boards and of the JTAG grant; the manual describes them. */
#include <linux/string.h>
#include <linux/sysfs.h>

#include "board.h"

static const char *const dma_modes[] = { [false] = "safe", [true] = "fast" };

static ssize_t dma_mode_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", dma_modes[aclhost_fast_dma(to_aclhost_board(dev))]);
}

static ssize_t dma_mode_store(struct device *dev, struct device_attribute *attr, const char *buf,
			      size_t count)
{
	struct aclhost_board *board = to_aclhost_board(dev);
	int mode = sysfs_match_string(dma_modes, buf);

	if (mode < 0)
		return mode;
	if (mode && !READ_ONCE(board->flags_each))
		return -EOPNOTSUPP;
	if (aclhost_lock_killable(board))
		return -EINTR;

	WRITE_ONCE(board->wants_fast_dma, mode);
	WRITE_ONCE(board->tries_fast_dma, false);
	aclhost_unlock(board);
	return count;
}
static DEVICE_ATTR_RW(dma_mode);

static ssize_t dma_flags_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, READ_ONCE(to_aclhost_board(dev)->flags_each) ? "each\n" : "last\n");
}
static DEVICE_ATTR_RO(dma_flags);

static ssize_t checked_reads_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%d\n", READ_ONCE(to_aclhost_board(dev)->checked_reads));
}

static ssize_t checked_reads_store(struct device *dev, struct device_attribute *attr,
				   const char *buf, size_t count)
{
	bool on;

	if (kstrtobool(buf, &on))
		return -EINVAL;
	WRITE_ONCE(to_aclhost_board(dev)->checked_reads, on);
	return count;
}
static DEVICE_ATTR_RW(checked_reads);

static ssize_t fault_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct aclhost_board *board = to_aclhost_board(dev);

	aclhost_refresh(board);
	return sysfs_emit(buf, "%s\n", aclhost_fault_name(READ_ONCE(board->fault)));
}
static DEVICE_ATTR_RO(fault);

static ssize_t examined_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct aclhost_board *board = to_aclhost_board(dev);

	aclhost_refresh(board);
	return sysfs_emit(buf, "%d\n", !READ_ONCE(board->needs_recheck));
}
static DEVICE_ATTR_RO(examined);

static ssize_t jtag_guard_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct aclhost_holder owner;

	aclhost_get_guard_owner(to_aclhost_board(dev), &owner);
	if (!owner.held)
		return sysfs_emit(buf, "none\n");
	return sysfs_emit(buf, "%d %u %*pEhp\n", owner.pid, owner.uid, (int)strlen(owner.command),
			  owner.command);
}

static ssize_t jtag_guard_store(struct device *dev, struct device_attribute *attr, const char *buf,
				size_t count)
{
	if (!sysfs_streq(buf, "none"))
		return -EINVAL;
	aclhost_end_guard(to_aclhost_board(dev));
	return count;
}
static DEVICE_ATTR_RW(jtag_guard);

static ssize_t quartus_version_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct aclhost_board *board = to_aclhost_board(dev);
	char text[ACL_QUARTUS_VERSION_SIZE];

	spin_lock_irq(&board->state_lock);
	memcpy(text, board->identity.quartus_version, sizeof(text));
	spin_unlock_irq(&board->state_lock);
	return sysfs_emit(buf, "%*pEhp\n", (int)strnlen(text, sizeof(text)), text);
}
static DEVICE_ATTR_RO(quartus_version);

/* Whether binding the board anew would make it another type, or change its type's facts. */
static ssize_t outdated_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct aclhost_board *board = to_aclhost_board(dev);
	struct aclhost_type now;

	return sysfs_emit(buf, "%d\n", !aclhost_type_of(board->pdev, &now) ||
					       memcmp(&now, &board->type, sizeof(now)));
}
static DEVICE_ATTR_RO(outdated);

/* For udev to link: the board's name in older BSPs, unless another card has such names today. */
static ssize_t older_name_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const char *older = to_aclhost_board(dev)->type.older_package;

	if (!*older || aclhost_count_package(older, NULL))
		return sysfs_emit(buf, "\n");
	return sysfs_emit(buf, "acl%s%u\n", older, MINOR(dev->devt) % ACLHOST_BOARDS_PER_PACKAGE);
}
static DEVICE_ATTR_RO(older_name);

static u32 cable_id_of(const struct aclhost_board *board)
{
	if (READ_ONCE(board->identity.level) < ACL_VERSION_CABLE_ID)
		return 0;
	return READ_ONCE(board->cable_id);
}

#define NUMBER(name, format, expression)						\
static ssize_t name##_show(struct device *dev, struct device_attribute *attr, char *buf)	\
{											\
	struct aclhost_board *board = to_aclhost_board(dev);				\
											\
	return sysfs_emit(buf, format "\n", (unsigned long long)(expression));		\
}											\
static DEVICE_ATTR_RO(name)

NUMBER(base_id, "0x%08llx", READ_ONCE(board->identity.base_id));
NUMBER(cable_id, "0x%08llx", cable_id_of(board));
NUMBER(host_channels, "%llu", READ_ONCE(board->identity.has_channels));
NUMBER(version, "0x%08llx", READ_ONCE(board->identity.version));

static struct attribute *board_attrs[] = {
	&dev_attr_base_id.attr,
	&dev_attr_cable_id.attr,
	&dev_attr_checked_reads.attr,
	&dev_attr_dma_flags.attr,
	&dev_attr_dma_mode.attr,
	&dev_attr_examined.attr,
	&dev_attr_fault.attr,
	&dev_attr_host_channels.attr,
	&dev_attr_jtag_guard.attr,
	&dev_attr_older_name.attr,
	&dev_attr_outdated.attr,
	&dev_attr_quartus_version.attr,
	&dev_attr_version.attr,
	NULL
};

#define STATISTIC(name, expression) NUMBER(name, "%llu", expression)

STATISTIC(bytes_read, READ_ONCE(board->lanes[false].bytes_moved));
STATISTIC(bytes_written, READ_ONCE(board->lanes[true].bytes_moved));
STATISTIC(claims, READ_ONCE(board->claims));
STATISTIC(faults, READ_ONCE(board->faults));
STATISTIC(interrupts, READ_ONCE(board->interrupts));
STATISTIC(kernel_interrupts, READ_ONCE(board->kernel_interrupts));
STATISTIC(lost_interrupts, atomic_long_read(&board->lost_interrupts));
STATISTIC(pinned_bytes,
	  READ_ONCE(board->lanes[false].pinned) + READ_ONCE(board->lanes[true].pinned));
STATISTIC(reconfigurations, READ_ONCE(board->reconfigurations));
STATISTIC(repeated_reads, READ_ONCE(board->lanes[false].repeated_reads));

static struct attribute *statistics_attrs[] = {
	&dev_attr_bytes_read.attr,
	&dev_attr_bytes_written.attr,
	&dev_attr_claims.attr,
	&dev_attr_faults.attr,
	&dev_attr_interrupts.attr,
	&dev_attr_kernel_interrupts.attr,
	&dev_attr_lost_interrupts.attr,
	&dev_attr_pinned_bytes.attr,
	&dev_attr_reconfigurations.attr,
	&dev_attr_repeated_reads.attr,
	NULL
};

static const struct attribute_group board_group = {
	.attrs = board_attrs,
};

static const struct attribute_group statistics_group = {
	.name = "statistics",
	.attrs = statistics_attrs,
};

const struct attribute_group *aclhost_groups[] = {
	&board_group,
	&statistics_group,
	NULL
};

static ssize_t guarded_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return aclhost_list_guards(buf);
}
static DEVICE_ATTR_RO(guarded);

static struct attribute *grant_attrs[] = {
	&dev_attr_guarded.attr,
	NULL
};

static const struct attribute_group grant_group = {
	.attrs = grant_attrs,
};

const struct attribute_group *aclhost_grant_groups[] = {
	&grant_group,
	NULL
};
