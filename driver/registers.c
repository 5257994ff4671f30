// SPDX-License-Identifier: GPL-2.0-only
/* The holder's accesses to the kernel interface and the PLL. */
#include <linux/uaccess.h>

#include "board.h"

#define RESCHED_BYTES	256

/* Up to the end of one word. */
static int read_to_user(struct aclhost_board *board, u32 reg, void __user *data, u32 length)
{
	/* Pairs with mask() in irq.c. */
	unsigned long masks = smp_load_acquire(&board->masks);
	u32 value = aclhost_read(board, round_down(reg, 4));
	__le32 word = cpu_to_le32(value);

	WRITE_ONCE(board->masks_flushed, masks);
	if (value == U32_MAX && !aclhost_bar_answers(board))
		return -EIO;
	if (length == sizeof(word))
		return put_user(word, (__le32 __user *)data);
	return copy_to_user(data, (u8 *)&word + reg % 4, length) ? -EFAULT : 0;
}

/* Likewise. */
static int write_from_user(struct aclhost_board *board, u32 reg, const void __user *data,
			   u32 length)
{
	__le32 word = 0;

	if (length == sizeof(word)) {
		if (get_user(word, (const __le32 __user *)data))
			return -EFAULT;
		aclhost_write(board, reg, le32_to_cpu(word));
	} else {
		if (copy_from_user(&word, data, length))
			return -EFAULT;
		aclhost_write_block(board->regs, reg, (u8 *)&word, length);
	}
	if (reg - ACL_PLL < ACLHOST_PLL_SPACE_SIZE)
		aclhost_clock_watch(board, reg, le32_to_cpu(word), length);
	return 0;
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
		u32 step = min(left, 4 - reg % 4);

		if (request->flags & ACLHOST_REGISTERS_WRITE)
			ret = write_from_user(board, reg, data, step);
		else
			ret = read_to_user(board, reg, data, step);
		reg += step;
		data += step;
		left -= step;
		if (left && !(reg % RESCHED_BYTES))
			cond_resched();
	}
	return ret;
}
