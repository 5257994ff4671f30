// SPDX-License-Identifier: GPL-2.0-only
/* One holder at a time. */
#include <linux/cred.h>
#include <linux/ktime.h>
#include <linux/pid.h>

#include "board.h"
#include "trace.h"

static bool is_free(struct aclhost_board *board)
{
	unsigned long offline = READ_ONCE(board->offline);

	if (READ_ONCE(board->reserved_for) == task_tgid(current))
		offline &= ~BIT(ACLHOST_FAULT_JTAG);
	return !READ_ONCE(board->holder) && !offline;
}

/* This comes before the access lock, so that a contender never queues behind the holder's calls. */
static int try_to_hold(struct aclhost_board *board, struct file *file, bool stay)
{
	int ret = 0;

	spin_lock_irq(&board->state_lock);
	if (board->holder == file && !board->holder_stays && (!stay || board->owner != file)) {
		ret = -EALREADY;
	} else if (is_free(board)) {
		board->holder = file;
		board->held_since = ktime_get_real_seconds();
		aclhost_record_process(&board->holder_process);
	} else if (board->holder != file) {
		ret = board->offline ? -EIO : -EBUSY;
	}
	if (!ret && stay)
		board->holder_stays = true;
	spin_unlock_irq(&board->state_lock);
	return ret;
}

static void let_go(struct aclhost_board *board, struct file *file, bool for_good)
{
	struct pid *pid = NULL;

	spin_lock_irq(&board->state_lock);
	if (board->holder == file && (for_good || !board->holder_stays)) {
		pid = board->holder_process.pid;
		board->holder = NULL;
		board->holder_stays = false;
	}
	spin_unlock_irq(&board->state_lock);

	put_pid(pid);
	wake_up_all(&board->claim_wait);
}

static int hold(struct aclhost_board *board, struct file *file, u32 timeout_ms, bool stay)
{
	long left = msecs_to_jiffies(timeout_ms);
	int ret;

	while (aclhost_fault_errno(board) != -ENODEV) {
		ret = try_to_hold(board, file, stay);
		if (!ret || ret == -EALREADY || !left)
			return ret;

		left = wait_event_interruptible_timeout(board->claim_wait, is_free(board) ||
							aclhost_fault_errno(board) == -ENODEV,
							left);
		/* A restart would wait the whole time again, and under a timer for ever. */
		if (left < 0)
			return -EINTR;
	}
	return -ENODEV;
}

int aclhost_claim(struct aclhost_board *board, struct file *file, u32 timeout_ms)
{
	int ret;

	if (READ_ONCE(board->owner) == file)
		return -EALREADY;
	ret = hold(board, file, timeout_ms, false);
	if (ret)
		return ret;

	aclhost_lock(board);
	/* Two threads can get this far with a reserved file. */
	if (board->owner) {
		aclhost_unlock(board);
		return -EALREADY;
	}
	aclhost_examine(board);
	board->users.holder = current_uid();
	WRITE_ONCE(board->owner, file);
	aclhost_update_master(board);
	WRITE_ONCE(board->claims, board->claims + 1);
	trace_aclhost_claim(board);
	aclhost_unlock(board);
	return 0;
}

/* These take seconds, and the next claim looks for them anyway. */
static bool is_slow_to_find(enum aclhost_fault fault)
{
	return fault == ACLHOST_FAULT_MEMORY || fault == ACLHOST_FAULT_CLOCK ||
	       fault == ACLHOST_FAULT_KERNELS;
}

int aclhost_release(struct aclhost_board *board, struct file *file)
{
	if (READ_ONCE(board->owner) != file)
		return -EPERM;

	/* Not killable: the last close must succeed, and a kill ends our other calls anyway. */
	aclhost_lock(board);
	if (board->owner != file) {
		aclhost_unlock(board);
		return -EPERM;
	}

	aclhost_quiesce(board);
	aclhost_clock_release(board);
	WRITE_ONCE(board->tries_fast_dma, false);
	WRITE_ONCE(board->owner, NULL);
	aclhost_update_master(board);
	trace_aclhost_release(board);
	aclhost_chunks_wipe(&board->lanes[false]);
	aclhost_chunks_wipe(&board->lanes[true]);
	if (READ_ONCE(board->fault) && !is_slow_to_find(READ_ONCE(board->fault)))
		aclhost_examine(board);
	aclhost_unlock(board);

	wake_up_all(&board->kernel_wait);
	let_go(board, file, false);
	return 0;
}

int aclhost_reserve(struct aclhost_board *board, struct file *file, u32 timeout_ms)
{
	return hold(board, file, timeout_ms, true);
}

void aclhost_forget_file(struct aclhost_board *board, struct file *file)
{
	if (READ_ONCE(board->holder) != file)
		return;
	aclhost_release(board, file);
	let_go(board, file, true);
}

/* Returns since when it has the board. */
time64_t aclhost_get_holder(struct aclhost_board *board, struct aclhost_holder *holder)
{
	time64_t since = 0;

	memset(holder, 0, sizeof(*holder));

	spin_lock_irq(&board->state_lock);
	if (board->holder) {
		aclhost_describe_process(&board->holder_process, holder);
		since = board->held_since;
	}
	spin_unlock_irq(&board->state_lock);
	return since;
}
