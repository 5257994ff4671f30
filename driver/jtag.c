// SPDX-License-Identifier: GPL-2.0-only
/*
 * Full reconfiguration over JTAG takes the PCIe link down and resets all of
 * the board. A guard keeps the host from minding, and puts things back.
 *
 * The guard is a file of its own, which the programmer inherits. So it lasts
 * exactly as long as somebody may be programming, whoever is killed, and it
 * outlives the board on hosts that remove a device when its link drops. The
 * board that is then probed at the same address takes the old one's place.
 */
#include <linux/anon_inodes.h>
#include <linux/file.h>
#include <linux/kref.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "board.h"

struct guard {
	struct kref references;		/* its file's, and root's while it ends the guard */
	struct aclhost_process owner;
	char name[32];			/* the board's, when the guard began */
	struct aclhost_port_state saved;

	struct list_head link;		/* these three are under guards_lock */
	struct aclhost_board *board;
	bool board_was_replaced;

	struct mutex lock;		/* held while the guard ends */
	bool active;
};

static LIST_HEAD(guards);
static DEFINE_MUTEX(guards_lock);

/* Needs guards_lock. It goes by the address, since a rescan makes a new pci_dev. */
static struct guard *guard_at(struct pci_dev *pdev)
{
	struct guard *guard;

	list_for_each_entry(guard, &guards, link)
		if (!strcmp(pci_name(guard->board->pdev), pci_name(pdev)))
			return guard;
	return NULL;
}

bool aclhost_is_guarded(struct pci_dev *pdev)
{
	bool guarded;

	mutex_lock(&guards_lock);
	guarded = guard_at(pdev);
	mutex_unlock(&guards_lock);
	return guarded;
}

void aclhost_get_guard_owner(struct aclhost_board *board, struct aclhost_holder *owner)
{
	struct guard *guard;

	memset(owner, 0, sizeof(*owner));

	mutex_lock(&guards_lock);
	guard = guard_at(board->pdev);
	if (guard)
		aclhost_describe_process(&guard->owner, owner);
	mutex_unlock(&guards_lock);
}

/* A board that the host has removed meanwhile is known nowhere else. */
ssize_t aclhost_list_guards(char *buf)
{
	struct guard *guard;
	ssize_t used = 0;

	mutex_lock(&guards_lock);
	list_for_each_entry(guard, &guards, link)
		used += scnprintf(buf + used, PAGE_SIZE - used, "%s%s@%s", used ? " " : "",
				  guard->name, pci_name(guard->board->pdev));
	mutex_unlock(&guards_lock);
	return used + scnprintf(buf + used, PAGE_SIZE - used, "\n");
}

static void reserve(struct aclhost_board *board, struct pid *pid)
{
	spin_lock_irq(&board->state_lock);
	WRITE_ONCE(board->reserved_for, pid);
	spin_unlock_irq(&board->state_lock);
}

static void restart_board(struct aclhost_board *board, bool was_replaced)
{
	aclhost_lock(board);
	WRITE_ONCE(board->offline, board->offline & ~BIT(ACLHOST_FAULT_JTAG));
	/* The programmer takes the link down only by replacing the whole design. */
	if (!board->offline && (was_replaced || aclhost_config_was_reset(board)) &&
	    aclhost_recover_link(board)) {
		aclhost_set_sticky(board, ACLHOST_STICKY_REGION_INCOMPLETE, false);
		aclhost_clock_begin(board, ACLHOST_CLOCK_FROM_JTAG);
		aclhost_design_is_fresh(board);
	}
	if (!board->offline)
		aclhost_retrain_link(board);
	/* The holder asked for this, so its claim goes on. */
	aclhost_examine(board);
	aclhost_unlock(board);

	wake_up_all(&board->claim_wait);
}

/* For a board that was probed offline because of a guard, which may have ended since. */
void aclhost_join_guard(struct aclhost_board *board)
{
	struct aclhost_board *old = NULL;
	struct guard *guard;

	mutex_lock(&guards_lock);
	guard = guard_at(board->pdev);
	if (guard) {
		old = guard->board;
		guard->board = to_aclhost_board(get_device(&board->dev));
		guard->board_was_replaced = true;
		reserve(old, NULL);
		reserve(board, guard->owner.pid);
	}
	mutex_unlock(&guards_lock);

	if (old)
		put_device(&old->dev);
	else
		restart_board(board, false);
}

static void await_board(struct guard *guard)
{
	struct aclhost_board *board;
	bool was_replaced;

	mutex_lock(&guards_lock);
	was_replaced = guard->board_was_replaced;
	board = to_aclhost_board(get_device(&guard->board->dev));
	mutex_unlock(&guards_lock);

	aclhost_await_link(board, was_replaced);
	put_device(&board->dev);
}

/* Afterwards guard->board changes no more. */
static void end_guard(struct guard *guard)
{
	mutex_lock(&guard->lock);
	if (guard->active) {
		await_board(guard);
		aclhost_restore_port(&guard->saved);

		mutex_lock(&guards_lock);
		list_del(&guard->link);
		mutex_unlock(&guards_lock);
		guard->active = false;

		restart_board(guard->board, guard->board_was_replaced);
		reserve(guard->board, NULL);
	}
	mutex_unlock(&guard->lock);
}

static void free_guard(struct kref *references)
{
	struct guard *guard = container_of(references, struct guard, references);

	put_pid(guard->owner.pid);
	put_device(&guard->board->dev);
	kfree(guard);
}

/* For root: ends the board's guard, if it has one, whoever keeps that open. */
void aclhost_end_guard(struct aclhost_board *board)
{
	struct guard *guard;

	mutex_lock(&guards_lock);
	guard = guard_at(board->pdev);
	if (guard)
		kref_get(&guard->references);
	mutex_unlock(&guards_lock);
	if (!guard)
		return;

	pci_notice(board->pdev, "ending the JTAG guard on request\n");
	end_guard(guard);
	kref_put(&guard->references, free_guard);
}

static long guard_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	struct guard *guard = file->private_data;

	if (command != ACLHOST_IOCTL_END_JTAG)
		return -ENOTTY;
	if (arg)
		return -EINVAL;

	end_guard(guard);
	return guard->board_was_replaced ? -ENODEV : aclhost_fault_errno(guard->board);
}

static int guard_close(struct inode *inode, struct file *file)
{
	struct guard *guard = file->private_data;

	end_guard(guard);
	kref_put(&guard->references, free_guard);
	return 0;
}

static const struct file_operations guard_fops = {
	.owner = THIS_MODULE,
	.release = guard_close,
	.unlocked_ioctl = guard_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

static struct file *new_guard(struct aclhost_board *board)
{
	struct guard *guard = kzalloc(sizeof(*guard), GFP_KERNEL_ACCOUNT);
	struct file *file;

	if (!guard)
		return ERR_PTR(-ENOMEM);

	file = anon_inode_getfile("[aclhost-jtag]", &guard_fops, guard, O_RDONLY);
	if (IS_ERR(file)) {
		kfree(guard);
		return file;
	}

	kref_init(&guard->references);
	mutex_init(&guard->lock);
	aclhost_record_process(&guard->owner);
	strscpy(guard->name, dev_name(&board->dev), sizeof(guard->name));
	guard->board = to_aclhost_board(get_device(&board->dev));
	return file;
}

/* Needs guards_lock. Two guards on one port would restore each other's masks. */
static int protect(struct aclhost_board *board, struct aclhost_port_state *saved, u32 flags)
{
	struct pci_dev *port = pci_upstream_bridge(board->pdev);
	struct guard *other;

	list_for_each_entry(other, &guards, link)
		if (port && port == other->saved.port)
			return -EBUSY;

	WRITE_ONCE(board->port_is_unsafe, !aclhost_protect_port(board->pdev, saved));
	if (!board->port_is_unsafe || (flags & ACLHOST_JTAG_UNPROTECTED))
		return 0;
	aclhost_restore_port(saved);
	return -EOPNOTSUPP;
}

static int try_to_protect(struct aclhost_board *board, u32 flags)
{
	struct aclhost_port_state saved;
	int ret;

	mutex_lock(&guards_lock);
	ret = protect(board, &saved, flags);
	if (!ret)
		aclhost_restore_port(&saved);
	mutex_unlock(&guards_lock);
	return ret;
}

static int enlist(struct guard *guard, u32 flags)
{
	int ret;

	mutex_lock(&guards_lock);
	ret = protect(guard->board, &guard->saved, flags);
	guard->active = !ret;
	if (guard->active)
		list_add(&guard->link, &guards);
	mutex_unlock(&guards_lock);
	return ret;
}

/* Returns the guard's descriptor. Any fault will do: JTAG is the cure for most. */
int aclhost_begin_jtag(struct aclhost_board *board, const struct aclhost_jtag *request)
{
	struct file *file;
	int fd, ret;

	if (!aclhost_may_use_jtag(request->flags, request->grant))
		return -EACCES;
	if (board->offline)
		return aclhost_fault_errno(board);
	if (request->flags & ACLHOST_JTAG_TRY)
		return try_to_protect(board, request->flags);

	fd = get_unused_fd_flags(O_CLOEXEC);
	if (fd < 0)
		return fd;
	file = new_guard(board);
	ret = IS_ERR(file) ? PTR_ERR(file) : enlist(file->private_data, request->flags);
	if (ret) {
		put_unused_fd(fd);
		if (!IS_ERR(file))
			fput(file);
		return ret;
	}

	aclhost_set_offline(board, ACLHOST_FAULT_JTAG);
	aclhost_forget_base(board);
	aclhost_log_caller(board, "began programming over JTAG");
	fd_install(fd, file);
	return fd;
}

static int check_register(struct aclhost_board *board, u32 first_version)
{
	if (!aclhost_base_reachable(board))
		return aclhost_fault_errno(board);
	return board->identity.level >= first_version ? 0 : -EOPNOTSUPP;
}

int aclhost_set_cable_id(struct aclhost_board *board, u32 id)
{
	int ret = check_register(board, ACL_VERSION_CABLE_ID);

	if (ret)
		return ret;
	/* With another board's ID, this one would draw that board's programmer to itself. */
	if (id != board->cable_id && !(aclhost_jtag_caps() & ACLHOST_CAP_JTAG))
		return -EACCES;

	WRITE_ONCE(board->cable_id, id);
	aclhost_write(board, ACL_CABLE_ID, id);
	if (aclhost_read(board, ACL_CABLE_ID) == id)
		return 0;
	return aclhost_bar_answers(board) ? -EOPNOTSUPP : -EIO;
}

int aclhost_set_quartus_version(struct aclhost_board *board,
				const struct aclhost_quartus_version *request)
{
	char padded[ACL_QUARTUS_VERSION_SIZE];
	int ret = check_register(board, ACL_VERSION_QUARTUS);

	if (ret)
		return ret;
	if (!aclhost_may_use_jtag(request->flags, request->grant))
		return -EACCES;
	if (strscpy_pad(padded, request->text, sizeof(padded)) < 0)
		return -EINVAL;

	aclhost_write_block(board->regs, ACL_QUARTUS_VERSION, padded, sizeof(padded));
	spin_lock_irq(&board->state_lock);
	memcpy(board->identity.quartus_version, padded, sizeof(padded));
	spin_unlock_irq(&board->state_lock);
	return 0;
}
