// SPDX-License-Identifier: GPL-2.0-only
/* The PCIe link: whether it is up, and bringing it back. */
#include <linux/bitfield.h>
#include <linux/delay.h>

#include "board.h"

/* What PCI Express allows a device after its link has come up. */
#define LINK_SETTLE_US	100000
/* What the vendor's libraries allow an FPGA after JTAG, with errors still masked. */
#define LOAD_SETTLE_US	2000000
#define LINK_RETURN_MS	5000
#define RETRAIN_MS	1000
#define POLL_MS		20

static const int bars[] = { ACL_BAR_DMA, ACL_BAR_MAIN };

/* msleep() counts jiffies, and so can end early in a guest whose tick lags. */
static void settle(unsigned long us)
{
	usleep_range(us, us + 1000);
}

static u64 bar_address(struct pci_dev *pdev, int bar)
{
	return pci_resource_flags(pdev, bar) & IORESOURCE_MEM ? pci_bus_address(pdev, bar) : 0;
}

/* Enabling the device sets Command again, but not the BARs. */
static bool bars_were_cleared(struct pci_dev *pdev)
{
	int reg = PCI_BASE_ADDRESS_0 + 4 * ACL_BAR_MAIN;
	u32 low, high = 0;

	if (!bar_address(pdev, ACL_BAR_MAIN) || pci_read_config_dword(pdev, reg, &low))
		return false;
	if (low & PCI_BASE_ADDRESS_MEM_TYPE_64)
		pci_read_config_dword(pdev, reg + 4, &high);
	return !(low & PCI_BASE_ADDRESS_MEM_MASK) && !high;
}

/*
 * A board that was reset while no driver had it has no saved state. This puts back
 * what enumeration gave it, since some hosts do not survive a read that nobody answers.
 */
void aclhost_restore_bars(struct pci_dev *pdev)
{
	struct pci_dev *port = pci_upstream_bridge(pdev);
	unsigned int i;

	if (!bars_were_cleared(pdev))
		return;

	settle(LINK_SETTLE_US);
	for (i = 0; i < ARRAY_SIZE(bars); i++) {
		int reg = PCI_BASE_ADDRESS_0 + 4 * bars[i];
		u64 address = bar_address(pdev, bars[i]);

		if (!address)
			continue;
		pci_write_config_dword(pdev, reg, lower_32_bits(address));
		if (pci_resource_flags(pdev, bars[i]) & IORESOURCE_MEM_64)
			pci_write_config_dword(pdev, reg + 4, upper_32_bits(address));
	}
	if (port && pci_is_pcie(port))
		pcie_set_mps(pdev, pcie_get_mps(port));
}

/* Only a link that dropped does this behind our back, and that resets the static region too. */
bool aclhost_config_was_reset(struct aclhost_board *board)
{
	return !(aclhost_read_command(board) & PCI_COMMAND_MEMORY) ||
	       bars_were_cleared(board->pdev);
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
	/* Retraining sets this bit. Linux takes it for a failing link, and may drop to Gen1. */
	pcie_capability_write_word(port, PCI_EXP_LNKSTA, PCI_EXP_LNKSTA_LBMS);
}

static bool link_returns(struct aclhost_board *board)
{
	return aclhost_fault_errno(board) != -ENODEV &&
	       await(board, pci_device_is_present, board->pdev, LINK_RETURN_MS);
}

/* After JTAG programming: give the link time to return and settle, and bring it up to speed. */
void aclhost_await_link(struct aclhost_board *board, bool was_replaced)
{
	bool is_back = link_returns(board);

	if (was_replaced || aclhost_fault_errno(board) == -ENODEV ||
	    (is_back && aclhost_config_was_reset(board)))
		settle(LOAD_SETTLE_US);
	if (is_back && link_returns(board))
		aclhost_retrain_link(board);
}

void aclhost_restore_config(struct aclhost_board *board)
{
	pci_load_saved_state(board->pdev, board->config);
	pci_restore_state(board->pdev);
	/* The link may have dropped during a probe under a guard, just before that was saved. */
	if (aclhost_config_was_reset(board)) {
		aclhost_restore_bars(board->pdev);
		pci_write_config_word(board->pdev, PCI_COMMAND,
				      aclhost_read_command(board) | PCI_COMMAND_MEMORY);
	}
	aclhost_store_sticky(board);
	aclhost_clock_doubt(board);
	aclhost_retrain_link(board);
}

/* Returns whether configuration space answers, and restores it if it was reset. */
bool aclhost_recover_link(struct aclhost_board *board)
{
	if (!aclhost_config_answers(board))
		return false;
	if (aclhost_config_was_reset(board)) {
		settle(LINK_SETTLE_US);
		aclhost_set_sticky(board, ACLHOST_STICKY_STALLED, false);
		aclhost_doubt_design(board);
		aclhost_restore_config(board);
	}
	return true;
}
