// SPDX-License-Identifier: GPL-2.0-only
/* The device file: checks each request's form and hands it on. */
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/nospec.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "board.h"

/* How each request begins. */
struct head {
	u32 size;
	u32 flags;
};

static int do_get_info(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_info *info = request;

	*info = (struct aclhost_info){ .size = info->size };
	aclhost_get_info(board, info);
	return 0;
}

static int do_get_temperature(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_temperature *temperature = request;

	if (temperature->reserved)
		return -EINVAL;
	return aclhost_get_temperature(board, &temperature->millicelsius);
}

static int take_board(struct aclhost_board *board, struct file *file, struct aclhost_claim *claim,
		      int (*take)(struct aclhost_board *board, struct file *file, u32 timeout_ms))
{
	int ret;

	if (claim->timeout_ms > ACLHOST_MAX_TIMEOUT_MS)
		return -EINVAL;
	if (!(file->f_mode & FMODE_WRITE))
		return -EBADF;

	ret = take(board, file, claim->timeout_ms);
	claim->fault = READ_ONCE(board->fault);
	aclhost_get_holder(board, &claim->holder);
	return ret;
}

static int do_claim(struct aclhost_board *board, struct file *file, void *request)
{
	return take_board(board, file, request, aclhost_claim);
}

static int do_reserve(struct aclhost_board *board, struct file *file, void *request)
{
	return take_board(board, file, request, aclhost_reserve);
}

static int do_registers(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_registers *registers = request;

	if (registers->reserved)
		return -EINVAL;
	return aclhost_registers(board, registers);
}

static int do_transfer(struct aclhost_board *board, struct file *file, void *request)
{
	return aclhost_transfer(board, request);
}

static int do_wait_kernel(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_wait *wait = request;

	if (wait->reserved || wait->timeout_ms > ACLHOST_MAX_TIMEOUT_MS)
		return -EINVAL;
	return aclhost_wait_kernel(board, file, wait->timeout_ms);
}

static int do_program(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_program *program = request;

	program->result = ACLHOST_PROGRAM_OK;
	return program->reserved ? -EINVAL : aclhost_program(board, program);
}

static int do_set_cable_id(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_cable_id *cable = request;

	return cable->reserved ? -EINVAL : aclhost_set_cable_id(board, cable->id);
}

static int do_begin_jtag(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_jtag *jtag = request;

	return jtag->reserved ? -EINVAL : aclhost_begin_jtag(board, jtag);
}

static int do_set_quartus_version(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_quartus_version *quartus = request;

	if (quartus->reserved)
		return -EINVAL;
	return aclhost_set_quartus_version(board, quartus);
}

static int do_open_channel(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_channel *channel = request;

	if (channel->reserved)
		return -EINVAL;
	return aclhost_channel_open(board, channel->flags, channel->ring_size);
}

static int do_close_channel(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_channel *channel = request;

	if (channel->reserved || channel->ring_size)
		return -EINVAL;
	aclhost_channel_close(board, channel->flags);
	return 0;
}

static int do_stream(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_stream *stream = request;

	return stream->reserved ? -EINVAL : aclhost_stream(board, stream);
}

static int do_kernel_clock(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_clock *clock = request;

	return clock->reserved ? -EINVAL : aclhost_clock_measure(board, clock);
}

static int do_reset(struct aclhost_board *board, struct file *file, void *request)
{
	return aclhost_reset(board, file);
}

static int do_declare_memory(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_memory *memory = request;

	return aclhost_declare_memory(board, memory->end);
}

static int do_erase(struct aclhost_board *board, struct file *file, void *request)
{
	struct aclhost_memory *memory = request;
	int ret = aclhost_erase(board);

	memory->end = board->users.erased_end;
	return ret;
}

static int do_try_fast_dma(struct aclhost_board *board, struct file *file, void *request)
{
	if (!capable(CAP_SYS_ADMIN))
		return -EACCES;
	if (!board->flags_each)
		return -EOPNOTSUPP;
	WRITE_ONCE(board->tries_fast_dma, true);
	return 0;
}

static int do_get_design(struct aclhost_board *board, struct file *file, void *request)
{
	aclhost_get_design(board, request);
	return 0;
}

static int do_set_design(struct aclhost_board *board, struct file *file, void *request)
{
	return aclhost_set_design(board, request);
}

struct call {
	int (*handler)(struct aclhost_board *board, struct file *file, void *request);
	u16 sizes[2];	/* each that its structure has had, the least first */
	enum aclhost_gate gate;
	u32 flags;
	bool replies;	/* on failure too */
};

#define NR(name)	(ACLHOST_IOCTL_##name - ACLHOST_IOCTL(0))
#define SIZE(name)	sizeof(struct aclhost_##name)
#define DESIGN_SIZES	{ offsetof(struct aclhost_design, blank_rom), SIZE(design) }
#define GRANT_SIZES(name) { offsetof(struct aclhost_##name, grant), SIZE(name) }

static const struct call calls[] = {
	[NR(GET_INFO)] = { do_get_info, { SIZE(info) }, .replies = true },
	[NR(GET_TEMPERATURE)] = { do_get_temperature, { SIZE(temperature) }, .replies = true },
	[NR(CLAIM)] = { do_claim, { SIZE(claim) }, .replies = true },
	[NR(REGISTERS)] = { do_registers, { SIZE(registers) }, ACLHOST_GATE_REGISTERS,
			    ACLHOST_REGISTERS_WRITE },
	[NR(TRANSFER)] = { do_transfer, { SIZE(transfer) }, ACLHOST_GATE_DMA,
			   ACLHOST_TRANSFER_WRITE | ACLHOST_TRANSFER_CHECKED },
	[NR(WAIT_KERNEL)] = { do_wait_kernel, { SIZE(wait) } },
	[NR(PROGRAM)] = { do_program, { SIZE(program) }, ACLHOST_GATE_ALONE, ACLHOST_PROGRAM_PLL,
			  .replies = true },
	[NR(SET_CABLE_ID)] = { do_set_cable_id, { SIZE(cable_id) }, ACLHOST_GATE_ALONE },
	[NR(BEGIN_JTAG)] = { do_begin_jtag, GRANT_SIZES(jtag), ACLHOST_GATE_ALONE,
			     ACLHOST_JTAG_GRANT | ACLHOST_JTAG_UNPROTECTED | ACLHOST_JTAG_TRY },
	[NR(SET_QUARTUS_VERSION)] = { do_set_quartus_version, GRANT_SIZES(quartus_version),
				      ACLHOST_GATE_ALONE, ACLHOST_JTAG_GRANT },
	[NR(OPEN_CHANNEL)] = { do_open_channel, { SIZE(channel) }, ACLHOST_GATE_ALONE,
			       ACLHOST_CHANNEL_WRITE },
	[NR(CLOSE_CHANNEL)] = { do_close_channel, { SIZE(channel) }, ACLHOST_GATE_ALONE,
				ACLHOST_CHANNEL_WRITE },
	[NR(STREAM)] = { do_stream, { SIZE(stream) }, ACLHOST_GATE_DMA, ACLHOST_CHANNEL_WRITE,
			 .replies = true },
	[NR(KERNEL_CLOCK)] = { do_kernel_clock, { SIZE(clock) }, ACLHOST_GATE_ALONE,
			       ACLHOST_CLOCK_RECORD, .replies = true },
	[NR(RESET)] = { do_reset, { SIZE(reset) } },
	[NR(DECLARE_MEMORY)] = { do_declare_memory, { SIZE(memory) }, ACLHOST_GATE_ALONE },
	[NR(RESERVE)] = { do_reserve, { SIZE(claim) }, .replies = true },
	[NR(GET_DESIGN)] = { do_get_design, DESIGN_SIZES, .replies = true },
	[NR(SET_DESIGN)] = { do_set_design, DESIGN_SIZES, ACLHOST_GATE_REGISTERS },
	[NR(ERASE)] = { do_erase, { SIZE(memory) }, ACLHOST_GATE_ALONE, .replies = true },
	[NR(TRY_FAST_DMA)] = { do_try_fast_dma, { SIZE(trial) }, ACLHOST_GATE_ALONE },
};

static bool reaches_kernels(const struct aclhost_registers *registers)
{
	u64 start = ACL_KERNEL_IF + (u64)registers->offset;

	return registers->space == ACLHOST_SPACE_KERNEL && registers->length &&
	       start < ACL_KERNEL_WINDOW + ACL_KERNEL_WINDOW_SIZE &&
	       start + registers->length > ACL_KERNEL_WINDOW;
}

static __always_inline enum aclhost_use use_of(const struct call *call, const void *request)
{
	const struct head *head = request;

	switch (call - calls) {
	case NR(TRANSFER):
		return head->flags & ACLHOST_TRANSFER_WRITE ? ACLHOST_USE_WRITE : ACLHOST_USE_READ;
	case NR(REGISTERS):
		if (head->flags & ACLHOST_REGISTERS_WRITE && reaches_kernels(request))
			return ACLHOST_USE_KERNELS;
		return ACLHOST_USE_NONE;
	case NR(OPEN_CHANNEL):
		return ACLHOST_USE_KERNELS;
	default:
		return ACLHOST_USE_NONE;
	}
}

/* As aclhost_enter(), to a board whose memory holds nothing of another user's. */
static int enter_erased(struct aclhost_board *board, struct file *file, enum aclhost_gate gate)
{
	int ret;

	while (!(ret = aclhost_enter(board, file, gate)) && aclhost_needs_erase(board)) {
		aclhost_leave(board, gate);
		ret = aclhost_enter(board, file, ACLHOST_GATE_ALONE);
		if (ret)
			break;
		ret = aclhost_erase_for_holder(board);
		aclhost_leave(board, ACLHOST_GATE_ALONE);
		if (ret)
			break;
	}
	return ret;
}

static __always_inline int run_call(const struct call *call, struct file *file, void *request)
{
	struct aclhost_board *board = file->private_data;
	enum aclhost_use use = use_of(call, request);
	int ret;

	if (call->gate == ACLHOST_GATE_NONE)
		return call->handler(board, file, request);

	ret = use ? enter_erased(board, file, call->gate) : aclhost_enter(board, file, call->gate);
	if (ret)
		return ret;
	ret = aclhost_admit(board, use) ?: call->handler(board, file, request);
	aclhost_leave(board, call->gate);
	return ret;
}

/* The newest form of the structure that fits whole in the caller's; 0 if none does. */
static __always_inline u32 common_size(const struct call *call, u32 user_size)
{
	u32 i, size = 0;

	for (i = 0; i < ARRAY_SIZE(call->sizes); i++)
		if (call->sizes[i] && call->sizes[i] <= user_size)
			size = call->sizes[i];
	return size;
}

/* @request is zeroed, so fields that the caller lacks are too. Its size becomes what both know. */
static __always_inline int serve(const struct call *call, struct file *file, void __user *argument,
				 void *request)
{
	struct head *head = request;
	u32 user_size, size;
	int ret;

	if (get_user(user_size, (u32 __user *)argument))
		return -EFAULT;
	if (user_size > SZ_4K)
		return -E2BIG;
	size = common_size(call, user_size);
	if (!size)
		return -EINVAL;

	ret = copy_struct_from_user(request, size, argument, user_size);
	if (ret)
		return ret;
	/* A call that could not be answered must not take effect. */
	if (call->replies && copy_to_user(argument, request, size))
		return -EFAULT;
	head->size = size;
	if (head->flags & ~call->flags)
		return -EINVAL;

	ret = run_call(call, file, request);
	return call->replies && copy_to_user(argument, request, size) ? -EFAULT : ret;
}

/* A launch makes several of these, so the compiler is to make code for this call alone. */
static int serve_registers(struct file *file, void __user *argument)
{
	struct aclhost_registers request = { };

	return serve(&calls[NR(REGISTERS)], file, argument, &request);
}

static noinline int serve_other(const struct call *call, struct file *file, void __user *argument)
{
	u32 room = max(call->sizes[0], call->sizes[1]);
	u64 small[8] = { };
	void *request;
	int ret;

	request = room <= sizeof(small) ? small : kzalloc(room, GFP_KERNEL);
	if (!request)
		return -ENOMEM;
	ret = serve(call, file, argument, request);
	if (request != small)
		kfree(request);
	return ret;
}

static long aclhost_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	unsigned int index = command - ACLHOST_IOCTL(0);
	void __user *argument = (void __user *)arg;
	const struct call *call;

	if (command == ACLHOST_IOCTL_REGISTERS)
		return serve_registers(file, argument);
	if (command == ACLHOST_IOCTL_RELEASE)
		return arg ? -EINVAL : aclhost_release(file->private_data, file);
	if (index >= ARRAY_SIZE(calls))
		return -ENOTTY;

	call = &calls[array_index_nospec(index, ARRAY_SIZE(calls))];
	return call->handler ? serve_other(call, file, argument) : -ENOTTY;
}

/* The open file holds the cdev, and the cdev holds the board. */
static int aclhost_open(struct inode *inode, struct file *file)
{
	file->private_data = container_of(inode->i_cdev, struct aclhost_board, cdev);
	return nonseekable_open(inode, file);
}

static int aclhost_close(struct inode *inode, struct file *file)
{
	aclhost_forget_file(file->private_data, file);
	return 0;
}

const struct file_operations aclhost_fops = {
	.owner = THIS_MODULE,
	.open = aclhost_open,
	.release = aclhost_close,
	.poll = aclhost_poll,
	.unlocked_ioctl = aclhost_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};
