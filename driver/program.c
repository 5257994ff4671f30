// SPDX-License-Identifier: GPL-2.0-only
/* Partial reconfiguration: what both families share. */
#include <linux/delay.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "board.h"
#include "trace.h"

#define BURST_SIZE	SZ_4K
#define PIN_STEP	512U

/* From here on the old design is gone. */
void aclhost_start_program(struct aclhost_board *board)
{
	aclhost_set_sticky(board, ACLHOST_STICKY_REGION_INCOMPLETE, true);
	aclhost_forget_design(board);
	aclhost_clock_begin(board, ACLHOST_CLOCK_UNSET);
	aclhost_write(board, ACL_PR_CSR, ACL_PR_START);
}

/* Asks @wants_more, if given, after each burst. Returns false if the board is gone or silent. */
bool aclhost_send_bitstream(struct aclhost_board *board, const struct aclhost_bitstream *bitstream,
			    unsigned int pause_us, bool (*wants_more)(u32 csr))
{
	u32 sent, size, csr, i;
	__le32 word;

	for (sent = 0; sent < bitstream->length; sent += size) {
		size = min_t(u32, bitstream->length - sent, BURST_SIZE);
		for (i = 0; i < size; i += sizeof(word)) {
			memcpy(&word, bitstream->data + sent + i, sizeof(word));
			aclhost_write(board, ACL_PR_DATA, le32_to_cpu(word));
		}
		if (size < BURST_SIZE)
			break;

		WRITE_ONCE(board->bitstream_sent, sent + size);
		if (pause_us)
			usleep_range(pause_us, pause_us + pause_us / 8);
		else
			cond_resched();

		/* Unbinding and shutdown wait for us. The region stays flagged as broken. */
		if (aclhost_fault_errno(board) == -ENODEV)
			return false;
		csr = aclhost_read(board, ACL_PR_CSR);
		if (csr == U32_MAX && !aclhost_bar_answers(board))
			return false;
		if (wants_more && !wants_more(csr))
			break;
	}
	return true;
}

static int check_request(struct aclhost_board *board, const struct aclhost_program *request)
{
	bool needs_pll = board->type.family->caps & ACLHOST_CAP_PROGRAM_PLL;
	bool has_pll = request->flags & ACLHOST_PROGRAM_PLL;

	if (aclhost_base_errno(board))
		return aclhost_fault_errno(board);
	if (!aclhost_can_program(board, board->identity.level))
		return -EOPNOTSUPP;
	if (aclhost_lacks_opt_in(&board->type, ACLHOST_BOARD_PROGRAM_OPT_IN))
		return -EPERM;
	if (!request->length || request->length > board->type.family->max_bitstream_size ||
	    !IS_ALIGNED(request->length, sizeof(u32)) || has_pll != needs_pll)
		return -EINVAL;
	if (request->base_id != board->identity.base_id)
		return -ENOEXEC;
	return 0;
}

static void set_programming(struct aclhost_board *board, bool on)
{
	mutex_lock(&board->sensor_lock);
	board->programming = on;
	mutex_unlock(&board->sensor_lock);
}

static int reconfigure(struct aclhost_board *board, struct aclhost_program *request,
		       const struct aclhost_bitstream *bitstream)
{
	enum aclhost_program_result result;
	enum aclhost_fault fault;

	/* The region's interrupt line is noise while its logic is replaced. */
	aclhost_irq_disarm(board);
	aclhost_channels_close(board);

	set_programming(board, true);
	result = board->type.family->program(board, bitstream, &request->pll);
	set_programming(board, false);
	WRITE_ONCE(board->bitstream_sent, 0);
	WRITE_ONCE(board->reconfigurations, board->reconfigurations + !result);
	trace_aclhost_program(board, request->length, result);
	aclhost_log_caller(board, "%s a partial bitstream of %llu bytes",
			   result ? "failed to load" : "loaded", request->length);
	if (!aclhost_bar_answers(board))
		return aclhost_fault_errno(board);

	request->result = result;
	if (!result) {
		aclhost_set_sticky(board, ACLHOST_STICKY_REGION_INCOMPLETE, false);
		aclhost_design_is_fresh(board);
	}
	fault = result ? ACLHOST_FAULT_IMAGE : aclhost_check_base(board);
	aclhost_forget_fault(board, ACLHOST_FAULT_KERNELS);
	if (fault)
		aclhost_fail(board, fault);
	else
		aclhost_forget_fault(board, ACLHOST_FAULT_IMAGE);
	aclhost_update_master(board);
	return aclhost_fault_errno(board);
}

/* Returns how many it got. */
static unsigned int pin_pages(unsigned long start, unsigned int count, struct page **pages)
{
	unsigned int done = 0;

	while (done < count) {
		int got = pin_user_pages_fast(start + done * PAGE_SIZE, min(count - done, PIN_STEP),
					      0, pages + done);

		if (got <= 0)
			break;
		done += got;
		cond_resched();
	}
	return done;
}

/* The pins keep the bitstream whole if the caller dies, or its file is truncated. */
static int pin_and_reconfigure(struct aclhost_board *board, struct aclhost_program *request)
{
	unsigned long start = (unsigned long)u64_to_user_ptr(request->data);
	unsigned int count = PFN_UP(offset_in_page(start) + request->length), pinned;
	struct page **pages = kvmalloc_array(count, sizeof(*pages), GFP_KERNEL_ACCOUNT);
	void *mapped;
	int ret;

	if (!pages)
		return -ENOMEM;
	pinned = pin_pages(start & PAGE_MASK, count, pages);
	mapped = pinned == count ? vmap(pages, count, VM_MAP, PAGE_KERNEL_RO) : NULL;
	if (mapped) {
		struct aclhost_bitstream bitstream = { mapped + offset_in_page(start),
						       request->length };

		ret = reconfigure(board, request, &bitstream);
		vunmap(mapped);
	} else {
		ret = pinned == count ? -ENOMEM : -EFAULT;
	}
	unpin_user_pages_dirty_lock(pages, pinned, false);
	kvfree(pages);
	return ret;
}

/* Needs exclusive access. */
int aclhost_program(struct aclhost_board *board, struct aclhost_program *request)
{
	int ret = check_request(board, request);

	/* Logic can read memory without being launched. Root may load designs between two jobs. */
	if (!ret && !uid_eq(board->users.holder, GLOBAL_ROOT_UID))
		ret = aclhost_erase_for_design(board);
	return ret ?: pin_and_reconfigure(board, request);
}
