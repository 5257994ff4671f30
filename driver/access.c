// SPDX-License-Identifier: GPL-2.0-only
/* Who is calling, and the gate that each call of the holder passes. */
#include <linux/cred.h>
#include <linux/pid.h>

#include "board.h"

void aclhost_record_process(struct aclhost_process *process)
{
	process->pid = get_pid(task_tgid(current));
	process->uid = current_uid();
	strscpy_pad(process->command, current->group_leader->comm, sizeof(process->command));
}

/* In the terms of the caller's namespaces. */
void aclhost_describe_process(const struct aclhost_process *process, struct aclhost_holder *holder)
{
	holder->held = 1;
	holder->pid = pid_vnr(process->pid);
	holder->uid = from_kuid_munged(current_user_ns(), process->uid);
	strscpy(holder->command, process->command, sizeof(holder->command));
}

/* Exclusive access. Registers stay open to others for as long as this waits for transfers. */
void aclhost_lock(struct aclhost_board *board)
{
	down_write(&board->access);
	down_write(&board->register_access);
}

int aclhost_lock_killable(struct aclhost_board *board)
{
	if (down_write_killable(&board->access))
		return -EINTR;
	if (!down_write_killable(&board->register_access))
		return 0;

	up_write(&board->access);
	return -EINTR;
}

void aclhost_unlock(struct aclhost_board *board)
{
	up_write(&board->register_access);
	up_write(&board->access);
}

static struct rw_semaphore *shared_lock(struct aclhost_board *board, enum aclhost_gate gate)
{
	return gate == ACLHOST_GATE_DMA ? &board->access : &board->register_access;
}

/* On success the hardware stays as it is until aclhost_leave(). */
int aclhost_enter(struct aclhost_board *board, struct file *file, enum aclhost_gate gate)
{
	bool alone = gate == ACLHOST_GATE_ALONE;
	int ret = 0;

	if (READ_ONCE(board->owner) != file)
		return -EPERM;
	if (alone ? aclhost_lock_killable(board) : down_read_killable(shared_lock(board, gate)))
		return -EINTR;

	if (board->owner != file)
		ret = -EPERM;
	else if (!alone)
		ret = aclhost_fault_errno(board);
	if (ret)
		aclhost_leave(board, gate);
	return ret;
}

void aclhost_leave(struct aclhost_board *board, enum aclhost_gate gate)
{
	if (gate == ACLHOST_GATE_ALONE)
		aclhost_unlock(board);
	else
		up_read(shared_lock(board, gate));
}
