// SPDX-License-Identifier: GPL-2.0-only
/* One piece of a transfer: the user's own pages, pinned and mapped, or a bounce buffer. */
#include <linux/dma-mapping.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "board.h"

/* Pinning runs with interrupts off, so take few pages at a time. */
#define PIN_STEP	(ACLHOST_CHUNK_SEGMENTS / 2)

static struct device *dma_device(const struct aclhost_lane *lane)
{
	return &lane->ring.board->pdev->dev;
}

static enum dma_data_direction direction(const struct aclhost_lane *lane)
{
	return lane->ring.to_board ? DMA_TO_DEVICE : DMA_FROM_DEVICE;
}

static unsigned long pages_spanned(unsigned long address, size_t length)
{
	return PFN_UP(offset_in_page(address) + length);
}

static void unpin(struct aclhost_chunk *chunk, bool dirty)
{
	struct scatterlist *sg;

	for (sg = chunk->sg; sg < chunk->sg + chunk->segments; sg++)
		unpin_user_page_range_dirty_lock(sg_page(sg), pages_spanned(sg->offset, sg->length),
						 dirty);
	sg_unmark_end(sg - 1);
	chunk->segments = 0;
}

/* Add pinned pages to the chunk's segments, merging neighbours up to @max_segment bytes. */
static void append_pages(struct aclhost_chunk *chunk, struct page **pages, u32 offset, u32 length,
			 size_t max_segment)
{
	struct scatterlist *sg = chunk->segments ? &chunk->sg[chunk->segments - 1] : NULL;
	struct page *next = sg ? sg_page(sg) + pages_spanned(sg->offset, sg->length) : NULL;

	for (; length; pages++, offset = 0) {
		u32 size = min_t(u32, length, PAGE_SIZE - offset);

		if (sg && *pages == next && page_to_pfn(next) == page_to_pfn(next - 1) + 1 &&
		    sg->length + size <= max_segment) {
			sg->length += size;
		} else {
			sg = &chunk->sg[chunk->segments++];
			sg_set_page(sg, *pages, size, offset);
		}
		next = *pages + 1;
		length -= size;
	}
}

/* Returns how many of the chunk's bytes are pinned: fewer if its pages are scattered. */
static u32 pin(struct aclhost_lane *lane, struct aclhost_chunk *chunk)
{
	size_t max_segment = dma_get_max_seg_size(dma_device(lane));
	unsigned int flags = lane->ring.to_board ? 0 : FOLL_WRITE;
	struct page *pages[PIN_STEP];
	u32 done = 0;

	while (done < chunk->length && chunk->segments < PIN_STEP) {
		unsigned long address = (unsigned long)chunk->data + done;
		u32 offset = offset_in_page(address);
		int count = min_t(unsigned long, pages_spanned(address, chunk->length - done),
				  PIN_STEP);
		u32 length;

		count = pin_user_pages_fast(address & PAGE_MASK, count, flags, pages);
		if (count <= 0)
			break;

		length = min_t(u32, chunk->length - done, count * PAGE_SIZE - offset);
		append_pages(chunk, pages, offset, length, max_segment);
		done += length;
		cond_resched();
	}
	return done;
}

/* Stage the chunk straight from the user's pages. This may shorten it. */
int aclhost_chunk_pin(struct aclhost_lane *lane, struct aclhost_chunk *chunk)
{
	u64 offset = chunk->offset;
	struct scatterlist *sg;
	int mapped;

	chunk->length = pin(lane, chunk);
	if (!chunk->length)
		return -EFAULT;

	sg_mark_end(&chunk->sg[chunk->segments - 1]);
	mapped = dma_map_sg_attrs(dma_device(lane), chunk->sg, chunk->segments, direction(lane),
				  DMA_ATTR_NO_WARN);
	if (!mapped) {
		unpin(chunk, false);
		return -ENOMEM;
	}

	for (sg = chunk->sg; sg < chunk->sg + mapped; sg++) {
		aclhost_ring_stage(&lane->ring, sg_dma_address(sg), offset, sg_dma_len(sg));
		offset += sg_dma_len(sg);
	}
	WRITE_ONCE(lane->pinned, lane->pinned + chunk->length);
	return 0;
}

/* Stage the chunk through its bounce buffer. A read is widened to whole blocks. */
int aclhost_chunk_bounce(struct aclhost_lane *lane, struct aclhost_chunk *chunk)
{
	u32 skip = chunk->offset % ACL_DMA_ALIGN;

	chunk->length = min_t(u32, chunk->length, ACLHOST_BOUNCE_SIZE - skip);
	if (lane->ring.to_board && copy_from_user(chunk->bounce, chunk->data, chunk->length))
		return -EFAULT;

	aclhost_ring_stage(&lane->ring, chunk->bounce_bus, chunk->offset - skip,
			   round_up(skip + chunk->length, ACL_DMA_ALIGN));
	return 0;
}

/* The board must be done with the chunk, or unable to reach it. */
int aclhost_chunk_finish(struct aclhost_lane *lane, struct aclhost_chunk *chunk, bool moved)
{
	bool from_board = !lane->ring.to_board;

	if (chunk->segments) {
		dma_unmap_sg(dma_device(lane), chunk->sg, chunk->segments, direction(lane));
		unpin(chunk, from_board);
		WRITE_ONCE(lane->pinned, lane->pinned - chunk->length);
	} else if (from_board && moved) {
		if (copy_to_user(chunk->data, chunk->bounce + chunk->offset % ACL_DMA_ALIGN,
				 chunk->length))
			return -EFAULT;
	}
	return 0;
}

int aclhost_chunks_alloc(struct aclhost_lane *lane)
{
	struct device *dev = dma_device(lane);
	struct aclhost_chunk *chunk;

	lane->chunks = kvzalloc_node(ACLHOST_CHUNKS * sizeof(*chunk), GFP_KERNEL, dev_to_node(dev));
	if (!lane->chunks)
		return -ENOMEM;

	for (chunk = lane->chunks; chunk < lane->chunks + ACLHOST_CHUNKS; chunk++) {
		sg_init_table(chunk->sg, ACLHOST_CHUNK_SEGMENTS);
		chunk->bounce = dma_alloc_coherent(dev, ACLHOST_BOUNCE_SIZE, &chunk->bounce_bus,
						   GFP_KERNEL);
		if (!chunk->bounce)
			return -ENOMEM;
	}
	return 0;
}

/* A board that skips part of a read must not hand one holder's data to the next. */
void aclhost_chunks_wipe(struct aclhost_lane *lane)
{
	unsigned int i;

	for (i = 0; lane->chunks && i < ACLHOST_CHUNKS; i++)
		memset(lane->chunks[i].bounce, 0, ACLHOST_BOUNCE_SIZE);
}

void aclhost_chunks_free(struct aclhost_lane *lane, bool keep_buffers)
{
	unsigned int i;

	for (i = 0; lane->chunks && !keep_buffers && i < ACLHOST_CHUNKS; i++)
		if (lane->chunks[i].bounce)
			dma_free_coherent(dma_device(lane), ACLHOST_BOUNCE_SIZE,
					  lane->chunks[i].bounce, lane->chunks[i].bounce_bus);
	kvfree(lane->chunks);
	lane->chunks = NULL;
}
