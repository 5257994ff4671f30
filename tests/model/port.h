/* SPDX-License-Identifier: GPL-2.0-only */
/* What QEMU's root port lacks for a link that comes and goes. */
#ifndef TESTS_MODEL_PORT_H
#define TESTS_MODEL_PORT_H

#include "hw/pci/pci.h"

/* The values of the knob firmware_port. */
enum port_firmware {
	FIRMWARE_NONE,
	FIRMWARE_KEEPS_MASK,
	FIRMWARE_KEEPS_ALL,
};

/* Lets the port report Surprise Down, and lets the guest mask it. */
void port_prepare(PCIDevice *port);
/* Makes it a slot without button or power switch, whose presence is that of the link. */
void port_sense_presence_by_link(PCIDevice *port);
void port_show_link(PCIDevice *port, bool up);
void port_signal_presence(PCIDevice *port);
/* Undoes what firmware does not let the guest change. */
void port_apply_firmware(PCIDevice *port, enum port_firmware firmware);
bool port_reports_loss(const PCIDevice *port, enum port_firmware firmware);
/* Records the error, and reports it unless it is masked. */
void port_surprise_down(PCIDevice *port);
void port_show_retrained(PCIDevice *port);
bool port_write_cuts_power(const PCIDevice *port, uint32_t offset, uint32_t value);
bool port_write_retrains(const PCIDevice *port, uint32_t offset, uint32_t value);

#endif
