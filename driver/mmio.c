// SPDX-License-Identifier: GPL-2.0-only
/* Byte ranges through the main BAR, and its window on board memory. */
#include <linux/uaccess.h>

#include "board.h"

/* Not memcpy_fromio() and memcpy_toio(), which may use wider accesses. */
void aclhost_read_block(void __iomem *base, u32 offset, u8 *data, u32 length)
{
	while (length) {
		__le32 word = cpu_to_le32(readl(base + round_down(offset, 4)));
		u32 step = min(4 - offset % 4, length);

		memcpy(data, (u8 *)&word + offset % 4, step);
		offset += step;
		data += step;
		length -= step;
	}
}

/* Less than a word, within a word: its other bytes may belong to a running kernel. */
static void write_part(void __iomem *base, u32 offset, const u8 *data, u32 length)
{
	if (length && offset % 2) {
		writeb(*data++, base + offset++);
		length--;
	}
	if (length >= 2)
		writew(data[0] | data[1] << 8, base + offset);
	if (length % 2)
		writeb(data[length - 1], base + offset + length - 1);
}

void aclhost_write_block(void __iomem *base, u32 offset, const u8 *data, u32 length)
{
	u32 done = min(-offset % 4, length);
	__le32 word;

	write_part(base, offset, data, done);
	for (; length - done >= 4; done += 4) {
		memcpy(&word, data + done, 4);
		writel(le32_to_cpu(word), base + offset + done);
	}
	write_part(base, offset + done, data + done, length - done);
}

static int write_edge(struct aclhost_board *board, u32 reg, const struct aclhost_edge *edge)
{
	u8 block[ACL_DMA_ALIGN];

	if (edge->length > sizeof(block) || copy_from_user(block, edge->data, edge->length))
		return -EFAULT;
	aclhost_write_block(board->regs, reg, block, edge->length);
	return 0;
}

/* Wait until earlier writes to the window have landed. */
static int flush_window(struct aclhost_board *board, u32 reg)
{
	bool all_ones = aclhost_read(board, round_down(reg, 4)) == U32_MAX;

	return all_ones && !aclhost_bar_answers(board) ? -EIO : 0;
}

/* The window must be flushed. Reading back keeps later accesses behind the move. */
static void move_window(struct aclhost_board *board, u64 base)
{
	u32 reg = board->type.family->window_base;

	aclhost_write(board, reg, lower_32_bits(base));
	if (upper_32_bits(base ^ board->window_base))
		aclhost_write(board, reg + 4, upper_32_bits(base));
	aclhost_read(board, reg);
	board->window_base = base;
}

static u64 window_of(const struct aclhost_edge *edge)
{
	return round_down(edge->offset, ACL_WINDOW_SIZE);
}

/* Write the parts of a transfer that DMA cannot, and wait until they have landed. */
int aclhost_window_write(struct aclhost_board *board, const struct aclhost_edge *edges, int count)
{
	const struct aclhost_edge *edge, *last = edges + count - 1;
	int ret = 0;

	mutex_lock(&board->window_lock);
	for (edge = edges; edge <= last && !ret; edge++) {
		u32 reg = ACL_WINDOW + edge->offset % ACL_WINDOW_SIZE;

		if (board->window_base != window_of(edge))
			move_window(board, window_of(edge));
		ret = write_edge(board, reg, edge);
		if (ret || edge == last || window_of(edge + 1) != window_of(edge))
			ret = flush_window(board, reg) ?: ret;
	}
	mutex_unlock(&board->window_lock);
	return ret;
}
