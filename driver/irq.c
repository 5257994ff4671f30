// SPDX-License-Identifier: GPL-2.0-only
/*
 * The one MSI, which DMA and the kernel interrupt share.
 *
 * The kernel interrupt is a level, and the board sends an MSI only when the
 * masked level rises. So we mask it when it comes and unmask when the holder
 * waits again: if it is high by then, that makes a new edge.
 */
#include <linux/delay.h>
#include <linux/interrupt.h>

#include "board.h"
#include "trace.h"

#define WATCHDOG_MS	1500
#define POLL_MS		10

/* Needs irq_lock. A board is disarmed before it goes offline, so this needs no other. */
static bool is_pending(struct aclhost_board *board)
{
	u32 status;

	/* If the engine moves again, its next interrupt brings us back here. */
	if (!board->kernel_armed || aclhost_may_be_stalled(board))
		return false;
	status = aclhost_read(board, ACL_IRQ_STATUS);
	return (status & ACL_IRQ_KERNEL) && (status != U32_MAX || aclhost_bar_answers(board));
}

/* Needs irq_lock. */
static void mask(struct aclhost_board *board)
{
	aclhost_write(board, ACL_IRQ_ENABLE, 0);
	/* Pairs with read_to_user(): a read that begins after this is behind the write. */
	smp_store_release(&board->masks, board->masks + 1);
}

/*
 * Needs irq_lock. Each doorbell brings one MSI, so with none owed this is the kernels', and
 * we spare the read. Two MSIs may arrive as one. The count then stays too high, which is safe,
 * until a read has pushed out the last MSI of DMA that has ended.
 */
static bool msi_is_for_kernels(struct aclhost_board *board)
{
	int owed = atomic_read(&board->dma_msis_owed);

	if (!owed)
		return board->kernel_armed && !aclhost_may_be_stalled(board);
	if (!is_pending(board)) {
		atomic_dec(&board->dma_msis_owed);
		return false;
	}
	if (!READ_ONCE(board->lanes[false].ring.active) &&
	    !READ_ONCE(board->lanes[true].ring.active))
		atomic_sub(owed, &board->dma_msis_owed);
	return true;
}

static void deliver_if(struct aclhost_board *board, bool (*has_come)(struct aclhost_board *board))
{
	unsigned long flags;
	bool pending;

	spin_lock_irqsave(&board->irq_lock, flags);
	pending = has_come(board);
	if (pending) {
		mask(board);
		WRITE_ONCE(board->kernel_armed, false);
		WRITE_ONCE(board->kernel_fired, true);
		WRITE_ONCE(board->kernel_interrupts, board->kernel_interrupts + 1);
		trace_aclhost_kernel_interrupt(board);
	}
	spin_unlock_irqrestore(&board->irq_lock, flags);

	if (pending)
		wake_up_all(&board->kernel_wait);
}

static irqreturn_t handle_interrupt(int irq, void *data)
{
	struct aclhost_board *board = data;

	trace_aclhost_msi(board);
	WRITE_ONCE(board->interrupts, board->interrupts + 1);
	WRITE_ONCE(board->polling, false);

	/* DMA first: the link may be idle until its next batch is rung. */
	aclhost_ring_interrupt(&board->lanes[true].ring);
	aclhost_ring_interrupt(&board->lanes[false].ring);
	deliver_if(board, msi_is_for_kernels);
	return IRQ_HANDLED;
}

static void start_watchdog(struct aclhost_board *board)
{
	if (READ_ONCE(board->polling))
		mod_delayed_work(system_long_wq, &board->watchdog, msecs_to_jiffies(POLL_MS));
	else
		queue_delayed_work(system_long_wq, &board->watchdog, msecs_to_jiffies(WATCHDOG_MS));
}

/* Returns false if it was armed already. */
static bool arm(struct aclhost_board *board)
{
	bool was_armed;

	spin_lock_irq(&board->irq_lock);
	was_armed = board->kernel_armed;
	if (!was_armed) {
		/*
		 * The mask must have taken effect before it is lifted, or there is no edge.
		 * No read passes a write, so any that the holder has made since will do.
		 */
		if (READ_ONCE(board->masks_flushed) != board->masks &&
		    !aclhost_may_be_stalled(board))
			aclhost_read(board, ACL_IRQ_ENABLE);
		WRITE_ONCE(board->kernel_armed, true);
		WRITE_ONCE(board->kernel_fired, false);
		aclhost_write(board, ACL_IRQ_ENABLE, ACL_IRQ_KERNEL);
	}
	spin_unlock_irq(&board->irq_lock);

	start_watchdog(board);
	return !was_armed;
}

/* Afterwards the handler reads no register until somebody waits again. */
void aclhost_irq_disarm(struct aclhost_board *board)
{
	spin_lock_irq(&board->irq_lock);
	if (board->kernel_armed && !aclhost_has_sticky(board, ACLHOST_STICKY_STALLED))
		mask(board);
	WRITE_ONCE(board->kernel_armed, false);
	WRITE_ONCE(board->kernel_fired, false);
	spin_unlock_irq(&board->irq_lock);

	wake_up_all(&board->kernel_wait);
}

/* Then the handler will look soon. If it does not, DMA has stalled and a read would hang. */
static bool expects_dma_interrupt(struct aclhost_board *board)
{
	return !READ_ONCE(board->polling) &&
	       (aclhost_ring_owes_interrupt(&board->lanes[false].ring) ||
		aclhost_ring_owes_interrupt(&board->lanes[true].ring));
}

/* Delivers a kernel interrupt whose MSI did not come. The loss is counted first. */
static void look_at_line(struct aclhost_board *board)
{
	unsigned long seen = READ_ONCE(board->interrupts);
	bool pending;

	spin_lock_irq(&board->irq_lock);
	pending = !READ_ONCE(board->fault) && !expects_dma_interrupt(board) && is_pending(board);
	spin_unlock_irq(&board->irq_lock);

	if (pending) {
		aclhost_irq_expected(board, seen);
		deliver_if(board, is_pending);
	}
}

static void watch_line(struct work_struct *work)
{
	struct aclhost_board *board = container_of(work, struct aclhost_board, watchdog.work);

	look_at_line(board);
	if (READ_ONCE(board->kernel_armed) && !READ_ONCE(board->fault))
		start_watchdog(board);
}

static int arm_or_look(struct aclhost_board *board, struct file *file)
{
	int ret = aclhost_enter(board, file, ACLHOST_GATE_REGISTERS);
	bool was_armed;

	if (ret)
		return ret;
	was_armed = !arm(board);
	aclhost_leave(board, ACLHOST_GATE_REGISTERS);

	if (was_armed)
		look_at_line(board);
	return aclhost_fault_errno(board);
}

static bool has_news(struct aclhost_board *board, unsigned long seen)
{
	return READ_ONCE(board->kernel_interrupts) != seen || !READ_ONCE(board->kernel_armed) ||
	       READ_ONCE(board->fault);
}

int aclhost_wait_kernel(struct aclhost_board *board, struct file *file, u32 timeout_ms)
{
	unsigned long deadline = jiffies + msecs_to_jiffies(timeout_ms);
	unsigned long seen = READ_ONCE(board->kernel_interrupts);
	long ret, left;

	for (;;) {
		ret = arm_or_look(board, file);
		if (ret || READ_ONCE(board->kernel_interrupts) != seen)
			return ret;
		left = deadline - jiffies;
		if (left <= 0)
			return -ETIMEDOUT;

		ret = wait_event_interruptible_timeout(board->kernel_wait, has_news(board, seen),
						       left);
		if (READ_ONCE(board->kernel_interrupts) != seen)
			return 0;
		if (ret < 0)
			return -EINTR;
	}
}

__poll_t aclhost_poll(struct file *file, poll_table *table)
{
	struct aclhost_board *board = file->private_data;
	enum aclhost_fault fault;

	poll_wait(file, &board->kernel_wait, table);
	fault = READ_ONCE(board->fault);
	if (fault)
		return fault == ACLHOST_FAULT_REMOVED ? EPOLLERR | EPOLLHUP : EPOLLERR;
	if (READ_ONCE(board->owner) == file && READ_ONCE(board->kernel_fired))
		return EPOLLIN | EPOLLRDNORM;
	return 0;
}

int aclhost_irq_init(struct aclhost_board *board)
{
	struct pci_dev *pdev = board->pdev;
	int ret;

	INIT_DELAYED_WORK(&board->watchdog, watch_line);
	ret = pci_alloc_irq_vectors(pdev, 1, 1, PCI_IRQ_MSI);
	if (ret < 0) {
		pci_err(pdev, "no MSI (%d), which the board needs; is pci=nomsi set?\n", ret);
		return aclhost_refuse(pdev, ret, "no-msi", 0);
	}

	ret = request_irq(pci_irq_vector(pdev, 0), handle_interrupt, 0, KBUILD_MODNAME, board);
	if (ret)
		pci_free_irq_vectors(pdev);
	return ret;
}

void aclhost_irq_destroy(struct aclhost_board *board)
{
	cancel_delayed_work_sync(&board->watchdog);
	free_irq(pci_irq_vector(board->pdev, 0), board);
	pci_free_irq_vectors(board->pdev);
}
