// SPDX-License-Identifier: GPL-2.0-only
/* A transfer as a pipeline: while the board moves some chunks, we prepare and retire others. */
#include <linux/delay.h>
#include <linux/dma-mapping.h>
#include <linux/uaccess.h>

#include "board.h"
#include "trace.h"

/* Below this, copying costs less than pinning and mapping. */
#define ZERO_COPY_MIN		SZ_32K
#define FIRST_CHUNK_SIZE	SZ_16K
#define LAST_CHUNK_SIZE		SZ_16K
#define ONE_BATCH_SIZE		SZ_128K
#define FIRST_IN_FLIGHT		SZ_1M
#define MAX_IN_FLIGHT		SZ_8M
#define SHORT_WAIT_SIZE		SZ_256K
#define MAX_REPEATS		3

/* What is left of a transfer. */
struct cursor {
	void __user *data;
	u64 offset;
	u64 left;
	u32 chunk_size;
	u64 retired;		/* bytes */
	enum aclhost_check check;
	bool zero_copy;
	bool discard;
	int edge_count;
	struct aclhost_edge edges[2];
};

/*
 * In safe mode a batch's end often needs us at once, and mapping a chunk for an IOMMU takes long.
 * So we do one batch's worth of work right after each end, and are free before the next.
 */
static bool keeps_pace(const struct aclhost_lane *lane, const struct cursor *cursor)
{
	return !lane->ring.fast && cursor->zero_copy;
}

/* The pipeline deepens as it runs: filling it at once would keep other transfers from the CPU. */
static bool can_start_chunk(struct aclhost_lane *lane, const struct cursor *cursor)
{
	u64 depth = FIRST_IN_FLIGHT + (cursor->retired >> (keeps_pace(lane, cursor) ? 7 : 2));

	return cursor->left && lane->started - lane->retired < ACLHOST_CHUNKS &&
	       lane->in_flight + cursor->chunk_size <= MAX_IN_FLIGHT && lane->in_flight < depth &&
	       aclhost_ring_has_room(&lane->ring);
}

/* Small chunks at the end leave little to unpin or copy once the link has finished. */
static u32 next_length(const struct aclhost_lane *lane, const struct cursor *cursor)
{
	u64 most = cursor->left;

	/* In safe mode the link rests between two batches, for longer than pinning this takes. */
	if (!lane->started && !lane->ring.fast && most <= ONE_BATCH_SIZE)
		return most;
	if (most > 2 * LAST_CHUNK_SIZE)
		most = round_up(most - most / 4, LAST_CHUNK_SIZE / 2);
	return min_t(u64, most, cursor->chunk_size);
}

static int stage_chunk(struct aclhost_lane *lane, struct aclhost_chunk *chunk,
		       const struct cursor *cursor)
{
	u32 length = next_length(lane, cursor);
	u32 skip = cursor->offset % ACL_DMA_ALIGN;

	chunk->data = cursor->data;
	chunk->offset = cursor->offset;
	chunk->check = cursor->check;
	chunk->repeats = 0;

	if (cursor->zero_copy && skip) {
		length = min(length, ACL_DMA_ALIGN - skip);
	} else if (cursor->zero_copy && length >= ACL_DMA_ALIGN) {
		chunk->length = round_down(length, ACL_DMA_ALIGN);
		if (!aclhost_chunk_pin(lane, chunk))
			return 0;
		/* Memory that cannot be pinned or mapped may still be copied. */
	}

	chunk->length = length;
	return aclhost_chunk_bounce(lane, chunk);
}

static int start_chunk(struct aclhost_lane *lane, struct cursor *cursor)
{
	struct aclhost_chunk *chunk = aclhost_lane_chunk(lane, lane->started);
	int ret;

	/* A short last batch gives a long transfer an interrupt at which to retire the others. */
	if (cursor->retired > FIRST_IN_FLIGHT && cursor->left <= SHORT_WAIT_SIZE &&
	    cursor->left > 2 * LAST_CHUNK_SIZE)
		aclhost_ring_end_batch(&lane->ring);
	ret = stage_chunk(lane, chunk, cursor);
	if (ret)
		return ret;
	chunk->end = aclhost_ring_submit(&lane->ring);
	lane->started++;
	lane->in_flight += chunk->length;

	cursor->data += chunk->length;
	cursor->offset += chunk->length;
	cursor->left -= chunk->length;
	/* Small chunks get the link going; large ones cost less per byte. */
	cursor->chunk_size = min_t(u32, 2 * cursor->chunk_size, ACLHOST_CHUNK_SIZE);
	return 0;
}

static int retire_chunk(struct aclhost_lane *lane, bool moved)
{
	struct aclhost_chunk *chunk = aclhost_lane_chunk(lane, lane->retired++);

	lane->in_flight -= chunk->length;
	return aclhost_chunk_finish(lane, chunk, moved);
}

/* Go back to the oldest chunk, and copy from there on. The pipeline must then start anew. */
static int rewind_to_copy(struct aclhost_lane *lane, struct cursor *cursor)
{
	cursor->data -= lane->in_flight;
	cursor->offset -= lane->in_flight;
	cursor->left += lane->in_flight;
	cursor->zero_copy = false;
	return -EAGAIN;
}

static int repeat_chunk(struct aclhost_lane *lane, struct aclhost_chunk *chunk,
			struct cursor *cursor)
{
	dev_warn_ratelimited(&lane->ring.board->pdev->dev,
			     "the board left out part of a read of %u bytes at %#llx\n",
			     chunk->length, chunk->offset);
	if (chunk->repeats++ == MAX_REPEATS)
		return -EILSEQ;

	WRITE_ONCE(lane->repeated_reads, lane->repeated_reads + 1);
	if (chunk->page_count)
		return rewind_to_copy(lane, cursor);
	aclhost_chunk_bounce(lane, chunk);
	chunk->end = aclhost_ring_submit(&lane->ring);
	return 0;
}

static void discard_chunks(struct aclhost_lane *lane)
{
	while (lane->retired != lane->started)
		retire_chunk(lane, false);
}

/* With more to come, sleep until a good share of the pipeline can be refilled at once. */
static int wait_for_chunks(struct aclhost_lane *lane, const struct cursor *cursor)
{
	struct aclhost_chunk *chunk = aclhost_lane_chunk(lane, lane->retired);
	unsigned int ahead = keeps_pace(lane, cursor) ? 0 : (lane->started - lane->retired) / 4;

	/* A repeated chunk ends after those behind it. */
	if (cursor->left && !chunk->repeats)
		chunk = aclhost_lane_chunk(lane, lane->retired + ahead);
	return aclhost_ring_wait(&lane->ring, chunk->end, lane->in_flight <= SHORT_WAIT_SIZE);
}

/* This reads a BAR, so it comes after our DMA, and waits for the verdict on a read that is late. */
static int write_edges(struct aclhost_board *board, const struct cursor *cursor)
{
	while (aclhost_may_be_stalled(board) && !aclhost_fault_errno(board)) {
		if (fatal_signal_pending(current))
			return -EINTR;
		usleep_range(1000, 2000);
	}
	return aclhost_fault_errno(board) ?:
	       aclhost_window_write(board, cursor->edges, cursor->edge_count);
}

static int run_pipeline(struct aclhost_lane *lane, struct cursor *cursor)
{
	struct aclhost_ring *ring = &lane->ring;
	int ret = 0;

	while (!ret && (cursor->left || lane->retired != lane->started)) {
		struct aclhost_chunk *oldest = aclhost_lane_chunk(lane, lane->retired);

		if (can_start_chunk(lane, cursor)) {
			ret = start_chunk(lane, cursor);
		} else if (!aclhost_ring_reached(ring, oldest->end)) {
			ret = wait_for_chunks(lane, cursor);
		} else if (aclhost_chunk_was_replaced(lane, oldest)) {
			ret = rewind_to_copy(lane, cursor);
		} else if (aclhost_chunk_has_gaps(lane, oldest)) {
			ret = repeat_chunk(lane, oldest, cursor);
		} else {
			cursor->retired += oldest->length;
			ret = retire_chunk(lane, !cursor->discard);
		}

		if (fatal_signal_pending(current))
			return -EINTR;
		ret = ret ?: aclhost_fault_errno(ring->board);
		cond_resched();
	}
	return ret;
}

static int run_dma(struct aclhost_lane *lane, struct cursor *cursor)
{
	size_t depth = cursor->zero_copy ? MAX_IN_FLIGHT : ACLHOST_CHUNKS * ACLHOST_BOUNCE_SIZE;
	int ret, stalled;

	/* Starting over keeps small transfers in one warm bounce buffer. */
	lane->started = 0;
	lane->retired = 0;

	aclhost_ring_begin(&lane->ring, depth / 4);
	ret = run_pipeline(lane, cursor);
	stalled = aclhost_ring_end(&lane->ring);
	if (stalled)
		return stalled;	/* the chunks stay pinned for aclhost_dma_recover() */

	discard_chunks(lane);
	return ret;
}

void aclhost_add_unsettled(struct aclhost_lane *lane, u64 start, u64 end)
{
	spin_lock_irq(&lane->ring.lock);
	lane->unsettled_start = lane->unsettled_end ? min(lane->unsettled_start, start) : start;
	WRITE_ONCE(lane->unsettled_end, max(lane->unsettled_end, end));
	spin_unlock_irq(&lane->ring.lock);
}

/* If the range overlaps what is unsettled, returns the end of that and forgets it. Else 0. */
static u64 take_unsettled(struct aclhost_lane *lane, u64 start, u64 end)
{
	u64 taken = 0;

	spin_lock_irq(&lane->ring.lock);
	if (start < lane->unsettled_end && end > lane->unsettled_start) {
		taken = lane->unsettled_end;
		WRITE_ONCE(lane->unsettled_end, 0);
	}
	spin_unlock_irq(&lane->ring.lock);
	return taken;
}

static int read_back(struct aclhost_board *board, u64 start, u64 end)
{
	struct cursor cursor = { .left = ACL_DMA_ALIGN, .chunk_size = ACL_DMA_ALIGN,
				 .discard = true };

	end = take_unsettled(&board->lanes[true], start, end);
	if (!end)
		return 0;
	cursor.offset = end - ACL_DMA_ALIGN;
	return aclhost_fault_errno(board) ?: run_dma(&board->lanes[false], &cursor);
}

/*
 * A write's flag says only that the engine has its data. The window or a kernel
 * can overtake that on its way to memory, but later DMA cannot: so read a block.
 * This never waits for a running transfer, which pushes the data on just as well.
 */
int aclhost_settle_writes(struct aclhost_board *board, u64 start, u64 end)
{
	struct mutex *lock = &board->lanes[false].lock;
	bool safe = !aclhost_fast_dma(board);
	int ret = 0;

	if (!READ_ONCE(board->lanes[true].unsettled_end) ||
	    (safe && !mutex_trylock(&board->one_direction)))
		return 0;
	if (mutex_trylock(lock)) {
		ret = read_back(board, start, end);
		mutex_unlock(lock);
	}
	if (safe)
		mutex_unlock(&board->one_direction);
	return ret;
}

/* DMA writes whole blocks only, and reading them first would race with a running kernel. */
static void split_off_edges(struct cursor *cursor)
{
	u32 head = min_t(u64, cursor->left, -cursor->offset % ACL_DMA_ALIGN);
	struct aclhost_edge *edge = cursor->edges;
	u32 tail = cursor->left - head;

	/* A lone block is quicker through the window too, and spares an interrupt. */
	if (cursor->left > ACL_DMA_ALIGN)
		tail %= ACL_DMA_ALIGN;

	if (head)
		*edge++ = (struct aclhost_edge){ cursor->data, cursor->offset, head };
	cursor->data += head;
	cursor->offset += head;
	cursor->left -= head + tail;
	if (tail)
		*edge++ = (struct aclhost_edge){ cursor->data + cursor->left,
						 cursor->offset + cursor->left, tail };
	cursor->edge_count = edge - cursor->edges;
}

static int transfer_on_lane(struct aclhost_board *board, struct aclhost_lane *lane,
			    struct cursor *cursor)
{
	struct aclhost_lane *writes = &board->lanes[true];
	u64 start = cursor->offset, length = cursor->left;
	int ret;

	if (mutex_lock_killable(&lane->lock))
		return -EINTR;

	trace_aclhost_transfer_begin(board, lane->ring.to_board, cursor->offset, length,
				     cursor->zero_copy);
	if (lane == writes)
		split_off_edges(cursor);
	else if (length && READ_ONCE(writes->unsettled_end))
		take_unsettled(writes, 0, U64_MAX);

	/* The transfer that we waited for may have stalled. */
	ret = aclhost_fault_errno(board);
	if (!ret && cursor->left) {
		ret = run_dma(lane, cursor);
		if (ret == -EAGAIN)
			ret = aclhost_fault_errno(board) ?: run_dma(lane, cursor);
		if (!ret && lane == writes)
			aclhost_add_unsettled(writes, start,
					      round_down(start + length, ACL_DMA_ALIGN));
	}
	if (!ret && cursor->edge_count)
		ret = write_edges(board, cursor);
	if (!ret)
		WRITE_ONCE(lane->bytes_moved, lane->bytes_moved + length);
	trace_aclhost_transfer_end(board, lane->ring.to_board, ret);

	mutex_unlock(&lane->lock);
	return ret;
}

static enum aclhost_check check_for(const struct aclhost_board *board, u32 flags)
{
	if (flags & ACLHOST_TRANSFER_WRITE)
		return ACLHOST_CHECK_NONE;
	if ((flags & ACLHOST_TRANSFER_CHECKED) || READ_ONCE(board->checked_reads))
		return ACLHOST_CHECK_PACKETS;
	return board->type.family->may_skip_pages ? ACLHOST_CHECK_PAGES : ACLHOST_CHECK_NONE;
}

int aclhost_transfer(struct aclhost_board *board, const struct aclhost_transfer *request)
{
	bool to_board = request->flags & ACLHOST_TRANSFER_WRITE;
	u64 memory_size = aclhost_memory_size(board);
	struct cursor cursor = {
		.data = u64_to_user_ptr(request->data),
		.offset = request->offset,
		.left = request->length,
		.chunk_size = FIRST_CHUNK_SIZE,
		.check = check_for(board, request->flags),
	};
	int ret;

	/* Beyond memory lie the descriptor FIFOs, which would run the user's data. */
	if (cursor.offset > memory_size || cursor.left > memory_size - cursor.offset)
		return -ERANGE;
	if (cursor.left > SIZE_MAX || !access_ok(cursor.data, cursor.left))
		return -EFAULT;
	cursor.zero_copy = cursor.check != ACLHOST_CHECK_PACKETS && cursor.left >= ZERO_COPY_MIN &&
			   IS_ALIGNED(request->data - cursor.offset, ACL_DMA_ALIGN);

	if (to_board && (cursor.left <= ACL_DMA_ALIGN ||
			 !IS_ALIGNED(cursor.offset | cursor.left, ACL_DMA_ALIGN))) {
		ret = aclhost_settle_writes(board, cursor.offset, cursor.offset + cursor.left);
		if (ret)
			return ret;
	}

	if (aclhost_fast_dma(board))
		return transfer_on_lane(board, &board->lanes[to_board], &cursor);

	if (mutex_lock_killable(&board->one_direction))
		return -EINTR;
	ret = transfer_on_lane(board, &board->lanes[to_board], &cursor);
	mutex_unlock(&board->one_direction);
	return ret;
}

/* Whether a stalled transfer has ended after all, by its flags alone. */
bool aclhost_dma_finished_late(struct aclhost_board *board)
{
	struct aclhost_ring *reads = &board->lanes[false].ring, *writes = &board->lanes[true].ring;

	return (reads->active || writes->active) && aclhost_ring_finished(reads) &&
	       aclhost_ring_finished(writes);
}

/* Returns whether both controllers are idle, and then frees what a stall left behind. */
bool aclhost_dma_recover(struct aclhost_board *board)
{
	struct aclhost_ring *reads = &board->lanes[false].ring, *writes = &board->lanes[true].ring;
	bool is_fresh = readl(reads->regs + ACL_DMA_DOORBELL) == ACL_DMA_NEVER_RUNG;
	bool had_mode = board->flags_each;

	is_fresh |= !reads->synced || !writes->synced;
	if (!aclhost_ring_sync(reads) || !aclhost_ring_sync(writes))
		return false;

	/* JTAG may have brought another engine. */
	if (is_fresh)
		WRITE_ONCE(board->flags_each,
			   aclhost_ring_has_mode(reads) && aclhost_ring_has_mode(writes));
	if (had_mode && !board->flags_each)
		pci_notice(board->pdev,
			   "the DMA engine has no MODE register: using the vendor's sequence, and no fast mode\n");

	discard_chunks(&board->lanes[false]);
	discard_chunks(&board->lanes[true]);
	take_unsettled(&board->lanes[true], 0, U64_MAX);
	WRITE_ONCE(board->dma_halted, false);
	return true;
}

static int init_lane(struct aclhost_board *board, bool to_board)
{
	struct aclhost_lane *lane = &board->lanes[to_board];

	mutex_init(&lane->lock);
	return aclhost_ring_init(&lane->ring, board, to_board) ?: aclhost_chunks_alloc(lane);
}

/*
 * A board that left the bus has had its engine reset. One that is still there
 * keeps all that a stalled transfer could reach: a leak beats a late write.
 */
static void destroy_lane(struct aclhost_board *board, struct aclhost_lane *lane)
{
	bool keep = lane->ring.active && board->pdev->error_state != pci_channel_io_perm_failure;

	if (keep)
		pci_warn(board->pdev, "the memory of a stalled transfer stays pinned until reboot\n");
	else
		discard_chunks(lane);

	/* The lists of the channels' pages go this way. */
	if (lane->ring.to_board)
		aclhost_channels_free(board, keep);
	aclhost_chunks_free(lane, keep);
	aclhost_ring_destroy(&lane->ring, keep);
}

int aclhost_dma_init(struct aclhost_board *board)
{
	struct device *dev = &board->pdev->dev;
	int ret;

	ret = dma_set_mask_and_coherent(dev, DMA_BIT_MASK(64));
	if (ret)
		return ret;
	/* A read's marks rely on its pages being pages on the bus too, even in swiotlb. */
	dma_set_min_align_mask(dev, SZ_4K - 1);
	dma_set_max_seg_size(dev, min_t(size_t, dma_max_mapping_size(dev), ACLHOST_CHUNK_SIZE));

	ret = init_lane(board, false) ?: init_lane(board, true);
	if (ret)
		aclhost_dma_destroy(board);
	return ret;
}

/* An open file may outlive this, and its release looks at the lanes. */
void aclhost_dma_destroy(struct aclhost_board *board)
{
	aclhost_lock(board);
	destroy_lane(board, &board->lanes[false]);
	destroy_lane(board, &board->lanes[true]);
	aclhost_unlock(board);
}
