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

union request {
	struct {
		u32 size;
		u32 flags;
	} head;
	struct aclhost_info info;
	struct aclhost_temperature temperature;
	struct aclhost_claim claim;
	struct aclhost_registers registers;
	struct aclhost_transfer transfer;
	struct aclhost_wait wait;
	struct aclhost_program program;
	struct aclhost_cable_id cable;
	struct aclhost_jtag jtag;
	struct aclhost_quartus_version quartus;
	struct aclhost_channel channel;
	struct aclhost_stream stream;
	struct aclhost_clock clock;
	struct aclhost_memory memory;
	struct aclhost_design design;
	struct aclhost_trial trial;
};

static int do_get_info(struct aclhost_board *board, struct file *file, union request *request)
{
	request->info = (struct aclhost_info){ .size = request->head.size };
	aclhost_get_info(board, &request->info);
	return 0;
}

static int do_get_temperature(struct aclhost_board *board, struct file *file,
			      union request *request)
{
	if (request->temperature.reserved)
		return -EINVAL;
	return aclhost_get_temperature(board, &request->temperature.millicelsius);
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

static int do_claim(struct aclhost_board *board, struct file *file, union request *request)
{
	return take_board(board, file, &request->claim, aclhost_claim);
}

static int do_reserve(struct aclhost_board *board, struct file *file, union request *request)
{
	return take_board(board, file, &request->claim, aclhost_reserve);
}

static int do_registers(struct aclhost_board *board, struct file *file, union request *request)
{
	if (request->registers.reserved)
		return -EINVAL;
	return aclhost_registers(board, &request->registers);
}

static int do_transfer(struct aclhost_board *board, struct file *file, union request *request)
{
	return aclhost_transfer(board, &request->transfer);
}

static int do_wait_kernel(struct aclhost_board *board, struct file *file, union request *request)
{
	if (request->wait.reserved || request->wait.timeout_ms > ACLHOST_MAX_TIMEOUT_MS)
		return -EINVAL;
	return aclhost_wait_kernel(board, file, request->wait.timeout_ms);
}

static int do_program(struct aclhost_board *board, struct file *file, union request *request)
{
	request->program.result = ACLHOST_PROGRAM_OK;
	return request->program.reserved ? -EINVAL : aclhost_program(board, &request->program);
}

static int do_set_cable_id(struct aclhost_board *board, struct file *file, union request *request)
{
	return request->cable.reserved ? -EINVAL : aclhost_set_cable_id(board, request->cable.id);
}

static int do_begin_jtag(struct aclhost_board *board, struct file *file, union request *request)
{
	return request->jtag.reserved ? -EINVAL : aclhost_begin_jtag(board, &request->jtag);
}

static int do_set_quartus_version(struct aclhost_board *board, struct file *file,
				  union request *request)
{
	if (request->quartus.reserved)
		return -EINVAL;
	return aclhost_set_quartus_version(board, &request->quartus);
}

static int do_open_channel(struct aclhost_board *board, struct file *file, union request *request)
{
	struct aclhost_channel *channel = &request->channel;

	if (channel->reserved)
		return -EINVAL;
	return aclhost_channel_open(board, channel->flags, channel->ring_size);
}

static int do_close_channel(struct aclhost_board *board, struct file *file, union request *request)
{
	if (request->channel.reserved || request->channel.ring_size)
		return -EINVAL;
	aclhost_channel_close(board, request->channel.flags);
	return 0;
}

static int do_stream(struct aclhost_board *board, struct file *file, union request *request)
{
	return request->stream.reserved ? -EINVAL : aclhost_stream(board, &request->stream);
}

static int do_kernel_clock(struct aclhost_board *board, struct file *file, union request *request)
{
	return request->clock.reserved ? -EINVAL : aclhost_clock_measure(board, &request->clock);
}

static int do_reset(struct aclhost_board *board, struct file *file, union request *request)
{
	return aclhost_reset(board, file);
}

static int do_declare_memory(struct aclhost_board *board, struct file *file, union request *request)
{
	return aclhost_declare_memory(board, request->memory.end);
}

static int do_erase(struct aclhost_board *board, struct file *file, union request *request)
{
	int ret = aclhost_erase(board);

	request->memory.end = board->users.erased_end;
	return ret;
}

static int do_try_fast_dma(struct aclhost_board *board, struct file *file, union request *request)
{
	if (!capable(CAP_SYS_ADMIN))
		return -EACCES;
	if (!board->flags_each)
		return -EOPNOTSUPP;
	WRITE_ONCE(board->tries_fast_dma, true);
	return 0;
}

static int do_get_design(struct aclhost_board *board, struct file *file, union request *request)
{
	aclhost_get_design(board, &request->design);
	return 0;
}

static int do_set_design(struct aclhost_board *board, struct file *file, union request *request)
{
	return aclhost_set_design(board, &request->design);
}

struct call {
	int (*handler)(struct aclhost_board *board, struct file *file, union request *request);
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

static enum aclhost_use use_of(const struct call *call, const union request *request)
{
	switch (call - calls) {
	case NR(TRANSFER):
		return request->head.flags & ACLHOST_TRANSFER_WRITE ? ACLHOST_USE_WRITE :
								      ACLHOST_USE_READ;
	case NR(REGISTERS):
		if (request->head.flags & ACLHOST_REGISTERS_WRITE &&
		    reaches_kernels(&request->registers))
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

static int run_call(const struct call *call, struct file *file, union request *request)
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
static u32 common_size(const struct call *call, u32 user_size)
{
	u32 i, size = 0;

	for (i = 0; i < ARRAY_SIZE(call->sizes); i++)
		if (call->sizes[i] && call->sizes[i] <= user_size)
			size = call->sizes[i];
	return size;
}

/* Fields that the caller lacks are zero. Afterwards head.size is the part that both know. */
static int read_request(const struct call *call, union request *request, void __user *argument)
{
	u32 user_size, size;
	int ret;

	if (get_user(user_size, (u32 __user *)argument))
		return -EFAULT;
	if (user_size > SZ_4K)
		return -E2BIG;
	size = common_size(call, user_size);
	if (!size)
		return -EINVAL;

	memset(request, 0, max(call->sizes[0], call->sizes[1]));
	ret = copy_struct_from_user(request, size, argument, user_size);
	if (ret)
		return ret;
	/* A call that could not be answered must not take effect. */
	if (call->replies && copy_to_user(argument, request, size))
		return -EFAULT;
	request->head.size = size;
	return request->head.flags & ~call->flags ? -EINVAL : 0;
}

/* Not inlined, because the request alone is as large as Ubuntu lets a stack frame be. */
static noinline long serve(struct file *file, unsigned int command, unsigned long arg,
			   union request *request)
{
	struct aclhost_board *board = file->private_data;
	unsigned int index = command - ACLHOST_IOCTL(0);
	void __user *argument = (void __user *)arg;
	const struct call *call;
	int ret;

	if (command == ACLHOST_IOCTL_RELEASE)
		return arg ? -EINVAL : aclhost_release(board, file);
	if (index >= ARRAY_SIZE(calls))
		return -ENOTTY;

	call = &calls[array_index_nospec(index, ARRAY_SIZE(calls))];
	if (!call->handler)
		return -ENOTTY;
	ret = read_request(call, request, argument);
	if (ret)
		return ret;

	ret = run_call(call, file, request);
	if (call->replies && copy_to_user(argument, request, request->head.size))
		return -EFAULT;
	return ret;
}

static long aclhost_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	union request request;

	return serve(file, command, arg, &request);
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
