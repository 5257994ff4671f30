// SPDX-License-Identifier: GPL-2.0-only
/*
 * Resetting a board's bus. The boards have no function-level reset, and the one
 * that Linux would choose, by way of D3hot, does not reach the DMA engine.
 */
#include "board.h"

static int count_device(struct pci_dev *pdev, void *count)
{
	++*(unsigned int *)count;
	return 0;
}

/* The PCI core calls recovery.c on the way, so the caller must not have access. */
static int reset_bus(struct aclhost_board *board)
{
	unsigned int devices = 0;
	int ret;

	if (READ_ONCE(board->offline))
		return aclhost_fault_errno(board) ?: -EIO;
	if (!pci_upstream_bridge(board->pdev))
		return -EOPNOTSUPP;
	pci_walk_bus(board->pdev->bus, count_device, &devices);
	if (devices > 1)
		return -EXDEV;

	ret = pci_reset_bus(board->pdev);
	if (ret != -ENOTTY)
		return ret;
	/* The core says the same of a device that did not return. Examining it names that. */
	return pci_device_is_present(board->pdev) ? -EOPNOTSUPP : 0;
}

static int restart(struct aclhost_board *board)
{
	if (!board->offline && pci_device_is_present(board->pdev)) {
		aclhost_note(board, ACLHOST_NOTE_STALLED, false);
		/* What the core saved is all ones if the link was dead. */
		aclhost_restore_config(board);
	}
	aclhost_examine(board);
	return aclhost_fault_errno(board);
}

int aclhost_reset(struct aclhost_board *board, struct file *file)
{
	int ret;

	if (READ_ONCE(board->owner) != file)
		return -EPERM;
	if (mutex_lock_killable(&board->reset_lock))
		return -EINTR;

	ret = reset_bus(board);
	if (!ret) {
		/* Not killable, or the board would stay noted as stalled. */
		aclhost_lock(board);
		ret = restart(board);
		aclhost_unlock(board);
	}
	mutex_unlock(&board->reset_lock);
	return ret;
}
