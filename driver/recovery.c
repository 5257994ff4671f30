// SPDX-License-Identifier: GPL-2.0-only
/*
 * The board goes away and may come back: removal, reset, bus errors, suspend.
 * Its memory and image may not survive any of them, so the holder loses it.
 */
#include <linux/pm.h>

#include "board.h"

/* Needs exclusive access. */
void aclhost_set_offline(struct aclhost_board *board, enum aclhost_fault fault)
{
	aclhost_quiesce(board);
	aclhost_fail(board, fault);
	aclhost_update_master(board);

	mutex_lock(&board->sensor_lock);
	WRITE_ONCE(board->offline, board->offline | BIT(fault));
	mutex_unlock(&board->sensor_lock);
}

/* On return no call is using the hardware, and no transfer is running. */
void aclhost_take_offline(struct aclhost_board *board, enum aclhost_fault fault)
{
	/* This makes running calls give up their access. */
	aclhost_fail(board, fault);

	aclhost_lock(board);
	aclhost_set_offline(board, fault);
	aclhost_unlock(board);
}

static void bring_online(struct aclhost_board *board, enum aclhost_fault fault)
{
	aclhost_lock(board);
	WRITE_ONCE(board->offline, board->offline & ~BIT(fault));
	aclhost_store_sticky(board);
	aclhost_clock_doubt(board);
	if (!board->owner)
		aclhost_examine(board);
	aclhost_unlock(board);

	wake_up_all(&board->claim_wait);
}

static pci_ers_result_t aclhost_error_detected(struct pci_dev *pdev, pci_channel_state_t state)
{
	struct aclhost_board *board = pci_get_drvdata(pdev);

	aclhost_take_offline(board, ACLHOST_FAULT_BUS_ERROR);
	/* The core answers a fatal error with a reset of the bus. */
	if (state == pci_channel_io_frozen)
		aclhost_set_sticky(board, ACLHOST_STICKY_STALLED, false);
	return state == pci_channel_io_perm_failure ? PCI_ERS_RESULT_DISCONNECT :
						      PCI_ERS_RESULT_NEED_RESET;
}

static pci_ers_result_t aclhost_slot_reset(struct pci_dev *pdev)
{
	struct aclhost_board *board = pci_get_drvdata(pdev);

	if (!pci_device_is_present(pdev))
		return PCI_ERS_RESULT_DISCONNECT;

	pci_load_saved_state(pdev, board->config);
	pci_restore_state(pdev);
	return PCI_ERS_RESULT_RECOVERED;
}

static void aclhost_error_resume(struct pci_dev *pdev)
{
	bring_online(pci_get_drvdata(pdev), ACLHOST_FAULT_BUS_ERROR);
}

static void aclhost_reset_prepare(struct pci_dev *pdev)
{
	aclhost_take_offline(pci_get_drvdata(pdev), ACLHOST_FAULT_RESET);
}

static void aclhost_reset_done(struct pci_dev *pdev)
{
	bring_online(pci_get_drvdata(pdev), ACLHOST_FAULT_RESET);
}

const struct pci_error_handlers aclhost_error_handlers = {
	.error_detected = aclhost_error_detected,
	.slot_reset = aclhost_slot_reset,
	.resume = aclhost_error_resume,
	.reset_prepare = aclhost_reset_prepare,
	.reset_done = aclhost_reset_done,
};

static int __maybe_unused aclhost_suspend(struct device *dev)
{
	aclhost_take_offline(dev_get_drvdata(dev), ACLHOST_FAULT_SUSPEND);
	return 0;
}

static int __maybe_unused aclhost_resume(struct device *dev)
{
	bring_online(dev_get_drvdata(dev), ACLHOST_FAULT_SUSPEND);
	return 0;
}

const struct dev_pm_ops aclhost_pm_ops = {
	SET_SYSTEM_SLEEP_PM_OPS(aclhost_suspend, aclhost_resume)
};

static int count_device(struct pci_dev *pdev, void *count)
{
	++*(unsigned int *)count;
	return 0;
}

/*
 * The boards have no function-level reset, and the one that Linux would choose, by
 * way of D3hot, does not reach the DMA engine. The PCI core calls the handlers above
 * on the way, so the caller must not have access.
 */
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
		aclhost_set_sticky(board, ACLHOST_STICKY_STALLED, false);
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
		/* Not killable, or the board would stay flagged as stalled. */
		aclhost_lock(board);
		ret = restart(board);
		aclhost_unlock(board);
	}
	mutex_unlock(&board->reset_lock);
	return ret;
}
