// SPDX-License-Identifier: GPL-2.0-only
#include "qemu/osdep.h"

#include "tests/model/port.h"

#include "hw/pci/msix.h"
#include "hw/pci/pcie.h"
#include "qapi/qmp/qdict.h"
#include "sysemu/sysemu.h"

static uint8_t *express(const PCIDevice *port, unsigned int offset)
{
	return port->config + port->exp.exp_cap + offset;
}

void port_prepare(PCIDevice *port)
{
	pci_long_test_and_set_mask(express(port, PCI_EXP_LNKCAP), PCI_EXP_LNKCAP_SDERC);
	pci_long_test_and_set_mask(port->wmask + port->exp.aer_cap + PCI_ERR_UNCOR_MASK,
				   PCI_ERR_UNC_SURPDN);
	pci_word_test_and_set_mask(port->w1cmask + port->exp.exp_cap + PCI_EXP_LNKSTA,
				   PCI_EXP_LNKSTA_LBMS);
}

void port_apply_firmware(PCIDevice *port, enum port_firmware firmware)
{
	if (firmware >= FIRMWARE_KEEPS_MASK)
		pci_long_test_and_clear_mask(port->config + port->exp.aer_cap + PCI_ERR_UNCOR_MASK,
					     PCI_ERR_UNC_SURPDN);
	if (firmware >= FIRMWARE_KEEPS_ALL)
		pci_word_test_and_set_mask(express(port, PCI_EXP_DEVCTL), PCI_EXP_DEVCTL_FERE);
}

bool port_reports_loss(const PCIDevice *port, enum port_firmware firmware)
{
	if (pci_get_long(port->config + port->exp.aer_cap + PCI_ERR_UNCOR_MASK) &
	    PCI_ERR_UNC_SURPDN)
		return false;
	return firmware != FIRMWARE_KEEPS_MASK ||
	       pci_get_word(port->config + PCI_COMMAND) & PCI_COMMAND_SERR ||
	       pci_get_word(express(port, PCI_EXP_DEVCTL)) & PCI_EXP_DEVCTL_FERE;
}

/* QEMU deletes the device in a slot that the guest switches off, so this slot cannot be. */
void port_sense_presence_by_link(PCIDevice *port)
{
	pci_long_test_and_clear_mask(express(port, PCI_EXP_SLTCAP),
				     PCI_EXP_SLTCAP_ABP | PCI_EXP_SLTCAP_PCP);
}

static void set_bit_to(uint8_t *word, uint16_t bit, bool on)
{
	pci_set_word_by_mask(word, bit, on);
}

void port_show_link(PCIDevice *port, bool up)
{
	set_bit_to(express(port, PCI_EXP_LNKSTA), PCI_EXP_LNKSTA_DLLLA, up);
	if (!(pci_get_long(express(port, PCI_EXP_SLTCAP)) & PCI_EXP_SLTCAP_PCP))
		set_bit_to(express(port, PCI_EXP_SLTSTA), PCI_EXP_SLTSTA_PDS, up);
}

void port_signal_presence(PCIDevice *port)
{
	set_bit_to(express(port, PCI_EXP_SLTSTA), PCI_EXP_SLTSTA_PDC, true);
	if (pci_get_word(express(port, PCI_EXP_SLTCTL)) & PCI_EXP_SLTCTL_HPIE && msix_enabled(port))
		msix_notify(port, pcie_cap_flags_get_vector(port));
}

/* The monitor's command is the only way into QEMU's error logic that it exports. */
void port_surprise_down(PCIDevice *port)
{
	uint32_t capabilities = pci_get_long(express(port, PCI_EXP_LNKCAP));
	QDict *arguments = qdict_new();

	qdict_put_str(arguments, "id", port->qdev.id);
	qdict_put_str(arguments, "error_status", "SDN");
	hmp_pcie_aer_inject_error(NULL, arguments);
	qobject_unref(arguments);
	/* QEMU writes the 16-bit device status as 32 bits, over the start of this register. */
	pci_set_long(express(port, PCI_EXP_LNKCAP), capabilities);
}

bool port_write_retrains(const PCIDevice *port, uint32_t offset, uint32_t value)
{
	return offset == (uint32_t)port->exp.exp_cap + PCI_EXP_LNKCTL && value & PCI_EXP_LNKCTL_RL;
}

void port_show_retrained(PCIDevice *port)
{
	set_bit_to(express(port, PCI_EXP_LNKSTA), PCI_EXP_LNKSTA_LBMS, true);
}

bool port_write_cuts_power(const PCIDevice *port, uint32_t offset, uint32_t value)
{
	return offset == (uint32_t)port->exp.exp_cap + PCI_EXP_SLTCTL && value & PCI_EXP_SLTCTL_PCC;
}
