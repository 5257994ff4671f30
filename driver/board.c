// SPDX-License-Identifier: GPL-2.0-only
/* Examining a board, which finds its faults and makes it ready for use. */
#include <linux/delay.h>
#include <linux/module.h>

#include "board.h"

#define CALIBRATION_RESETS	8
#define CALIBRATION_MS		4000
#define ALL_CALIBRATIONS_MS	10000
#define CALIBRATION_POLL_MS	20

static unsigned int extra_version;
module_param(extra_version, uint, 0644);
MODULE_PARM_DESC(extra_version, "Also accept this base image VERSION word, at your own risk");

/* 0 for a version that we do not know. */
u32 aclhost_version_level(const struct aclhost_board *board, u32 version)
{
	if (version == board->type.own_version)
		return board->type.own_version_level;
	if ((version >= ACL_VERSION_OLDEST && version <= ACL_VERSION_NEWEST) ||
	    version == extra_version)
		return version;
	return 0;
}

static enum aclhost_fault read_identity(struct aclhost_board *board)
{
	struct aclhost_identity identity = { .version = aclhost_read(board, ACL_VERSION) };

	if (identity.version == U32_MAX)
		return aclhost_link_alive(board) ? ACLHOST_FAULT_DMA_STALL : ACLHOST_FAULT_LINK;
	identity.level = aclhost_version_level(board, identity.version);
	if (!identity.level)
		return ACLHOST_FAULT_VERSION;

	identity.base_id = aclhost_read(board, ACL_BASE_ID);
	if (identity.level >= ACL_VERSION_QUARTUS)
		aclhost_read_block(board->regs, ACL_QUARTUS_VERSION, identity.quartus_version,
				   sizeof(identity.quartus_version) - 1);
	/* The channels' port would lie inside a larger memory. */
	if (board->type.family->may_have_channels && identity.level >= ACL_VERSION_CHANNELS &&
	    aclhost_memory_size(board) <= ACL_CHANNEL_PORT)
		identity.has_channels =
			aclhost_read(board, ACL_CHANNEL_VERSION) == ACL_TWO_CHANNELS;
	pcie_capability_read_dword(board->pdev, PCI_EXP_LNKCAP, &identity.link_capabilities);
	pcie_capability_read_word(board->pdev, PCI_EXP_LNKSTA, &identity.link_status);

	spin_lock_irq(&board->state_lock);
	board->identity = identity;
	spin_unlock_irq(&board->state_lock);
	return ACLHOST_FAULT_NONE;
}

/* Each reset starts calibration over, so give one only when it has failed or hangs. */
static enum aclhost_fault wait_for_memory(struct aclhost_board *board)
{
	unsigned long deadline = jiffies + msecs_to_jiffies(ALL_CALIBRATIONS_MS);
	unsigned long started = jiffies;
	int resets = 0;
	u32 status;

	while ((status = aclhost_read(board, ACL_MEM_STATUS))) {
		if (status == U32_MAX && !aclhost_bar_answers(board))
			return aclhost_link_alive(board) ? ACLHOST_FAULT_DMA_STALL :
							   ACLHOST_FAULT_LINK;
		if (time_after(jiffies, deadline))
			return ACLHOST_FAULT_MEMORY;
		if ((status & ACL_MEM_FAILED) ||
		    time_after(jiffies, started + msecs_to_jiffies(CALIBRATION_MS))) {
			if (resets++ == CALIBRATION_RESETS)
				return ACLHOST_FAULT_MEMORY;
			aclhost_write(board, ACL_MEM_RESET, 1);
			started = jiffies;
		}
		/* This also outlasts the reset, during which the status reads as ready. */
		msleep(CALIBRATION_POLL_MS);
	}
	return ACLHOST_FAULT_NONE;
}

/* Check the static region, as is due before use and after any programming. */
enum aclhost_fault aclhost_check_base(struct aclhost_board *board)
{
	return read_identity(board) ?: wait_for_memory(board);
}

/* A reset makes the PR controller forget a failure, so we remember it. */
static enum aclhost_fault check_region(struct aclhost_board *board)
{
	const struct aclhost_family *family = board->type.family;

	if (aclhost_can_program(board, board->identity.level)) {
		if (family->clear_region)
			family->clear_region(board);
		if (!family->region_ready(board))
			aclhost_set_sticky(board, ACLHOST_STICKY_REGION_INCOMPLETE, true);
	}
	return aclhost_has_sticky(board, ACLHOST_STICKY_REGION_INCOMPLETE) ? ACLHOST_FAULT_IMAGE :
								      ACLHOST_FAULT_NONE;
}

static enum aclhost_fault find_fault(struct aclhost_board *board)
{
	enum aclhost_fault fault;

	if (!aclhost_recover_link(board))
		return ACLHOST_FAULT_LINK;
	if (aclhost_has_sticky(board, ACLHOST_STICKY_STALLED) && !aclhost_dma_finished_late(board))
		return ACLHOST_FAULT_DMA_STALL;
	fault = read_identity(board);
	if (fault)
		return fault;
	if (!aclhost_dma_recover(board))
		return ACLHOST_FAULT_DMA_STALL;
	aclhost_set_sticky(board, ACLHOST_STICKY_STALLED, false);

	/* Some base images come out of reset with the interrupt unmasked. */
	aclhost_write(board, ACL_IRQ_ENABLE, 0);
	aclhost_channels_reset(board);

	/* Whoever had the board before may have left the window anywhere, and unflushed. */
	aclhost_read(board, board->type.family->window_base);
	board->window_base = U64_MAX;

	if (board->identity.level >= ACL_VERSION_CABLE_ID)
		aclhost_write(board, ACL_CABLE_ID, board->cable_id);
	fault = check_region(board) ?: aclhost_check_kernels(board);
	if (!fault)
		aclhost_clock_examine(board);
	return wait_for_memory(board) ?: fault;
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
	if (found == ACLHOST_FAULT_DMA_STALL)
		aclhost_set_sticky(board, ACLHOST_STICKY_STALLED, true);
	aclhost_replace_fault(board, old, found);
	WRITE_ONCE(board->needs_recheck, false);
	aclhost_update_master(board);
}

/* Stop what the holder had running. Needs exclusive access. */
void aclhost_quiesce(struct aclhost_board *board)
{
	if (board->offline)
		return;

	aclhost_irq_disarm(board);
	aclhost_channels_close(board);
}
