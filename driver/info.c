// SPDX-License-Identifier: GPL-2.0-only
/*
 * What anybody may ask about a board. Nothing here writes to it or waits for
 * another call; bringing a board back is left to the next claim.
 */
#include <linux/bitfield.h>

#include "board.h"

static bool has_abandoned_dma(const struct aclhost_board *board)
{
	return aclhost_has_sticky(board, ACLHOST_STICKY_STALLED) ||
	       board->lanes[false].ring.active || board->lanes[true].ring.active;
}

/* What remains of the fault @old now that configuration space answers. */
static enum aclhost_fault remaining_fault(struct aclhost_board *board, enum aclhost_fault old,
					  bool was_reset)
{
	if (old != ACLHOST_FAULT_LINK && old != ACLHOST_FAULT_DMA_STALL)
		return old;
	if (!was_reset && !aclhost_dma_finished_late(board) &&
	    (old == ACLHOST_FAULT_DMA_STALL || has_abandoned_dma(board)))
		return ACLHOST_FAULT_DMA_STALL;
	return aclhost_has_sticky(board, ACLHOST_STICKY_REGION_INCOMPLETE) ? ACLHOST_FAULT_IMAGE :
								      ACLHOST_FAULT_NONE;
}

/* Reads no BAR, since somebody may be programming the FPGA behind our back. */
static void update_state(struct aclhost_board *board)
{
	enum aclhost_fault old = READ_ONCE(board->fault), found;
	bool was_reset = aclhost_config_was_reset(board);
	u16 status;

	if (!aclhost_config_answers(board)) {
		aclhost_replace_fault(board, old, ACLHOST_FAULT_LINK);
		return;
	}

	found = remaining_fault(board, old, was_reset);
	if (was_reset || found != old)
		WRITE_ONCE(board->needs_recheck, true);
	aclhost_replace_fault(board, old, found);

	if (READ_ONCE(board->needs_recheck) &&
	    !pcie_capability_read_word(board->pdev, PCI_EXP_LNKSTA, &status)) {
		spin_lock_irq(&board->state_lock);
		board->identity.link_status = status;
		spin_unlock_irq(&board->state_lock);
	}
}

/* No call notices when a free board's link goes or returns, so whoever reports a state asks. */
void aclhost_refresh(struct aclhost_board *board)
{
	if (READ_ONCE(board->holder) || !down_read_trylock(&board->access))
		return;
	if (!board->owner && !board->offline)
		update_state(board);
	up_read(&board->access);
}

static u32 capabilities(struct aclhost_board *board, const struct aclhost_identity *identity)
{
	return board->type.family->caps |
	       (READ_ONCE(board->needs_recheck) ? ACLHOST_CAP_UNEXAMINED : 0) |
	       aclhost_design_caps(board) |
	       (READ_ONCE(board->flags_each) ? 0 : ACLHOST_CAP_NO_DMA_MODE) |
	       (aclhost_can_program(board, identity->level) ? ACLHOST_CAP_PROGRAM : 0) |
	       (board->type.flags & ACLHOST_BOARD_SENSOR ? ACLHOST_CAP_TEMPERATURE : 0) |
	       (identity->has_channels ? ACLHOST_CAP_CHANNELS : 0) |
	       aclhost_jtag_caps() |
	       (READ_ONCE(board->port_is_unsafe) ? 0 : ACLHOST_CAP_MASK_ERRORS) |
	       (aclhost_fast_dma(board) ? ACLHOST_CAP_FAST_DMA : 0);
}

void aclhost_get_info(struct aclhost_board *board, struct aclhost_info *info)
{
	const struct aclhost_type *type = &board->type;
	struct pci_dev *pdev = board->pdev;
	struct aclhost_identity identity;

	aclhost_refresh(board);

	spin_lock_irq(&board->state_lock);
	identity = board->identity;
	info->fault = board->fault;
	spin_unlock_irq(&board->state_lock);

	info->memory_size = aclhost_memory_size(board);
	info->known_memory_size = type->memory_size;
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
	info->family = type->family_id;
	info->interface_version = ACLHOST_INTERFACE_VERSION;
	info->max_bitstream_size = type->family->max_bitstream_size;
	info->held_since = aclhost_get_holder(board, &info->holder);
	aclhost_get_guard_owner(board, &info->guard);
	strscpy(info->name, dev_name(&board->dev), sizeof(info->name));
	strscpy(info->type, type->name, sizeof(info->type));
	strscpy(info->description, type->description, sizeof(info->description));
	strscpy(info->vendor, type->vendor, sizeof(info->vendor));
	strscpy(info->quartus_version, identity.quartus_version, sizeof(info->quartus_version));
}

static int read_temperature(struct aclhost_board *board, int *millicelsius)
{
	u32 raw;

	if (board->programming)
		return -EBUSY;
	if (!aclhost_base_reachable(board))
		return aclhost_fault_errno(board) ?: -EIO;
	if (aclhost_config_was_reset(board))
		return -ENODATA;
	if (!aclhost_link_alive(board))
		return -EIO;
	if (aclhost_may_be_stalled(board))
		return -EBUSY;

	/* Not aclhost_bar_answers(), which sets a sticky flag on the board. */
	raw = aclhost_read(board, ACL_TEMPERATURE);
	if (raw == U32_MAX && (!aclhost_link_alive(board) ||
			       aclhost_read(board, ACL_VERSION) == U32_MAX)) {
		if (aclhost_link_alive(board))
			aclhost_fail(board, ACLHOST_FAULT_DMA_STALL);
		return -EIO;
	}

	*millicelsius = board->type.family->millicelsius(raw);
	return 0;
}

int aclhost_get_temperature(struct aclhost_board *board, int *millicelsius)
{
	int ret;

	if (!(board->type.flags & ACLHOST_BOARD_SENSOR))
		return -EOPNOTSUPP;

	aclhost_refresh(board);
	mutex_lock(&board->sensor_lock);
	ret = read_temperature(board, millicelsius);
	mutex_unlock(&board->sensor_lock);
	return ret;
}
