// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeping the loss of a board's link from the host, at the port above the board.
 * Many servers restart on it, above all those whose firmware handles PCIe errors.
 * So we write the port's registers whoever owns them, and believe what reads back.
 */
#include "board.h"

#define UNCORRECTABLE_LINK_ERRORS	(PCI_ERR_UNC_SURPDN | PCI_ERR_UNC_DLP)
#define CORRECTABLE_LINK_ERRORS		(PCI_ERR_COR_RCVR | PCI_ERR_COR_BAD_TLP | \
					 PCI_ERR_COR_BAD_DLLP | PCI_ERR_COR_REP_ROLL | \
					 PCI_ERR_COR_REP_TIMER)
/* Firmware may have lowered the severity of Surprise Down. */
#define REPORTS				(PCI_EXP_DEVCTL_FERE | PCI_EXP_DEVCTL_NFERE)

static bool mask_errors(struct aclhost_port_state *saved)
{
	struct pci_dev *port = saved->port;
	int aer = pci_find_ext_capability(port, PCI_EXT_CAP_ID_ERR);
	u32 mask;

	saved->aer = aer;
	if (!aer)
		return false;

	pci_read_config_dword(port, aer + PCI_ERR_UNCOR_MASK, &saved->uncorrectable);
	pci_read_config_dword(port, aer + PCI_ERR_COR_MASK, &saved->correctable);
	pci_write_config_dword(port, aer + PCI_ERR_UNCOR_MASK,
			       saved->uncorrectable | UNCORRECTABLE_LINK_ERRORS);
	pci_write_config_dword(port, aer + PCI_ERR_COR_MASK,
			       saved->correctable | CORRECTABLE_LINK_ERRORS);
	return !pci_read_config_dword(port, aer + PCI_ERR_UNCOR_MASK, &mask) &&
	       (mask & PCI_ERR_UNC_SURPDN);
}

/* Masked errors are still recorded, and would be reported on unmasking. */
static void unmask_errors(const struct aclhost_port_state *saved)
{
	struct pci_dev *port = saved->port;
	int aer = saved->aer;

	if (!aer)
		return;
	pci_write_config_dword(port, aer + PCI_ERR_UNCOR_STATUS, UNCORRECTABLE_LINK_ERRORS);
	pci_write_config_dword(port, aer + PCI_ERR_COR_STATUS, CORRECTABLE_LINK_ERRORS);
	pci_write_config_dword(port, aer + PCI_ERR_UNCOR_MASK, saved->uncorrectable);
	pci_write_config_dword(port, aer + PCI_ERR_COR_MASK, saved->correctable);
}

/* A port reports an uncorrectable error if either of the two registers lets it. */
static bool stop_reports(struct aclhost_port_state *saved)
{
	struct pci_dev *port = saved->port;
	u16 command, control;

	pci_read_config_word(port, PCI_COMMAND, &command);
	pcie_capability_read_word(port, PCI_EXP_DEVCTL, &control);
	saved->serr = command & PCI_COMMAND_SERR;
	saved->reports = control & REPORTS;
	pci_write_config_word(port, PCI_COMMAND, command & ~PCI_COMMAND_SERR);
	pcie_capability_clear_word(port, PCI_EXP_DEVCTL, REPORTS);

	return !pci_read_config_word(port, PCI_COMMAND, &command) &&
	       !pcie_capability_read_word(port, PCI_EXP_DEVCTL, &control) &&
	       !(command & PCI_COMMAND_SERR) && !(control & REPORTS);
}

static void resume_reports(const struct aclhost_port_state *saved)
{
	struct pci_dev *port = saved->port;
	u16 command;

	if (!saved->serr && !saved->reports)
		return;
	pcie_capability_write_word(port, PCI_EXP_DEVSTA, PCI_EXP_DEVSTA_FED | PCI_EXP_DEVSTA_NFED);
	pcie_capability_set_word(port, PCI_EXP_DEVCTL, saved->reports);
	if (!pci_read_config_word(port, PCI_COMMAND, &command))
		pci_write_config_word(port, PCI_COMMAND, command | saved->serr);
}

/* Hot-plug would take the lost link for a removal, and switch off the card in mid-load. */
static void keep_power(struct aclhost_port_state *saved)
{
	u32 slot;

	pcie_capability_read_dword(saved->port, PCI_EXP_SLTCAP, &slot);
	saved->ignores_hotplug = (slot & PCI_EXP_SLTCAP_PCP) && !saved->port->ignore_hotplug;
	if (saved->ignores_hotplug)
		saved->port->ignore_hotplug = 1;
}

/* Returns whether the host is safe now. Either way, aclhost_restore_port() must follow. */
bool aclhost_protect_port(struct pci_dev *pdev, struct aclhost_port_state *saved)
{
	*saved = (struct aclhost_port_state){ .port = pci_dev_get(pci_upstream_bridge(pdev)) };
	if (!saved->port || !pci_is_pcie(saved->port))
		return false;

	keep_power(saved);
	return mask_errors(saved) || stop_reports(saved);
}

void aclhost_restore_port(const struct aclhost_port_state *saved)
{
	unmask_errors(saved);
	resume_reports(saved);
	if (saved->ignores_hotplug)
		saved->port->ignore_hotplug = 0;
	pci_dev_put(saved->port);
}
