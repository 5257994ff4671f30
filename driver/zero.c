// SPDX-License-Identifier: GPL-2.0-only
/* Zeroing board memory at the link's rate, with every descriptor aimed at one buffer. */
#include "board.h"

#define BATCH_SIZE	SZ_2M

/* Returns where it stopped. */
static u64 stage_zeros(struct aclhost_ring *ring, const struct aclhost_chunk *zeros, u64 at,
		       u64 end)
{
	struct scatterlist whole;

	end = min(end, at + ACLHOST_CHUNK_SIZE);
	for (; at < end; at += sg_dma_len(&whole)) {
		sg_dma_address(&whole) = zeros->bounce_bus;
		sg_dma_len(&whole) = min_t(u64, end - at, zeros->bounce_size);
		aclhost_ring_stage(ring, &whole, 1, at);
	}
	return at;
}

/* Both ends are aligned. Needs exclusive access. */
int aclhost_dma_zero(struct aclhost_board *board, u64 start, u64 end)
{
	struct aclhost_lane *lane = &board->lanes[true];
	struct aclhost_chunk *zeros = lane->chunks;
	struct aclhost_ring *ring = &lane->ring;
	u32 submitted = ring->staged;
	u64 at = start;
	int ret = 0;

	memset(zeros->bounce, 0, zeros->bounce_size);
	aclhost_ring_begin(ring, BATCH_SIZE);
	while (!ret && at < end) {
		if (aclhost_ring_has_room(ring)) {
			at = stage_zeros(ring, zeros, at, end);
			submitted = aclhost_ring_submit(ring);
		} else {
			u32 pending = submitted - READ_ONCE(ring->done);

			ret = aclhost_ring_wait(ring, submitted - pending / 2, false);
		}
		if (fatal_signal_pending(current))
			ret = -EINTR;
		ret = ret ?: aclhost_base_errno(board);
		cond_resched();
	}
	ret = ret ?: aclhost_ring_wait(ring, submitted, false);
	ret = aclhost_ring_end(ring) ?: ret;
	if (ret)
		return ret;

	aclhost_add_unsettled(lane, start, end);
	WRITE_ONCE(lane->bytes_moved, lane->bytes_moved + end - start);
	return 0;
}
