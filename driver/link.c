// SPDX-License-Identifier: GPL-2.0-only
/* The PCIe link: whether it is up, bringing it back, and keeping its loss from the host. */
#include <linux/bitfield.h>
#include <linux/delay.h>

#include "board.h"

/* What PCI Express allows a device after its link has come up. */
#define LINK_SETTLE_US	100000
#define LINK_RETURN_MS	5000
#define RETRAIN_MS	1000
#define POLL_MS		20

#define UNCORRECTABLE_LINK_ERRORS	(PCI_ERR_UNC_SURPDN | PCI_ERR_UNC_DLP)
#define CORRECTABLE_LINK_ERRORS		(PCI_ERR_COR_RCVR | PCI_ERR_COR_BAD_TLP | \
					 PCI_ERR_COR_BAD_DLLP | PCI_ERR_COR_REP_ROLL | \
					 PCI_ERR_COR_REP_TIMER)

static u16 read_command(struct aclhost_board *board)
{
	u16 command;

	return pci_read_config_word(board->pdev, PCI_COMMAND, &command) ? U16_MAX : command;
}

bool aclhost_config_answers(struct aclhost_board *board)
{
	return read_command(board) != U16_MAX;
}

/* Only a link that dropped does this behind our back, and that resets the static region too. */
bool aclhost_config_was_reset(struct aclhost_board *board)
{
	return !(read_command(board) & PCI_COMMAND_MEMORY);
}

/* Asks configuration space, which answers even if the BARs do not. Fails the board if not. */
bool aclhost_link_alive(struct aclhost_board *board)
{
	u16 command = pci_channel_offline(board->pdev) ? U16_MAX : read_command(board);

	if (command != U16_MAX && (command & PCI_COMMAND_MEMORY))
		return true;

	aclhost_fail(board, ACLHOST_FAULT_LINK);
	return false;
}

static bool training_ended(struct pci_dev *port)
{
	u16 status;

	return pcie_capability_read_word(port, PCI_EXP_LNKSTA, &status) ||
	       !(status & PCI_EXP_LNKSTA_LT);
}

static bool await(struct aclhost_board *board, bool (*condition)(struct pci_dev *),
		  struct pci_dev *pdev, unsigned int timeout_ms)
{
	unsigned long deadline = jiffies + msecs_to_jiffies(timeout_ms);

	while (!condition(pdev)) {
		if (time_after(jiffies, deadline) || aclhost_fault_errno(board) == -ENODEV)
			return false;
		msleep(POLL_MS);
	}
	return true;
}

/* A link that comes back by itself often stays at Gen1. */
void aclhost_retrain_link(struct aclhost_board *board)
{
	struct pci_dev *pdev = board->pdev, *port = pci_upstream_bridge(pdev);
	u32 capable;
	u16 status;

	if (!port || pcie_capability_read_dword(pdev, PCI_EXP_LNKCAP, &capable) ||
	    pcie_capability_read_word(pdev, PCI_EXP_LNKSTA, &status))
		return;
	if (FIELD_GET(PCI_EXP_LNKSTA_CLS, status) >= FIELD_GET(PCI_EXP_LNKCAP_SLS, capable) &&
	    FIELD_GET(PCI_EXP_LNKSTA_NLW, status) >= FIELD_GET(PCI_EXP_LNKCAP_MLW, capable))
		return;

	pcie_capability_set_word(port, PCI_EXP_LNKCTL, PCI_EXP_LNKCTL_RL);
	if (!await(board, training_ended, port, RETRAIN_MS))
		pci_warn(pdev, "the link did not finish retraining\n");
}

/* After JTAG programming: give the link time to return, and bring it up to speed. */
void aclhost_await_link(struct aclhost_board *board)
{
	if (aclhost_fault_errno(board) != -ENODEV &&
	    await(board, pci_device_is_present, board->pdev, LINK_RETURN_MS))
		aclhost_retrain_link(board);
}

void aclhost_restore_config(struct aclhost_board *board)
{
	pci_load_saved_state(board->pdev, board->config);
	pci_restore_state(board->pdev);
	aclhost_store_notes(board);
	aclhost_clock_doubt(board);
	aclhost_retrain_link(board);
}

/* Returns whether configuration space answers, and restores it if it was reset. */
bool aclhost_recover_link(struct aclhost_board *board)
{
	if (!aclhost_config_answers(board))
		return false;
	if (aclhost_config_was_reset(board)) {
		/* msleep() counts jiffies, and so can end early in a guest whose tick lags. */
		usleep_range(LINK_SETTLE_US, LINK_SETTLE_US + 1000);
		aclhost_note(board, ACLHOST_NOTE_STALLED, false);
		aclhost_doubt_design(board);
		aclhost_restore_config(board);
	}
	return true;
}

static int find_aer(struct pci_dev *port)
{
	return port ? pci_find_ext_capability(port, PCI_EXT_CAP_ID_ERR) : 0;
}

bool aclhost_can_mask_link_errors(struct pci_dev *pdev)
{
	struct pci_bus *root = pdev->bus;

	while (root->parent)
		root = root->parent;
	return find_aer(pci_upstream_bridge(pdev)) && to_pci_host_bridge(root->bridge)->native_aer;
}

/* Does nothing where firmware owns the port's error registers. */
void aclhost_mask_link_errors(struct aclhost_board *board, struct aclhost_link_masks *saved)
{
	struct pci_dev *port = pci_upstream_bridge(board->pdev);
	int aer = find_aer(port);

	if (!aer || !board->masks_link_errors)
		return;

	saved->port = pci_dev_get(port);
	pci_read_config_dword(port, aer + PCI_ERR_UNCOR_MASK, &saved->uncorrectable);
	pci_read_config_dword(port, aer + PCI_ERR_COR_MASK, &saved->correctable);
	pci_write_config_dword(port, aer + PCI_ERR_UNCOR_MASK,
			       saved->uncorrectable | UNCORRECTABLE_LINK_ERRORS);
	pci_write_config_dword(port, aer + PCI_ERR_COR_MASK,
			       saved->correctable | CORRECTABLE_LINK_ERRORS);
}

/* Masked errors are still recorded, and would be reported on unmasking. */
void aclhost_unmask_link_errors(const struct aclhost_link_masks *saved)
{
	struct pci_dev *port = saved->port;
	int aer = find_aer(port);

	if (aer) {
		pci_write_config_dword(port, aer + PCI_ERR_UNCOR_STATUS, UNCORRECTABLE_LINK_ERRORS);
		pci_write_config_dword(port, aer + PCI_ERR_COR_STATUS, CORRECTABLE_LINK_ERRORS);
		pci_write_config_dword(port, aer + PCI_ERR_UNCOR_MASK, saved->uncorrectable);
		pci_write_config_dword(port, aer + PCI_ERR_COR_MASK, saved->correctable);
	}
	pci_dev_put(port);
}
