// SPDX-License-Identifier: GPL-2.0-only
/* The holder's accesses to the kernel interface and the PLL. */
#include <linux/uaccess.h>

#include "board.h"

static int read_to_user(struct aclhost_board *board, u32 reg, void __user *data, u32 length)
{
	u8 block[ACLHOST_MAX_BLOCK];

	if (length > sizeof(block))
		return -EFAULT;

	/* If the link died on the way, the block ends in ones. */
	aclhost_read_block(board->regs, reg, block, length);
	if (block[length - 1] == U8_MAX && !aclhost_bar_answers(board))
		return -EIO;
	return copy_to_user(data, block, length) ? -EFAULT : 0;
}

static int locate(struct aclhost_board *board, const struct aclhost_registers *request, u32 *reg)
{
	u32 size;

	if (request->space == ACLHOST_SPACE_KERNEL) {
		*reg = ACL_KERNEL_IF;
		size = ACLHOST_KERNEL_SPACE_SIZE;
	} else if (request->space == ACLHOST_SPACE_PLL &&
		   (board->type.family->caps & ACLHOST_CAP_PLL)) {
		*reg = ACL_PLL;
		size = ACLHOST_PLL_SPACE_SIZE;
	} else {
		return -EINVAL;
	}

	if (request->offset > size || request->length > size - request->offset)
		return -ERANGE;
	*reg += request->offset;
	return 0;
}

int aclhost_registers(struct aclhost_board *board, const struct aclhost_registers *request)
{
	void __user *data = u64_to_user_ptr(request->data);
	u32 left = request->length;
	u32 reg;
	int ret;

	ret = locate(board, request, &reg);
	/* This may start a kernel. */
	if (!ret && (request->flags & ACLHOST_REGISTERS_WRITE))
		ret = aclhost_settle_writes(board, 0, U64_MAX);
	while (!ret && left) {
		u32 step = min(left, ACLHOST_MAX_BLOCK - reg % ACLHOST_MAX_BLOCK);

		if (request->flags & ACLHOST_REGISTERS_WRITE)
			ret = aclhost_write_from_user(board, reg, data, step);
		else
			ret = read_to_user(board, reg, data, step);
		reg += step;
		data += step;
		left -= step;
		if (left)
			cond_resched();
	}
	return ret;
}
