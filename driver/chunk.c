// SPDX-License-Identifier: GPL-2.0-only
/* One piece of a transfer: the user's own pages, pinned and mapped, or a bounce buffer. */
#include <linux/dma-mapping.h>
#include <linux/hash.h>
#include <linux/highmem.h>
#include <linux/mm.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "board.h"

/* Few pages at a time, since a kernel's interrupt and its thread may be waiting for this CPU. */
#define PIN_STEP	32U

/* The least payload size that a PCIe link can have, so that each packet covers a mark. */
#define PACKET_SIZE	128

static struct device *dma_device(const struct aclhost_lane *lane)
{
	return &lane->ring.board->pdev->dev;
}

/* Marks must reach the board's side of a mapping, which may be a copy in swiotlb. */
static enum dma_data_direction direction(const struct aclhost_lane *lane,
					 const struct aclhost_chunk *chunk)
{
	if (chunk->check)
		return DMA_BIDIRECTIONAL;
	return lane->ring.to_board ? DMA_TO_DEVICE : DMA_FROM_DEVICE;
}

static unsigned int pin_flags(const struct aclhost_lane *lane)
{
	return lane->ring.to_board ? 0 : FOLL_WRITE;
}

/* Between two steps of work: no interrupt says that the last stragglers of a batch are in. */
static void between_steps(struct aclhost_lane *lane)
{
	aclhost_ring_catch_up(&lane->ring);
	cond_resched();
}

static void unpin(struct aclhost_lane *lane, struct aclhost_chunk *chunk, bool dirty)
{
	unsigned int done, count;

	for (done = 0; done < chunk->page_count; done += count) {
		between_steps(lane);
		count = min(chunk->page_count - done, PIN_STEP);
		unpin_user_pages_dirty_lock(&chunk->pages[done], count, dirty);
	}
	chunk->page_count = 0;

	/* The DMA layer leaves flags in a list, and would trust them at its next use. */
	sg_init_table(chunk->sg, chunk->segments);
	sg_unmark_end(&chunk->sg[chunk->segments - 1]);
}

static bool adjacent(const struct page *first, const struct page *second)
{
	return second == first + 1 && page_to_pfn(second) == page_to_pfn(first) + 1;
}

/* Add the next @count pinned pages to the segments, whole, merging neighbours. */
static void append_pages(struct aclhost_chunk *chunk, int count, u32 max_segment)
{
	struct page **page = &chunk->pages[chunk->page_count], **end = page + count;
	struct scatterlist *sg = &chunk->sg[chunk->segments];

	if (!chunk->page_count)
		sg_set_page(sg++, *page++, PAGE_SIZE, 0);

	for (; page < end; page++) {
		if (adjacent(page[-1], *page) && sg[-1].length + PAGE_SIZE <= max_segment)
			sg[-1].length += PAGE_SIZE;
		else
			sg_set_page(sg++, *page, PAGE_SIZE, 0);
	}
	chunk->page_count += count;
	chunk->segments = sg - chunk->sg;
}

/* Pin what one chunk holds, which is less if the pages are scattered, and trim its length. */
static int pin(struct aclhost_lane *lane, struct aclhost_chunk *chunk)
{
	u32 max_segment = dma_get_max_seg_size(dma_device(lane));
	unsigned int flags = pin_flags(lane);
	unsigned long start = (unsigned long)chunk->data & PAGE_MASK;
	u32 skip = offset_in_page(chunk->data);
	u32 wanted = PFN_UP(skip + chunk->length);
	u32 held;

	chunk->segments = 0;
	while (chunk->page_count < wanted && chunk->segments + PIN_STEP <= ACLHOST_CHUNK_SEGMENTS) {
		int count = pin_user_pages_fast(start + chunk->page_count * PAGE_SIZE,
						min_t(u32, wanted - chunk->page_count, PIN_STEP),
						flags, &chunk->pages[chunk->page_count]);

		if (count <= 0)
			break;
		append_pages(chunk, count, max_segment);
		between_steps(lane);
	}
	if (!chunk->page_count)
		return -EFAULT;

	held = chunk->page_count * PAGE_SIZE - skip;
	chunk->length = min(chunk->length, held);
	chunk->sg[0].offset = skip;
	chunk->sg[0].length -= skip;
	chunk->sg[chunk->segments - 1].length -= held - chunk->length;
	sg_mark_end(&chunk->sg[chunk->segments - 1]);
	return 0;
}

/* A read is widened to whole blocks. */
static u32 bounced_length(const struct aclhost_chunk *chunk)
{
	return round_up(chunk->offset % ACL_DMA_ALIGN + chunk->length, ACL_DMA_ALIGN);
}

/* Sets or seeks a mark in bytes @at to @end of a buffer that starts on a page boundary. */
static __always_inline bool visit_marks(void *buffer, u32 at, u32 end, u32 spacing, u64 mark,
					bool set)
{
	/* Part of a page may take several descriptors, and each gets its own. */
	for (; at < end; at += min(spacing, aclhost_safe_size(at, end - at))) {
		if (set)
			*(u64 *)(buffer + at) = mark;
		else if (*(u64 *)(buffer + at) == mark)
			return true;
	}
	return false;
}

static __always_inline bool visit_page(struct page *page, u32 at, u32 end, u64 mark, bool set)
{
	void *buffer = kmap_local_page(page);
	bool found = visit_marks(buffer, at, end, SZ_4K, mark, set);

	kunmap_local(buffer);
	return found;
}

static __always_inline bool visit_chunk(struct aclhost_lane *lane, struct aclhost_chunk *chunk,
					bool set)
{
	u32 at = offset_in_page(chunk->data), end = at + chunk->length;
	struct page **page = chunk->pages, **last = page + chunk->page_count - 1;
	const u64 mark = chunk->mark;

	if (!chunk->page_count)
		return visit_marks(chunk->bounce, 0, bounced_length(chunk),
				   chunk->check == ACLHOST_CHECK_PACKETS ? PACKET_SIZE : SZ_4K,
				   mark, set);
	if (page == last)
		return visit_page(*page, at, end, mark, set);

	if (visit_page(*page++, at, PAGE_SIZE, mark, set))
		return true;
	while (page < last) {
		struct page **stop = min(page + 2 * PIN_STEP, last);

		/* This runs twice for each page of a read. With constants, it is one access. */
		for (; page < stop; page++)
			if (visit_page(*page, 0, PAGE_SIZE, mark, set))
				return true;
		if (page < last)
			between_steps(lane);
	}
	return visit_page(*last, 0, offset_in_page(end - 1) + 1, mark, set);
}

/*
 * Marks go where the board is about to write, so a complete read leaves none. They are
 * new each time, so that data which happens to equal one costs no more than a repeat.
 */
static void set_marks(struct aclhost_lane *lane, struct aclhost_chunk *chunk)
{
	if (!chunk->check)
		return;
	lane->last_mark += GOLDEN_RATIO_64;
	chunk->mark = lane->last_mark | 1;
	visit_chunk(lane, chunk, true);
}

static void unmap(struct aclhost_lane *lane, struct aclhost_chunk *chunk)
{
	if (chunk->mapped)
		dma_unmap_sg(dma_device(lane), chunk->sg, chunk->segments, direction(lane, chunk));
	chunk->mapped = false;
}

/* Whether the board, which has finished with the chunk, left a mark in it. */
bool aclhost_chunk_has_gaps(struct aclhost_lane *lane, struct aclhost_chunk *chunk)
{
	if (!chunk->check)
		return false;
	unmap(lane, chunk);
	return visit_chunk(lane, chunk, false);
}

/* Whether the caller has lost one of the pinned pages to a child. */
bool aclhost_chunk_was_replaced(struct aclhost_lane *lane, struct aclhost_chunk *chunk)
{
	unsigned long start = (unsigned long)chunk->data & PAGE_MASK;
	unsigned int done;

	for (done = 0; FORK_SHARES_PINNED_PAGES && done < chunk->page_count; done += PIN_STEP) {
		int count = min(chunk->page_count - done, PIN_STEP), got;
		struct page *now[PIN_STEP];
		bool same;

		got = pin_user_pages_fast(start + done * PAGE_SIZE, count, pin_flags(lane), now);
		same = got == count && !memcmp(now, &chunk->pages[done], count * sizeof(*now));
		unpin_user_pages_dirty_lock(now, max(got, 0), false);
		if (!same)
			return true;
		between_steps(lane);
	}
	return false;
}

/* Stage the chunk straight from the user's pages. This may shorten it. */
int aclhost_chunk_pin(struct aclhost_lane *lane, struct aclhost_chunk *chunk)
{
	int mapped, ret;

	ret = pin(lane, chunk);
	if (ret)
		return ret;

	set_marks(lane, chunk);
	mapped = dma_map_sg_attrs(dma_device(lane), chunk->sg, chunk->segments,
				  direction(lane, chunk), DMA_ATTR_NO_WARN);
	if (!mapped) {
		unpin(lane, chunk, chunk->check != ACLHOST_CHECK_NONE);
		return -ENOMEM;
	}
	chunk->mapped = true;

	between_steps(lane);
	aclhost_ring_stage(&lane->ring, chunk->sg, mapped, chunk->offset);
	WRITE_ONCE(lane->pinned, lane->pinned + chunk->length);
	return 0;
}

/* Stage the chunk through its bounce buffer. This may shorten it. */
int aclhost_chunk_bounce(struct aclhost_lane *lane, struct aclhost_chunk *chunk)
{
	u32 skip = chunk->offset % ACL_DMA_ALIGN;
	struct scatterlist whole;

	chunk->length = min_t(u32, chunk->length, chunk->bounce_size - skip);
	chunk->bounce_used = max(chunk->bounce_used, bounced_length(chunk));
	if (lane->ring.to_board && copy_from_user(chunk->bounce, chunk->data, chunk->length))
		return -EFAULT;
	set_marks(lane, chunk);

	sg_dma_address(&whole) = chunk->bounce_bus;
	sg_dma_len(&whole) = bounced_length(chunk);
	aclhost_ring_stage(&lane->ring, &whole, 1, chunk->offset - skip);
	return 0;
}

/* The board must be done with the chunk, or unable to reach it. */
int aclhost_chunk_finish(struct aclhost_lane *lane, struct aclhost_chunk *chunk, bool moved)
{
	bool from_board = !lane->ring.to_board;

	if (chunk->page_count) {
		unmap(lane, chunk);
		unpin(lane, chunk, from_board);
		WRITE_ONCE(lane->pinned, lane->pinned - chunk->length);
	} else if (from_board && moved) {
		if (copy_to_user(chunk->data, chunk->bounce + chunk->offset % ACL_DMA_ALIGN,
				 chunk->length))
			return -EFAULT;
	}
	return 0;
}

/* A board must come back from hot-plug on a fragmented host too, so any size will do. */
static int alloc_bounce(struct device *dev, struct aclhost_chunk *chunk)
{
	u32 size;

	for (size = ACLHOST_BOUNCE_SIZE; size >= PAGE_SIZE; size /= 2) {
		gfp_t flags = GFP_KERNEL | (size > PAGE_SIZE ? __GFP_NORETRY | __GFP_NOWARN : 0);

		chunk->bounce = dma_alloc_coherent(dev, size, &chunk->bounce_bus, flags);
		chunk->bounce_size = size;
		if (chunk->bounce)
			return 0;
	}
	return -ENOMEM;
}

int aclhost_chunks_alloc(struct aclhost_lane *lane)
{
	struct device *dev = dma_device(lane);
	struct aclhost_chunk *chunk;

	lane->chunks = kvzalloc_node(ACLHOST_CHUNKS * sizeof(*chunk), GFP_KERNEL, dev_to_node(dev));
	if (!lane->chunks)
		return -ENOMEM;
	lane->last_mark = get_random_u64();

	for (chunk = lane->chunks; chunk < lane->chunks + ACLHOST_CHUNKS; chunk++) {
		sg_init_table(chunk->sg, ACLHOST_CHUNK_SEGMENTS);
		if (alloc_bounce(dev, chunk))
			return -ENOMEM;
	}
	return 0;
}

/* A board that skips part of a read must not hand one holder's data to the next. */
void aclhost_chunks_wipe(struct aclhost_lane *lane)
{
	unsigned int i;

	for (i = 0; lane->chunks && i < ACLHOST_CHUNKS; i++) {
		memset(lane->chunks[i].bounce, 0, lane->chunks[i].bounce_used);
		lane->chunks[i].bounce_used = 0;
	}
}

void aclhost_chunks_free(struct aclhost_lane *lane, bool keep_buffers)
{
	unsigned int i;

	for (i = 0; lane->chunks && !keep_buffers && i < ACLHOST_CHUNKS; i++)
		if (lane->chunks[i].bounce)
			dma_free_coherent(dma_device(lane), lane->chunks[i].bounce_size,
					  lane->chunks[i].bounce, lane->chunks[i].bounce_bus);
	kvfree(lane->chunks);
	lane->chunks = NULL;
}
