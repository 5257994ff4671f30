// SPDX-License-Identifier: GPL-2.0-only
/* Which design is loaded, and the log of who loaded it. */
#include <linux/cred.h>
#include <linux/ctype.h>

#include "board.h"

static bool is_text(const char *text, size_t size)
{
	const char *end = memchr(text, '\0', size);

	for (; end && text < end; text++)
		if (!isascii(*text) || !isprint(*text))
			return false;
	return end;
}

/* Not rate-limited, because a record with gaps is none. Each line takes a programming. */
void aclhost_log_caller(struct aclhost_board *board, const char *format, ...)
{
	struct va_format what = { .fmt = format };
	struct aclhost_process caller;
	va_list args;

	aclhost_record_process(&caller);
	va_start(args, format);
	what.va = &args;
	dev_info(&board->pdev->dev, "%s: %*pE (pid %d, uid %u) %pV\n", dev_name(&board->dev),
		 (int)strlen(caller.command), caller.command, pid_nr(caller.pid),
		 from_kuid(&init_user_ns, caller.uid), &what);
	va_end(args);
	put_pid(caller.pid);
}

void aclhost_get_design(struct aclhost_board *board, struct aclhost_design *design)
{
	u32 size = design->size;

	spin_lock_irq(&board->state_lock);
	*design = board->design;
	spin_unlock_irq(&board->state_lock);
	design->size = size;
}

int aclhost_set_design(struct aclhost_board *board, const struct aclhost_design *design)
{
	bool is_first;

	if (!is_text(design->variant, sizeof(design->variant)) ||
	    !is_text(design->hash, sizeof(design->hash)) ||
	    !is_text(design->kernels, sizeof(design->kernels)) ||
	    !is_text(design->blank_rom, sizeof(design->blank_rom)))
		return -EINVAL;

	spin_lock_irq(&board->state_lock);
	is_first = !board->design.size;
	board->design = *design;
	spin_unlock_irq(&board->state_lock);

	aclhost_clock_see_design(board, design->hash);
	/* Only once for each programming, so that no loop can flood the log. */
	if (is_first)
		aclhost_log_caller(board, "reports design %s for %s with kernels %s",
				   *design->hash ? design->hash : "-", design->variant,
				   *design->kernels ? design->kernels : "-");
	return 0;
}

void aclhost_forget_design(struct aclhost_board *board)
{
	spin_lock_irq(&board->state_lock);
	memset(&board->design, 0, offsetof(struct aclhost_design, blank_rom));
	spin_unlock_irq(&board->state_lock);
}

/* Before JTAG programming. Needs exclusive access, like the next. */
void aclhost_forget_base(struct aclhost_board *board)
{
	aclhost_forget_memory_size(board);
	spin_lock_irq(&board->state_lock);
	memset(&board->design, 0, sizeof(board->design));
	spin_unlock_irq(&board->state_lock);
}

/* After a lost link: somebody may have loaded another design over JTAG, or none. */
void aclhost_doubt_design(struct aclhost_board *board)
{
	if (board->design.size)
		strscpy(board->clock.hash, board->design.hash, sizeof(board->clock.hash));
	WRITE_ONCE(board->users.design_is_known, false);
	aclhost_forget_design(board);
}
