// SPDX-License-Identifier: GPL-2.0-only
/* What is known to be wrong with a board. Every other file may report here. */
#include "board.h"
#include "trace.h"

/* No real Cache Line Size is near this. */
#define SIGNATURE	0xe0
#define STICKY_BITS	GENMASK(3, 0)

static const struct {
	const char *name;
	const char *advice;	/* for the log; none if the operator caused it */
} faults[] = {
	[ACLHOST_FAULT_NONE] = { "none" },
	[ACLHOST_FAULT_REMOVED] = { "removed" },
	[ACLHOST_FAULT_LINK] = { "link", "the board answers all ones; check its power and slot" },
	[ACLHOST_FAULT_BUS_ERROR] = { "bus-error",
		"a PCIe error ends the job; if recovery fails, remove the device and rescan" },
	[ACLHOST_FAULT_RESET] = { "reset" },
	[ACLHOST_FAULT_SUSPEND] = { "suspend" },
	[ACLHOST_FAULT_DMA_STALL] = { "dma-stall",
		"DMA did not finish; run 'aclhost reset', else program over JTAG or power-cycle" },
	[ACLHOST_FAULT_MEMORY] = { "memory",
		"board memory failed calibration; check the modules and power-cycle the board" },
	[ACLHOST_FAULT_IMAGE] = { "image",
		"partial reconfiguration did not complete; program a good image" },
	[ACLHOST_FAULT_VERSION] = { "version",
		"the base image is of an unknown version; power-cycle the board" },
	[ACLHOST_FAULT_JTAG] = { "jtag" },
	[ACLHOST_FAULT_CLOCK] = { "clock",
		"the kernel clock's PLL is not locked; program over JTAG or power-cycle" },
	[ACLHOST_FAULT_KERNELS] = { "kernels",
		"the kernels stay in reset or do not answer; program a good image" },
};

const char *aclhost_fault_name(enum aclhost_fault fault)
{
	return faults[fault].name;
}

int aclhost_fault_errno(const struct aclhost_board *board)
{
	switch (READ_ONCE(board->fault)) {
	case ACLHOST_FAULT_NONE:
		return 0;
	case ACLHOST_FAULT_REMOVED:
		return -ENODEV;
	default:
		return -EIO;
	}
}

/* The same for what needs no design: programming, and the DMA engine. */
int aclhost_base_errno(const struct aclhost_board *board)
{
	return aclhost_is_design_fault(READ_ONCE(board->fault)) ? 0 : aclhost_fault_errno(board);
}

/* The first fault is the cause of those that follow, unless programming could clear it. */
static bool supersedes(enum aclhost_fault fault, enum aclhost_fault old)
{
	if (fault == old || old == ACLHOST_FAULT_REMOVED)
		return false;
	/* The way back from a lost link is another once the kernel's error recovery has begun. */
	if (old == ACLHOST_FAULT_LINK && fault == ACLHOST_FAULT_BUS_ERROR)
		return true;
	return fault == ACLHOST_FAULT_REMOVED || fault == ACLHOST_FAULT_JTAG ||
	       old == ACLHOST_FAULT_NONE || aclhost_is_design_fault(old);
}

/* Record a fault and make all that waits notice. Any context. */
void aclhost_fail(struct aclhost_board *board, enum aclhost_fault fault)
{
	unsigned long flags;
	bool is_new;

	spin_lock_irqsave(&board->state_lock, flags);
	is_new = supersedes(fault, board->fault);
	if (is_new) {
		WRITE_ONCE(board->fault, fault);
		WRITE_ONCE(board->faults, board->faults + !!faults[fault].advice);
		trace_aclhost_fault(board, faults[fault].name);
	}
	spin_unlock_irqrestore(&board->state_lock, flags);

	if (is_new && faults[fault].advice)
		dev_err_ratelimited(&board->pdev->dev, "%s\n", faults[fault].advice);

	wake_up_all(&board->claim_wait);
	wake_up_all(&board->kernel_wait);
	wake_up_all(&board->lanes[false].ring.wait);
	wake_up_all(&board->lanes[true].ring.wait);
}

/* Clear this fault, but not one that has taken its place meanwhile. */
void aclhost_forget_fault(struct aclhost_board *board, enum aclhost_fault fault)
{
	spin_lock_irq(&board->state_lock);
	if (board->fault == fault && fault != ACLHOST_FAULT_REMOVED)
		WRITE_ONCE(board->fault, ACLHOST_FAULT_NONE);
	spin_unlock_irq(&board->state_lock);
}

/* The board had the fault @old, and has been seen to have @found. Either may be none. */
void aclhost_replace_fault(struct aclhost_board *board, enum aclhost_fault old,
			   enum aclhost_fault found)
{
	if (found == old)
		return;
	aclhost_forget_fault(board, old);
	if (found)
		aclhost_fail(board, found);
}

/* Whether the static region's registers may be used, whatever else is wrong. */
bool aclhost_base_reachable(const struct aclhost_board *board)
{
	enum aclhost_fault fault = READ_ONCE(board->fault);

	return !READ_ONCE(board->offline) &&
	       (fault == ACLHOST_FAULT_NONE || aclhost_is_design_fault(fault) ||
		fault == ACLHOST_FAULT_MEMORY || fault == ACLHOST_FAULT_CLOCK);
}

/*
 * The sticky flags must outlast this driver, and be readable when the BARs are
 * not. So they are copied to Cache Line Size, which PCI Express keeps only for
 * old software's sake: it is writable, and has no effect on a device.
 */
void aclhost_load_sticky(struct aclhost_board *board)
{
	u8 byte;

	if (!pci_read_config_byte(board->pdev, PCI_CACHE_LINE_SIZE, &byte) &&
	    (byte & ~STICKY_BITS) == SIGNATURE)
		board->sticky = byte & STICKY_BITS;
}

static void store(struct aclhost_board *board)
{
	pci_write_config_byte(board->pdev, PCI_CACHE_LINE_SIZE,
			      board->sticky ? SIGNATURE | board->sticky : 0);
}

/* After anything that may have reset or restored configuration space. */
void aclhost_store_sticky(struct aclhost_board *board)
{
	spin_lock_irq(&board->state_lock);
	store(board);
	spin_unlock_irq(&board->state_lock);
}

/* Any context. */
void aclhost_set_sticky(struct aclhost_board *board, u8 sticky, bool on)
{
	unsigned long flags;

	spin_lock_irqsave(&board->state_lock, flags);
	sticky = on ? board->sticky | sticky : board->sticky & ~sticky;
	if (sticky != board->sticky) {
		WRITE_ONCE(board->sticky, sticky);
		store(board);
	}
	spin_unlock_irqrestore(&board->state_lock, flags);
}

u16 aclhost_read_command(struct aclhost_board *board)
{
	u16 command;

	return pci_read_config_word(board->pdev, PCI_COMMAND, &command) ? U16_MAX : command;
}

bool aclhost_config_answers(struct aclhost_board *board)
{
	return aclhost_read_command(board) != U16_MAX;
}

/* Asks configuration space, which answers even if the BARs do not. Fails the board if not. */
bool aclhost_link_alive(struct aclhost_board *board)
{
	u16 command = pci_channel_offline(board->pdev) ? U16_MAX : aclhost_read_command(board);

	if (command != U16_MAX && (command & PCI_COMMAND_MEMORY))
		return true;

	aclhost_fail(board, ACLHOST_FAULT_LINK);
	return false;
}

/* Settles whether a reading of all ones was data. Fails the board if not. */
bool aclhost_bar_answers(struct aclhost_board *board)
{
	if (!aclhost_link_alive(board))
		return false;
	if (!aclhost_may_be_stalled(board) && aclhost_read(board, ACL_VERSION) != U32_MAX)
		return true;

	if (aclhost_link_alive(board)) {
		aclhost_set_sticky(board, ACLHOST_STICKY_STALLED, true);
		aclhost_fail(board, ACLHOST_FAULT_DMA_STALL);
	}
	return false;
}

/*
 * The only place that switches bus mastering; call it after a change of owner or
 * fault. The engine survives being cut off only while idle, and a fault that may
 * have left it busy gives way to no other before aclhost_dma_recover() succeeds.
 */
void aclhost_update_master(struct aclhost_board *board)
{
	enum aclhost_fault fault = READ_ONCE(board->fault);

	if (board->offline)
		return;
	if (board->owner && (fault == ACLHOST_FAULT_NONE || aclhost_is_design_fault(fault)))
		pci_set_master(board->pdev);
	else
		pci_clear_master(board->pdev);
}
