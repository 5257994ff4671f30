// SPDX-License-Identifier: GPL-2.0-only
/* A board's health: finding out, recording faults, and reporting. */
#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/module.h>

#include "board.h"
#include "trace.h"

#define CALIBRATION_TRIES	8
#define CALIBRATION_MS		400

static unsigned int extra_version;
module_param(extra_version, uint, 0644);
MODULE_PARM_DESC(extra_version, "Also accept this base image VERSION word, at your own risk");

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
		"DMA did not finish; program the board over JTAG or power-cycle it" },
	[ACLHOST_FAULT_MEMORY] = { "memory",
		"board memory failed calibration; check the modules and power-cycle the board" },
	[ACLHOST_FAULT_IMAGE] = { "image",
		"partial reconfiguration did not complete; program a good image" },
	[ACLHOST_FAULT_VERSION] = { "version",
		"the base image is of an unknown version; power-cycle the board" },
	[ACLHOST_FAULT_JTAG] = { "jtag" },
};

bool aclhost_version_known(u32 version)
{
	return (version >= ACL_VERSION_OLDEST && version <= ACL_VERSION_NEWEST) ||
	       (extra_version && version == extra_version);
}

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

/* The first fault is the cause of those that follow, unless programming could clear it. */
static bool supersedes(enum aclhost_fault fault, enum aclhost_fault old)
{
	if (fault == old || old == ACLHOST_FAULT_REMOVED)
		return false;
	/* The way back from a lost link is another once the kernel's error recovery has begun. */
	if (old == ACLHOST_FAULT_LINK && fault == ACLHOST_FAULT_BUS_ERROR)
		return true;
	return fault == ACLHOST_FAULT_REMOVED || fault == ACLHOST_FAULT_JTAG ||
	       old == ACLHOST_FAULT_NONE || old == ACLHOST_FAULT_IMAGE;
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

/* Whether the static region's registers may be used, whatever else is wrong. */
bool aclhost_base_reachable(const struct aclhost_board *board)
{
	enum aclhost_fault fault = READ_ONCE(board->fault);

	return !board->offline &&
	       (fault == ACLHOST_FAULT_NONE || fault == ACLHOST_FAULT_IMAGE ||
		fault == ACLHOST_FAULT_MEMORY || fault == ACLHOST_FAULT_DMA_STALL);
}

/* Settles whether a reading of all ones was data. Fails the board if not. */
bool aclhost_link_alive(struct aclhost_board *board)
{
	if (!pci_channel_offline(board->pdev) && aclhost_read(board, ACL_VERSION) != U32_MAX)
		return true;

	aclhost_fail(board, ACLHOST_FAULT_LINK);
	return false;
}

/* A dropped link or a JTAG programmer resets configuration space behind our back. */
static bool config_space_ready(struct aclhost_board *board)
{
	struct pci_dev *pdev = board->pdev;
	u16 command;

	if (pci_read_config_word(pdev, PCI_COMMAND, &command) || command == U16_MAX)
		return false;
	if (!(command & PCI_COMMAND_MEMORY)) {
		pci_load_saved_state(pdev, board->config);
		pci_restore_state(pdev);
		aclhost_retrain_link(board, pci_upstream_bridge(pdev));
	} else if (command & PCI_COMMAND_MASTER) {
		/* The link was dead when we last turned this off. */
		pci_clear_master(pdev);
	}
	return true;
}

static enum aclhost_fault read_identity(struct aclhost_board *board)
{
	struct aclhost_identity identity = { .version = aclhost_read(board, ACL_VERSION) };

	if (identity.version == U32_MAX)
		return ACLHOST_FAULT_LINK;
	if (!aclhost_version_known(identity.version))
		return ACLHOST_FAULT_VERSION;

	identity.base_id = aclhost_read(board, ACL_BASE_ID);
	if (identity.version >= ACL_VERSION_QUARTUS)
		aclhost_read_block(board->regs, ACL_QUARTUS_VERSION, identity.quartus_version,
				   sizeof(identity.quartus_version) - 1);
	if (board->type->family->may_have_channels && identity.version >= ACL_VERSION_CHANNELS)
		identity.has_channels =
			aclhost_read(board, ACL_CHANNEL_VERSION) == ACL_TWO_CHANNELS;
	pcie_capability_read_dword(board->pdev, PCI_EXP_LNKCAP, &identity.link_capabilities);
	pcie_capability_read_word(board->pdev, PCI_EXP_LNKSTA, &identity.link_status);

	spin_lock_irq(&board->state_lock);
	board->identity = identity;
	spin_unlock_irq(&board->state_lock);
	return ACLHOST_FAULT_NONE;
}

static enum aclhost_fault wait_for_memory(struct aclhost_board *board)
{
	int tries = 0;

	while (aclhost_read(board, ACL_MEM_STATUS)) {
		if (!aclhost_link_alive(board))
			return ACLHOST_FAULT_LINK;
		if (tries++ == CALIBRATION_TRIES)
			return ACLHOST_FAULT_MEMORY;
		aclhost_write(board, ACL_MEM_RESET, 1);
		msleep(CALIBRATION_MS);
	}
	return ACLHOST_FAULT_NONE;
}

/* Check the static region, as is due before use and after any programming. */
enum aclhost_fault aclhost_check_base(struct aclhost_board *board)
{
	return read_identity(board) ?: wait_for_memory(board);
}

static enum aclhost_fault find_fault(struct aclhost_board *board)
{
	enum aclhost_fault fault;

	if (!config_space_ready(board))
		return ACLHOST_FAULT_LINK;
	fault = aclhost_check_base(board);
	if (fault)
		return fault;

	/* Some base images come out of reset with the interrupt unmasked. */
	aclhost_write(board, ACL_IRQ_ENABLE, 0);
	aclhost_channels_reset(board);

	/* Whoever had the board before may have left the window anywhere, and unflushed. */
	aclhost_read(board, board->type->family->window_base);
	board->window_base = U64_MAX;

	if (!aclhost_dma_recover(board))
		return ACLHOST_FAULT_DMA_STALL;
	if (aclhost_can_program(&board->identity) && !board->type->family->region_ready(board))
		return ACLHOST_FAULT_IMAGE;
	return ACLHOST_FAULT_NONE;
}

/*
 * Take the board's state from the board itself, which remembers across claims
 * and module reloads, and forgets when reconfigured. Needs exclusive access.
 */
void aclhost_examine(struct aclhost_board *board)
{
	enum aclhost_fault old = READ_ONCE(board->fault);
	enum aclhost_fault found;

	if (board->offline)
		return;

	found = find_fault(board);
	if (found == old)
		return;
	aclhost_forget_fault(board, old);
	if (found)
		aclhost_fail(board, found);
}

/* Reads no BAR, since somebody may be programming the FPGA behind our back. */
static bool may_have_changed(struct aclhost_board *board)
{
	enum aclhost_fault fault = READ_ONCE(board->fault);
	u16 command;

	if (board->owner || board->offline)
		return false;
	return fault == ACLHOST_FAULT_LINK || fault == ACLHOST_FAULT_DMA_STALL ||
	       pci_read_config_word(board->pdev, PCI_COMMAND, &command) || command == U16_MAX ||
	       !(command & PCI_COMMAND_MEMORY);
}

/* No call notices when a free board's link goes or returns. This never waits for other calls. */
static void refresh(struct aclhost_board *board)
{
	bool changed;

	if (READ_ONCE(board->holder) || !down_read_trylock(&board->access))
		return;
	changed = may_have_changed(board);
	up_read(&board->access);

	if (!changed || !down_write_trylock(&board->access))
		return;
	if (!board->owner)
		aclhost_examine(board);
	up_write(&board->access);
}

/* Leave the board unable to reach the host. Needs exclusive access. */
void aclhost_quiesce(struct aclhost_board *board)
{
	if (board->offline)
		return;

	aclhost_irq_disarm(board);
	aclhost_channels_close(board);
	pci_clear_master(board->pdev);
}

static u32 capabilities(struct aclhost_board *board, const struct aclhost_identity *identity)
{
	return board->type->family->caps |
	       (aclhost_can_program(identity) ? ACLHOST_CAP_PROGRAM : 0) |
	       (board->type->has_temperature ? ACLHOST_CAP_TEMPERATURE : 0) |
	       (identity->has_channels ? ACLHOST_CAP_CHANNELS : 0) |
	       (aclhost_may_use_jtag() ? ACLHOST_CAP_JTAG : 0) |
	       (board->masks_link_errors ? ACLHOST_CAP_MASK_ERRORS : 0) |
	       (READ_ONCE(board->fast_dma) ? ACLHOST_CAP_FAST_DMA : 0);
}

void aclhost_get_info(struct aclhost_board *board, struct aclhost_info *info)
{
	const struct aclhost_type *type = board->type;
	struct pci_dev *pdev = board->pdev;
	struct aclhost_identity identity;

	refresh(board);

	spin_lock_irq(&board->state_lock);
	identity = board->identity;
	info->fault = board->fault;
	spin_unlock_irq(&board->state_lock);

	info->memory_size = type->memory_size;
	info->caps = capabilities(board, &identity);
	info->version = identity.version;
	info->base_id = identity.base_id;
	info->pci_domain = pci_domain_nr(pdev->bus);
	info->pci_bus = pdev->bus->number;
	info->pci_devfn = pdev->devfn;
	info->pci_device_id = pdev->device;
	info->link_gen = FIELD_GET(PCI_EXP_LNKSTA_CLS, identity.link_status);
	info->link_width = FIELD_GET(PCI_EXP_LNKSTA_NLW, identity.link_status);
	info->max_link_gen = FIELD_GET(PCI_EXP_LNKCAP_SLS, identity.link_capabilities);
	info->max_link_width = FIELD_GET(PCI_EXP_LNKCAP_MLW, identity.link_capabilities);
	info->numa_node = dev_to_node(&pdev->dev);
	info->bitstream_sent = READ_ONCE(board->bitstream_sent);
	aclhost_get_holder(board, &info->holder);
	strscpy(info->name, dev_name(&board->dev), sizeof(info->name));
	strscpy(info->type, type->name, sizeof(info->type));
	strscpy(info->description, type->description, sizeof(info->description));
	strscpy(info->quartus_version, identity.quartus_version, sizeof(info->quartus_version));
}

static int read_temperature(struct aclhost_board *board, int *millicelsius)
{
	u32 raw;

	if (!aclhost_base_reachable(board))
		return aclhost_fault_errno(board) ?: -EIO;

	raw = aclhost_read(board, ACL_TEMPERATURE);
	if (raw == U32_MAX && !aclhost_link_alive(board))
		return -EIO;

	*millicelsius = board->type->family->millicelsius(raw);
	return 0;
}

int aclhost_get_temperature(struct aclhost_board *board, int *millicelsius)
{
	int ret;

	if (!board->type->has_temperature)
		return -EOPNOTSUPP;
	if (!down_read_trylock(&board->access))
		return -EBUSY;

	ret = read_temperature(board, millicelsius);
	up_read(&board->access);
	return ret;
}
