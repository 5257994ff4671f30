// SPDX-License-Identifier: GPL-2.0-only
/*
 * A board's notes must outlast this driver, and be readable when its BARs are
 * not. So they are copied to Cache Line Size, which PCI Express keeps only for
 * old software's sake: it is writable, and has no effect on a device.
 */
#include "board.h"

/* No real size is near this. */
#define SIGNATURE	0xe0
#define NOTE_BITS	GENMASK(3, 0)

void aclhost_load_notes(struct aclhost_board *board)
{
	u8 byte;

	if (!pci_read_config_byte(board->pdev, PCI_CACHE_LINE_SIZE, &byte) &&
	    (byte & ~NOTE_BITS) == SIGNATURE)
		board->notes = byte & NOTE_BITS;
}

static void store(struct aclhost_board *board)
{
	pci_write_config_byte(board->pdev, PCI_CACHE_LINE_SIZE,
			      board->notes ? SIGNATURE | board->notes : 0);
}

/* After anything that may have reset or restored configuration space. */
void aclhost_store_notes(struct aclhost_board *board)
{
	spin_lock_irq(&board->state_lock);
	store(board);
	spin_unlock_irq(&board->state_lock);
}

/* Any context. */
void aclhost_note(struct aclhost_board *board, u8 notes, bool on)
{
	unsigned long flags;

	spin_lock_irqsave(&board->state_lock, flags);
	notes = on ? board->notes | notes : board->notes & ~notes;
	if (notes != board->notes) {
		WRITE_ONCE(board->notes, notes);
		store(board);
	}
	spin_unlock_irqrestore(&board->state_lock, flags);
}
