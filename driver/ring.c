// SPDX-License-Identifier: GPL-2.0-only
/*
 * One DMA controller and its table.
 *
 * A transfer stages descriptors in a backlog. From there they are copied into
 * the table and rung in batches, by whoever first sees that there is room:
 * the interrupt handler, or the transfer's thread.
 *
 * ACL_DMA_MODE is set only while a transfer runs, and so stands in for the busy
 * bit that the controller lacks.
 *
 * An engine without MODE flags only the last descriptor of a batch, which others
 * may trail. There a batch counts as done once the next one is flagged, and what
 * is queued always ends with a batch of one.
 */
#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/dma-mapping.h>
#include <linux/io-64-nonatomic-lo-hi.h>
#include <linux/module.h>
#include <linux/sched/clock.h>
#include <linux/slab.h>

#include "board.h"
#include "trace.h"

#define GRACE_MS	100
#define SPIN_NS		(30 * NSEC_PER_USEC)
#define TICK_MS		20
#define BACKLOG_SIZE	4096
#define FAST_DESCRIPTOR_SIZE	SZ_64K

/* Two such batches must share no ID, or the first one's stragglers would flag the second. */
#define UNFLAGGED_BATCH	(ACL_DMA_IDS / 2 - 1)

static unsigned short stall_seconds = 5;
module_param(stall_seconds, ushort, 0644);
MODULE_PARM_DESC(stall_seconds, "Fail a board whose DMA makes no progress for this long (default 5)");

static u32 id_of(u32 count)
{
	return count % ACL_DMA_IDS;
}

/* Whether the batch that ends here has had its interrupt. Earlier flags may still be missing. */
static bool signalled(const struct aclhost_ring *ring, u32 end)
{
	return aclhost_ring_reached(ring, end) || READ_ONCE(ring->table->flags[id_of(end - 1)]);
}

/* Descriptors are unfinished, yet no interrupt is to come. */
static bool straggling(const struct aclhost_ring *ring)
{
	u32 rung = READ_ONCE(ring->rung);

	return !aclhost_ring_reached(ring, rung) && signalled(ring, rung);
}

static bool needs_thread(const struct aclhost_ring *ring)
{
	return aclhost_ring_reached(ring, READ_ONCE(ring->wake_at)) || straggling(ring);
}

static struct aclhost_descriptor *backlog_entry(const struct aclhost_ring *ring, u32 count)
{
	return &ring->backlog[count % BACKLOG_SIZE];
}

bool aclhost_ring_reached(const struct aclhost_ring *ring, u32 count)
{
	/* Pairs with reap(): data is read only after the count that covers it. */
	return (s32)(smp_load_acquire(&ring->done) - count) >= 0;
}

/* Descriptors finish out of order, so only an unbroken run of flags counts. */
static u32 count_done(const struct aclhost_ring *ring)
{
	u32 done = ring->done;

	if (ring->board->flags_each) {
		while (done != ring->rung && READ_ONCE(ring->table->flags[id_of(done)]))
			done++;
	} else if (straggling(ring)) {
		done = ring->rung - ring->rung_before == 1 ? ring->rung : ring->rung_before;
	}
	return done;
}

/* Count what is done. Needs ring->lock. */
static void reap(struct aclhost_ring *ring)
{
	u32 done = count_done(ring);

	if (done != ring->done)
		WRITE_ONCE(ring->overdue, false);
	dma_rmb();
	/* Pairs with aclhost_ring_reached(). */
	smp_store_release(&ring->done, done);
}

static u64 fifo_address(const struct aclhost_ring *ring)
{
	return ring->to_board ? ACL_FIFO_TO_BOARD : ACL_FIFO_FROM_BOARD;
}

/* The table comes first: on Arria 10, writing the FIFO address latches it. */
static void set_up_controller(struct aclhost_ring *ring)
{
	lo_hi_writeq(ring->table_bus, ring->regs + ACL_DMA_TABLE);
	lo_hi_writeq(fifo_address(ring), ring->regs + ACL_DMA_FIFO);
	writel(ACL_DMA_IDS - 1, ring->regs + ACL_DMA_LAST_ID);
	if (ring->board->type.family->has_irq_gate)
		writel(ACL_DMA_IRQ_ON, ring->regs + ACL_DMA_IRQ_GATE);
}

static void ring_batch(struct aclhost_ring *ring, u32 slot, u32 count)
{
	u32 first = id_of(ring->rung);

	memset(&ring->table->flags[first], 0, count * sizeof(ring->table->flags[0]));
	memcpy(&ring->table->slots[slot], backlog_entry(ring, ring->rung),
	       count * sizeof(ring->table->slots[0]));
	ring->rung_before = ring->rung;
	WRITE_ONCE(ring->rung, ring->rung + count);
	atomic_inc(&ring->board->dma_msis_owed);

	/* writel() is ordered after the stores to the table. */
	writel(first + count - 1, ring->regs + ACL_DMA_DOORBELL);
	trace_aclhost_doorbell(ring->board, ring->to_board, first, count);
}

/* How many descriptors the next batch takes. None crosses the last ID. */
static u32 batch_length(const struct aclhost_ring *ring)
{
	const struct aclhost_descriptor *next = backlog_entry(ring, ring->rung);
	u32 first = id_of(ring->rung);
	u32 limit = min(ring->queued - ring->rung, ACL_DMA_IDS - first);
	u32 share, count, bytes = 0;

	if (!limit)
		return 0;
	if (!ring->board->flags_each)
		return clamp_t(u32, ring->queued - ring->rung - 1, 1,
			       min_t(u32, limit, UNFLAGGED_BATCH));
	limit = min_not_zero(limit, READ_ONCE(ring->break_at) - ring->rung);
	if (!ring->fast)
		return limit;

	/* Two batches share the table with a third's stragglers. */
	share = DIV_ROUND_UP(ACL_DMA_IDS, 3);
	limit = min3(limit, share - first % share, ACL_DMA_IDS - (ring->rung - ring->done));

	for (count = 0; count < limit && bytes < ring->batch_size; count++)
		bytes += 4 * le32_get_bits(next[count].control, ACL_DESCRIPTOR_WORDS);
	return count;
}

/* The vendor's way: set up the idle controller anew for each batch. */
static void ring_alone(struct aclhost_ring *ring)
{
	u32 first = id_of(ring->rung);

	set_up_controller(ring);
	ring_batch(ring, ring->board->type.family->fifo_rewinds ? 0 : first, batch_length(ring));

	/* At ID 0 the families agree, and go on agreeing while the FIFO address is left alone. */
	ring->streaming = ring->fast && !first;
}

/* Without MODE, a flag that came after reap() looked must first be counted. */
static bool is_idle(const struct aclhost_ring *ring)
{
	return ring->done == ring->rung ||
	       (!ring->board->flags_each && straggling(ring) && count_done(ring) == ring->done);
}

/* Two doorbells at most are outstanding: behind the last ID, only one more is remembered. */
static void feed(struct aclhost_ring *ring)
{
	u32 count;

	if (!ring->streaming && ring->queued != ring->rung && is_idle(ring))
		ring_alone(ring);

	while (ring->streaming && signalled(ring, ring->rung_before) &&
	       (count = batch_length(ring)))
		ring_batch(ring, id_of(ring->rung), count);
}

/* Count what is done, and ring what there is room for. */
static void advance(struct aclhost_ring *ring)
{
	unsigned long flags;

	spin_lock_irqsave(&ring->lock, flags);
	reap(ring);
	feed(ring);
	spin_unlock_irqrestore(&ring->lock, flags);
}

void aclhost_ring_catch_up(struct aclhost_ring *ring)
{
	if (!ring->fast && straggling(ring))
		advance(ring);
}

void aclhost_ring_interrupt(struct aclhost_ring *ring)
{
	if (!READ_ONCE(ring->active))
		return;

	advance(ring);
	if (wq_has_sleeper(&ring->wait) && needs_thread(ring))
		wake_up(&ring->wait);
}

bool aclhost_ring_owes_interrupt(const struct aclhost_ring *ring)
{
	return READ_ONCE(ring->active) && !signalled(ring, READ_ONCE(ring->rung));
}

void aclhost_ring_begin(struct aclhost_ring *ring, u32 batch_size)
{
	spin_lock_irq(&ring->lock);
	WRITE_ONCE(ring->active, true);
	ring->batch_size = batch_size;
	ring->fast = aclhost_fast_dma(ring->board);
	if (!ring->fast)
		ring->streaming = false;
	if (ring->board->flags_each)
		writel(ACL_DMA_FLAG_EACH, ring->regs + ACL_DMA_MODE);
	spin_unlock_irq(&ring->lock);
}

bool aclhost_ring_has_room(const struct aclhost_ring *ring)
{
	return ring->staged - READ_ONCE(ring->done) <= BACKLOG_SIZE - ACLHOST_CHUNK_DESCRIPTORS;
}

/* This loop runs for each scattered page: keep it lean. */
static __always_inline void stage(struct aclhost_ring *ring, const struct scatterlist *sg,
				  int count, u64 offset, bool to_board)
{
	struct aclhost_descriptor *backlog = ring->backlog;
	const struct scatterlist *end = sg + count;
	const bool fast = ring->fast;
	u32 staged = ring->staged;

	for (; sg < end; sg++) {
		dma_addr_t bus = sg_dma_address(sg);
		u32 left = sg_dma_len(sg);

		do {
			struct aclhost_descriptor *descriptor = &backlog[staged % BACKLOG_SIZE];
			u32 id = id_of(staged++), size = left;

			/* Neither mode cuts a whole page, which has only one mark. */
			if (size != SZ_4K || bus % SZ_4K)
				size = fast ? min_t(u32, left, FAST_DESCRIPTOR_SIZE - bus % SZ_4K) :
					      aclhost_safe_size(bus, left);
			descriptor->source = cpu_to_le64(to_board ? bus : offset);
			descriptor->destination = cpu_to_le64(to_board ? offset : bus);
			descriptor->control = cpu_to_le32(size / 4 |
							  FIELD_PREP(ACL_DESCRIPTOR_ID, id));
			bus += size;
			offset += size;
			left -= size;
		} while (left);
	}
	ring->staged = staged;
}

/* @sg is an array of mapped segments. */
void aclhost_ring_stage(struct aclhost_ring *ring, const struct scatterlist *sg, int count,
			u64 offset)
{
	if (ring->to_board)
		stage(ring, sg, count, offset, true);
	else
		stage(ring, sg, count, offset, false);
}

/* What is staged next starts a new batch. This replaces any earlier such call. */
void aclhost_ring_end_batch(struct aclhost_ring *ring)
{
	WRITE_ONCE(ring->break_at, ring->staged);
}

/* Hand over what is staged. Returns the count at which all of it is finished. */
u32 aclhost_ring_submit(struct aclhost_ring *ring)
{
	spin_lock_irq(&ring->lock);
	ring->queued = ring->staged;
	reap(ring);
	feed(ring);
	spin_unlock_irq(&ring->lock);
	return ring->staged;
}

/*
 * Give a controller the list of its host channel's pages, in the vendor's way:
 * one descriptor to its FIFO, with no interrupt. Arria 10 only, with exclusive access.
 */
int aclhost_ring_send_pages(struct aclhost_ring *target, dma_addr_t bus, u32 length)
{
	struct aclhost_ring *other = &target->board->lanes[false].ring;
	struct aclhost_ring *ring = &target->board->lanes[true].ring;
	int ret;

	set_up_controller(other);
	other->streaming = false;
	*backlog_entry(ring, ring->staged) = (struct aclhost_descriptor){
		.source = cpu_to_le64(bus),
		.destination = cpu_to_le64(fifo_address(target)),
		.control = cpu_to_le32(length / 4 |
				       FIELD_PREP(ACL_DESCRIPTOR_ID, id_of(ring->staged))),
	};
	aclhost_ring_begin(ring, length);

	spin_lock_irq(&ring->lock);
	ring->streaming = false;
	ring->queued = ++ring->staged;
	set_up_controller(ring);
	writel(0, ring->regs + ACL_DMA_IRQ_GATE);
	ring_batch(ring, 0, 1);
	spin_unlock_irq(&ring->lock);

	ret = aclhost_ring_end(ring);
	if (!ret)
		writel(ACL_DMA_IRQ_ON, ring->regs + ACL_DMA_IRQ_GATE);
	return ret;
}

int aclhost_ring_init(struct aclhost_ring *ring, struct aclhost_board *board, bool to_board)
{
	struct device *dev = &board->pdev->dev;

	ring->board = board;
	ring->to_board = to_board;
	ring->regs = board->dma_regs + (to_board ? ACL_DMA_TO_BOARD : ACL_DMA_FROM_BOARD);
	spin_lock_init(&ring->lock);
	init_waitqueue_head(&ring->wait);

	ring->backlog = kvzalloc_node(BACKLOG_SIZE * sizeof(*ring->backlog), GFP_KERNEL,
				      dev_to_node(dev));
	ring->table = dma_alloc_coherent(dev, sizeof(*ring->table), &ring->table_bus, GFP_KERNEL);
	return ring->backlog && ring->table ? 0 : -ENOMEM;
}

void aclhost_ring_destroy(struct aclhost_ring *ring, bool keep_table)
{
	if (ring->table && !keep_table)
		dma_free_coherent(&ring->board->pdev->dev, sizeof(*ring->table), ring->table,
				  ring->table_bus);
	kvfree(ring->backlog);
}

/*
 * A waiter has found by itself what an interrupt should have told it, and the
 * count was @seen before. Unless that interrupt is merely late, poll from now
 * on, until one does arrive.
 */
void aclhost_irq_expected(struct aclhost_board *board, unsigned long seen)
{
	unsigned long deadline = jiffies + msecs_to_jiffies(GRACE_MS);

	while (READ_ONCE(board->interrupts) == seen) {
		if (READ_ONCE(board->polling))
			return;
		if (time_after(jiffies, deadline)) {
			atomic_long_inc(&board->lost_interrupts);
			WRITE_ONCE(board->polling, true);
			dev_warn_ratelimited(&board->pdev->dev,
					     "an interrupt was lost; polling until the next one arrives\n");
			return;
		}
		usleep_range(1000, 2000);
	}
}

static u32 next_flagged(const struct aclhost_ring *ring)
{
	return ring->board->flags_each ? READ_ONCE(ring->done) : READ_ONCE(ring->rung) - 1;
}

static u32 count_flags(const struct aclhost_ring *ring)
{
	u32 at = READ_ONCE(ring->done), end = READ_ONCE(ring->rung), count = at;

	for (; ring->board->flags_each && at != end; at++)
		count += !!READ_ONCE(ring->table->flags[id_of(at)]);
	return count;
}

/*
 * Poll while the last descriptors come in. No interrupt tells of those that were overtaken, and
 * a sleep would outlast them by far. On a slow link too, each has its own SPIN_NS.
 */
static bool spin(struct aclhost_ring *ring, bool is_short)
{
	u64 deadline = local_clock() + SPIN_NS;
	u32 flags = READ_ONCE(ring->done);

	while (is_short || straggling(ring)) {
		if (READ_ONCE(ring->table->flags[id_of(next_flagged(ring))]))
			advance(ring);
		if (aclhost_ring_reached(ring, ring->wake_at))
			return true;
		if (need_resched())
			break;
		if (local_clock() > deadline) {
			u32 before = flags;

			flags = count_flags(ring);
			if (flags == before)
				break;
			deadline = local_clock() + SPIN_NS;
		}
		cpu_relax();
	}
	return false;
}

static void sleep(struct aclhost_ring *ring, bool draining)
{
	struct aclhost_board *board = ring->board;
	unsigned long seen = READ_ONCE(board->interrupts);
	u32 rung = READ_ONCE(ring->rung);
	long left;

	if (draining || straggling(ring) || READ_ONCE(board->polling)) {
		usleep_range(50, 100);
		return;
	}

	/* A timeout gives 1 if the condition holds by then, as it does after a lost interrupt. */
	left = wait_event_killable_timeout(ring->wait,
					   needs_thread(ring) || aclhost_base_errno(board),
					   msecs_to_jiffies(TICK_MS));
	if ((left == 0 || left == 1) && !aclhost_ring_reached(ring, rung) && signalled(ring, rung))
		aclhost_irq_expected(board, seen);
}

static void mark_overdue(struct aclhost_ring *ring, u32 done)
{
	spin_lock_irq(&ring->lock);
	WRITE_ONCE(ring->overdue, ring->done == done);
	spin_unlock_irq(&ring->lock);
}

/* Returns -ETIMEDOUT if the controller will not get there. Draining ignores all else. */
static int wait_for(struct aclhost_ring *ring, u32 count, bool is_short, bool draining)
{
	struct aclhost_board *board = ring->board;
	unsigned long patience = (READ_ONCE(stall_seconds) ?: 1) * HZ;
	unsigned long progress_time = jiffies;
	u32 progress = READ_ONCE(ring->done);

	WRITE_ONCE(ring->wake_at, count);
	while (!spin(ring, is_short)) {
		/* Taken before the flags, so that being scheduled out never looks like a stall. */
		unsigned long now = jiffies;

		advance(ring);
		if (aclhost_ring_reached(ring, count))
			break;
		if (!draining && fatal_signal_pending(current))
			return -EINTR;
		if (!draining && aclhost_base_errno(board))
			return aclhost_fault_errno(board);

		if (READ_ONCE(ring->done) != progress) {
			progress = READ_ONCE(ring->done);
			progress_time = now;
		} else if (time_after_eq(now, progress_time + msecs_to_jiffies(TICK_MS))) {
			mark_overdue(ring, progress);
			if (!aclhost_link_alive(board))
				return -ETIMEDOUT;
			if (time_after(now, progress_time + patience))
				aclhost_set_sticky(board, ACLHOST_STICKY_STALLED, true);
			if (READ_ONCE(board->dma_halted) ||
			    aclhost_has_sticky(board, ACLHOST_STICKY_STALLED))
				return -ETIMEDOUT;
		}

		sleep(ring, draining);
		is_short = false;
	}
	return 0;
}

/* DMA cannot be aborted. This stops new work, but what a read has fetched may still arrive. */
static void halt_dma(struct aclhost_board *board)
{
	WRITE_ONCE(board->dma_halted, true);
	aclhost_fail(board, ACLHOST_FAULT_DMA_STALL);
	aclhost_update_master(board);
}

int aclhost_ring_wait(struct aclhost_ring *ring, u32 count, bool is_short)
{
	int ret = wait_for(ring, count, is_short, false);

	if (ret != -ETIMEDOUT)
		return ret;
	halt_dma(ring->board);
	return aclhost_fault_errno(ring->board);
}

/*
 * Drop what has not been rung and wait for the rest. On failure the board may
 * still hold descriptors, and the ring stays active until aclhost_ring_sync().
 */
int aclhost_ring_end(struct aclhost_ring *ring)
{
	u32 end;

	spin_lock_irq(&ring->lock);
	end = ring->rung + (!ring->board->flags_each && ring->rung != ring->queued);
	ring->staged = end;
	ring->queued = end;
	spin_unlock_irq(&ring->lock);

	if (!aclhost_ring_reached(ring, end) && wait_for(ring, end, false, true)) {
		halt_dma(ring->board);
		return aclhost_fault_errno(ring->board);
	}

	if (ring->board->flags_each)
		writel(0, ring->regs + ACL_DMA_MODE);
	WRITE_ONCE(ring->active, false);
	return 0;
}

/* Whether the controller has, however late, finished all that we ever rang. Reads no BAR. */
bool aclhost_ring_finished(struct aclhost_ring *ring)
{
	spin_lock_irq(&ring->lock);
	reap(ring);
	spin_unlock_irq(&ring->lock);
	return ring->synced && signalled(ring, ring->rung) &&
	       (!ring->board->flags_each || aclhost_ring_reached(ring, ring->rung));
}

/* Carry on from where the controller stands. Returns false if it may hold descriptors. */
bool aclhost_ring_sync(struct aclhost_ring *ring)
{
	u32 doorbell = readl(ring->regs + ACL_DMA_DOORBELL);
	u32 next = doorbell == ACL_DMA_NEVER_RUNG ? 0 : id_of(doorbell + 1);

	if (ring->board->flags_each && (readl(ring->regs + ACL_DMA_MODE) & ACL_DMA_FLAG_EACH)) {
		if (!aclhost_ring_finished(ring) || next != id_of(ring->rung))
			return false;
		writel(0, ring->regs + ACL_DMA_MODE);
	}
	/* What we abandoned is gone only if the controller was reset, or never heard of it. */
	if (ring->active && doorbell != ACL_DMA_NEVER_RUNG && next != id_of(ring->done) &&
	    !aclhost_ring_finished(ring))
		return false;

	spin_lock_irq(&ring->lock);
	if (doorbell == ACL_DMA_NEVER_RUNG || next != id_of(ring->done) ||
	    READ_ONCE(ring->board->fault) || ring->board->needs_recheck)
		ring->streaming = false;
	ring->done = next;
	ring->rung_before = next;
	ring->rung = next;
	ring->queued = next;
	ring->staged = next;
	ring->synced = true;
	WRITE_ONCE(ring->overdue, false);
	WRITE_ONCE(ring->active, false);
	spin_unlock_irq(&ring->lock);
	return true;
}

/* The register reads back where it exists. The controller must be idle. */
bool aclhost_ring_has_mode(struct aclhost_ring *ring)
{
	bool exists;

	writel(ACL_DMA_FLAG_EACH, ring->regs + ACL_DMA_MODE);
	exists = readl(ring->regs + ACL_DMA_MODE) & ACL_DMA_FLAG_EACH;
	writel(0, ring->regs + ACL_DMA_MODE);
	return exists;
}
