/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * DMA has three layers, each with one instance per direction:
 *   transfer.c  cuts a request into chunks and keeps a pipeline of them going
 *   chunk.c     makes one chunk reachable by the board, pinned or bounced
 *   ring*.c     feed descriptors to a controller and watch their flags
 */
#ifndef ACLHOST_DMA_H
#define ACLHOST_DMA_H

#include <linux/dma-direction.h>
#include <linux/log2.h>
#include <linux/mutex.h>
#include <linux/scatterlist.h>
#include <linux/spinlock.h>
#include <linux/wait.h>

#include "regs.h"

struct aclhost_board;
struct aclhost_transfer;

#define ACLHOST_CHUNKS			32
#define ACLHOST_CHUNK_SIZE		SZ_1M
#define ACLHOST_CHUNK_SEGMENTS		64
#define ACLHOST_BOUNCE_SIZE		SZ_64K

/* Safe mode cuts a chunk at each 4 KiB, at each segment, and a few times more at its ends. */
#define ACLHOST_CHUNK_DESCRIPTORS	(ACLHOST_CHUNK_SIZE / SZ_4K + 2 * ACLHOST_CHUNK_SEGMENTS)

/* How a read is searched for what the board left out. */
enum aclhost_check {
	ACLHOST_CHECK_NONE,
	ACLHOST_CHECK_PAGES,
	ACLHOST_CHECK_PACKETS,	/* only in a bounce buffer */
};

/*
 * Descriptors are counted without wrapping to the ring; the low bits of a count
 * are the ID. In order: done <= rung <= queued <= staged.
 */
struct aclhost_ring {
	struct aclhost_board *board;
	bool to_board;
	void __iomem *regs;
	struct aclhost_table *table;
	dma_addr_t table_bus;
	struct aclhost_descriptor *backlog;	/* ready to be copied into the table */
	u32 staged;				/* only the transfer's thread uses this */
	wait_queue_head_t wait;

	spinlock_t lock;	/* the rest, and the controller's registers */
	u32 queued;
	u32 rung;
	u32 rung_before;	/* where the newest batch starts */
	u32 done;
	u32 wake_at;
	u32 break_at;		/* no batch goes across it */
	u32 batch_size;		/* in bytes, for fast mode */
	bool active;		/* a transfer runs, or was abandoned */
	bool synced;		/* the controller has been seen idle, so its work is ours */
	bool overdue;		/* what was rung has not moved for a while */
	bool fast;
	bool streaming;		/* slot = ID holds, so we may ring while busy */
};

struct aclhost_chunk {
	void __user *data;
	u64 offset;		/* in board memory */
	u32 length;
	u32 end;		/* finished when the ring's done count gets here */
	unsigned int page_count;	/* 0 if it is bounced */
	unsigned int segments;
	bool mapped;
	struct page *pages[ACLHOST_CHUNK_SIZE / PAGE_SIZE + 1];
	struct scatterlist sg[ACLHOST_CHUNK_SEGMENTS];
	enum aclhost_check check;
	u64 mark;
	unsigned int repeats;
	void *bounce;
	u32 bounce_size;	/* ACLHOST_BOUNCE_SIZE, unless memory was fragmented */
	u32 bounce_used;	/* since it was last wiped */
	dma_addr_t bounce_bus;
};

/* Up to one block of a write, which goes through the window. */
struct aclhost_edge {
	const void __user *data;
	u64 offset;
	u32 length;
};

struct aclhost_lane {
	struct aclhost_ring ring;
	struct mutex lock;		/* one transfer at a time; the rest */
	struct aclhost_chunk *chunks;	/* a circular queue */
	unsigned int started;
	unsigned int retired;
	size_t in_flight;		/* bytes */
	size_t pinned;			/* bytes */
	u64 last_mark;
	u64 bytes_moved;
	u64 repeated_reads;
	u64 unsettled_start;		/* written since the last read; under ring.lock */
	u64 unsettled_end;
};

static inline struct aclhost_chunk *aclhost_lane_chunk(struct aclhost_lane *lane, unsigned int n)
{
	return &lane->chunks[n % ACLHOST_CHUNKS];
}

/* The vendor's descriptors are powers of two that stay within 4 KiB of host memory. */
static inline u32 aclhost_safe_size(dma_addr_t bus, u32 length)
{
	u32 size = min_t(u32, length, SZ_4K - bus % SZ_4K);

	return size == SZ_4K ? size : rounddown_pow_of_two(size);
}

/* ring.c */
int aclhost_ring_init(struct aclhost_ring *ring, struct aclhost_board *board, bool to_board);
void aclhost_ring_destroy(struct aclhost_ring *ring, bool keep_table);
void aclhost_ring_begin(struct aclhost_ring *ring, u32 batch_size);
bool aclhost_ring_has_room(const struct aclhost_ring *ring);
void aclhost_ring_stage(struct aclhost_ring *ring, const struct scatterlist *sg, int count,
			u64 offset);
void aclhost_ring_end_batch(struct aclhost_ring *ring);
u32 aclhost_ring_submit(struct aclhost_ring *ring);
bool aclhost_ring_reached(const struct aclhost_ring *ring, u32 count);
int aclhost_ring_send_pages(struct aclhost_ring *target, dma_addr_t bus, u32 length);
void aclhost_ring_catch_up(struct aclhost_ring *ring);
void aclhost_ring_interrupt(struct aclhost_ring *ring);
bool aclhost_ring_owes_interrupt(const struct aclhost_ring *ring);
bool aclhost_ring_has_mode(struct aclhost_ring *ring);
bool aclhost_ring_finished(struct aclhost_ring *ring);
bool aclhost_ring_sync(struct aclhost_ring *ring);
void aclhost_irq_expected(struct aclhost_board *board, unsigned long seen);
int aclhost_ring_wait(struct aclhost_ring *ring, u32 count, bool is_short);
int aclhost_ring_end(struct aclhost_ring *ring);

/* chunk.c */
int aclhost_chunk_pin(struct aclhost_lane *lane, struct aclhost_chunk *chunk);
int aclhost_chunk_bounce(struct aclhost_lane *lane, struct aclhost_chunk *chunk);
bool aclhost_chunk_was_replaced(struct aclhost_lane *lane, struct aclhost_chunk *chunk);
bool aclhost_chunk_has_gaps(struct aclhost_lane *lane, struct aclhost_chunk *chunk);
int aclhost_chunk_finish(struct aclhost_lane *lane, struct aclhost_chunk *chunk, bool moved);
int aclhost_chunks_alloc(struct aclhost_lane *lane);
void aclhost_chunks_wipe(struct aclhost_lane *lane);
void aclhost_chunks_free(struct aclhost_lane *lane, bool keep_buffers);

/* transfer.c */
int aclhost_dma_init(struct aclhost_board *board);
void aclhost_dma_destroy(struct aclhost_board *board);
bool aclhost_dma_finished_late(struct aclhost_board *board);
bool aclhost_dma_recover(struct aclhost_board *board);
void aclhost_add_unsettled(struct aclhost_lane *lane, u64 start, u64 end);
int aclhost_settle_writes(struct aclhost_board *board, u64 start, u64 end);
int aclhost_transfer(struct aclhost_board *board, const struct aclhost_transfer *request);

/* zero.c */
int aclhost_dma_zero(struct aclhost_board *board, u64 start, u64 end);

#endif
