// SPDX-License-Identifier: GPL-2.0-only
/* The little that the driver itself does with the kernel interface. Needs exclusive access. */
#include <linux/iopoll.h>

#include "board.h"

#define POLL_US		100
/* As long as Intel's runtime waits. */
#define TIMEOUT_US	(2 * USEC_PER_SEC)

static bool becomes_set(struct aclhost_board *board, u32 reg)
{
	u32 value;

	return !readl_poll_timeout(board->regs + reg, value, value, POLL_US, TIMEOUT_US);
}

/* The kernels' side cannot answer without its clock. */
static bool has_clock(struct aclhost_board *board)
{
	return !(board->type.family->caps & ACLHOST_CAP_PLL) ||
	       becomes_set(board, ACL_A10_PLL_LOCK);
}

/* Finds what would make every job fail to open the board. */
enum aclhost_fault aclhost_check_kernels(struct aclhost_board *board)
{
	u32 version;

	if (!has_clock(board))
		return ACLHOST_FAULT_CLOCK;
	version = aclhost_read(board, ACL_KERNEL_IF);
	if (version == U32_MAX && !aclhost_bar_answers(board))
		return aclhost_link_alive(board) ? ACLHOST_FAULT_DMA_STALL : ACLHOST_FAULT_LINK;
	if ((version != ACL_KERNEL_VERSION_1 && version != ACL_KERNEL_VERSION_2) ||
	    !becomes_set(board, ACL_KERNEL_RESET))
		return ACLHOST_FAULT_KERNELS;
	return ACLHOST_FAULT_NONE;
}

int aclhost_reset_kernels(struct aclhost_board *board)
{
	u32 segment;

	if (!has_clock(board)) {
		aclhost_fail(board, ACLHOST_FAULT_CLOCK);
		return aclhost_fault_errno(board);
	}

	/* The runtime remembers where it left the window. */
	segment = aclhost_read(board, ACL_KERNEL_SEGMENT);
	aclhost_write(board, ACL_KERNEL_RESET, 0);
	if (!becomes_set(board, ACL_KERNEL_RESET))
		aclhost_fail(board, ACLHOST_FAULT_KERNELS);
	aclhost_write(board, ACL_KERNEL_SEGMENT, segment);
	aclhost_bar_answers(board);
	return aclhost_fault_errno(board);
}
