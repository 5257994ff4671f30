// SPDX-License-Identifier: GPL-2.0-only
/*
 * Who may use JTAG. A base image can reach all of the host's memory, so that is a
 * grant of its own: a device file that does nothing. Whoever can open it for
 * writing shows the descriptor with each call that needs the grant.
 */
#include <linux/file.h>
#include <linux/miscdevice.h>
#include <linux/module.h>

#include "board.h"

static bool jtag_root_only;
module_param(jtag_root_only, bool, 0644);
MODULE_PARM_DESC(jtag_root_only, "Only root may replace a board's base image over JTAG");

static const struct file_operations grant_fops = {
	.owner = THIS_MODULE,
};

static struct miscdevice grant_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = ACLHOST_GRANT_NAME,
	.nodename = ACLHOST_GRANT_NODE,
	.mode = 0600,
	.fops = &grant_fops,
};

u32 aclhost_jtag_caps(void)
{
	return (ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN) ? ACLHOST_CAP_JTAG : 0) |
	       (READ_ONCE(jtag_root_only) ? 0 : ACLHOST_CAP_JTAG_GRANT);
}

/* @fd counts only if @flags has ACLHOST_JTAG_GRANT. */
bool aclhost_may_use_jtag(u32 flags, int fd)
{
	u32 caps = aclhost_jtag_caps();
	struct file *file;
	bool granted;

	if (caps & ACLHOST_CAP_JTAG)
		return true;
	if (!(caps & ACLHOST_CAP_JTAG_GRANT) || !(flags & ACLHOST_JTAG_GRANT))
		return false;

	file = fget(fd);
	if (!file)
		return false;
	granted = file->f_op == &grant_fops && (file->f_mode & FMODE_WRITE);
	fput(file);
	return granted;
}

int aclhost_grant_init(const struct attribute_group **groups)
{
	grant_device.groups = groups;
	return misc_register(&grant_device);
}

void aclhost_grant_exit(void)
{
	misc_deregister(&grant_device);
}
