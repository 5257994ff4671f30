// SPDX-License-Identifier: GPL-2.0-only
/*
 * One user never gets what another left, in board memory or in the design's own.
 * The erase waits for the first use, because programs claim a board just to ask
 * its name. It takes all of memory, because a kernel can reach any address.
 */
#include <linux/cred.h>
#include <linux/module.h>

#include "board.h"

static bool single_user;
module_param(single_user, bool, 0644);
MODULE_PARM_DESC(single_user, "Neither erase memory nor reload the design when the user changes");

static bool is_another(kuid_t last, kuid_t user)
{
	return uid_valid(last) && !uid_eq(last, user);
}

static u64 memory_end(const struct aclhost_board *board)
{
	return round_up(max(board->type.memory_size, board->users.memory_end), ACL_DMA_ALIGN);
}

bool aclhost_needs_erase(const struct aclhost_board *board)
{
	const struct aclhost_users *users = &board->users;

	return !READ_ONCE(single_user) && (is_another(READ_ONCE(users->of_memory), users->holder) ||
					   users->erased_end < memory_end(board));
}

static void forget_erase(struct aclhost_users *users)
{
	users->of_memory = INVALID_UID;
	users->erased_end = 0;
}

/* Memory that a design has newly declared is erased without loss of the rest. */
static int erase_rest(struct aclhost_board *board)
{
	struct aclhost_users *users = &board->users;
	int ret = aclhost_fault_errno(board);

	/* A killed job's kernel runs on, and would write behind us. */
	if (!ret && !users->erased_end)
		ret = aclhost_reset_kernels(board);
	ret = ret ?: aclhost_dma_zero(board, users->erased_end, memory_end(board));
	if (!ret)
		users->erased_end = memory_end(board);
	return ret;
}

int aclhost_erase_for_holder(struct aclhost_board *board)
{
	if (!aclhost_needs_erase(board))
		return 0;
	if (!board->users.erased_end || is_another(board->users.of_memory, board->users.holder))
		forget_erase(&board->users);
	return erase_rest(board);
}

/* A broken design's kernels cannot be reset, so that erase is repeated at the first use. */
int aclhost_erase_for_design(struct aclhost_board *board)
{
	if (!READ_ONCE(board->fault) || !aclhost_needs_erase(board))
		return aclhost_erase_for_holder(board);
	forget_erase(&board->users);
	return aclhost_dma_zero(board, 0, memory_end(board));
}

int aclhost_erase(struct aclhost_board *board)
{
	if (aclhost_fault_errno(board))
		return aclhost_fault_errno(board);
	forget_erase(&board->users);
	return erase_rest(board);
}

int aclhost_declare_memory(struct aclhost_board *board, u64 end)
{
	if (aclhost_fault_errno(board))
		return aclhost_fault_errno(board);
	if (end > (board->identity.has_channels ? ACL_CHANNEL_PORT : ACLHOST_MAX_MEMORY_SIZE))
		return -ERANGE;
	atomic64_set(&board->declared_memory, end);
	board->users.memory_end = max(board->users.memory_end, end);
	return 0;
}

/* Another base may have less memory. What lies beyond is erased when it is declared again. */
void aclhost_forget_memory_size(struct aclhost_board *board)
{
	atomic64_set(&board->declared_memory, 0);
	board->users.memory_end = 0;
}

void aclhost_design_is_fresh(struct aclhost_board *board)
{
	WRITE_ONCE(board->users.of_design, INVALID_UID);
	WRITE_ONCE(board->users.design_is_known, true);
}

/* A flat compile has no region to reconfigure, and no base revision. */
static bool can_reload(const struct aclhost_board *board)
{
	return aclhost_can_program(board, READ_ONCE(board->identity.level)) &&
	       READ_ONCE(board->identity.base_id);
}

static bool must_reload(const struct aclhost_board *board, kuid_t user)
{
	return !READ_ONCE(single_user) && READ_ONCE(board->users.design_is_known) &&
	       is_another(READ_ONCE(board->users.of_design), user) && can_reload(board);
}

/* For the calling user. */
u32 aclhost_design_caps(const struct aclhost_board *board)
{
	bool unknown = READ_ONCE(board->clock.state) == ACLHOST_CLOCK_UNKNOWN ||
		       (!READ_ONCE(single_user) && !READ_ONCE(board->users.design_is_known));
	bool barred = aclhost_lacks_opt_in(&board->type, ACLHOST_BOARD_PROGRAM_OPT_IN);

	return (aclhost_clock_is_bad(board) ? ACLHOST_CAP_CLOCK_UNSET : 0) |
	       (must_reload(board, current_uid()) ? ACLHOST_CAP_DESIGN_USED : 0) |
	       (barred ? ACLHOST_CAP_PROGRAM_OPT_IN : 0) |
	       (unknown && !barred && can_reload(board) ? ACLHOST_CAP_DESIGN_UNKNOWN : 0);
}

/* Refuses a use, or records it. Needs any access, and memory that needs no erase. */
int aclhost_admit(struct aclhost_board *board, enum aclhost_use use)
{
	struct aclhost_users *users = &board->users;
	int ret;

	if (use == ACLHOST_USE_KERNELS) {
		if (must_reload(board, users->holder))
			return -EACCES;
		ret = aclhost_clock_check(board);
		if (ret)
			return ret;
		WRITE_ONCE(users->of_design, users->holder);
	}
	if (use >= ACLHOST_USE_WRITE)
		WRITE_ONCE(users->of_memory, users->holder);
	return 0;
}
