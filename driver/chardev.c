// SPDX-License-Identifier: GPL-2.0-only
/* The device node: checks each request's form and hands it on. */
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/module.h>
#include <linux/nospec.h>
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

static int do_claim(struct aclhost_board *board, struct file *file, union request *request)
{
	struct aclhost_claim *claim = &request->claim;
	int ret;

	if (claim->timeout_ms > ACLHOST_MAX_TIMEOUT_MS)
		return -EINVAL;
	if (!(file->f_mode & FMODE_WRITE))
		return -EBADF;

	ret = aclhost_claim(board, file, claim->timeout_ms);
	claim->fault = READ_ONCE(board->fault);
	aclhost_get_holder(board, &claim->holder);
	return ret;
}

static int do_registers(struct aclhost_board *board, struct file *file, union request *request)
{
	int ret;

	if (request->registers.reserved)
		return -EINVAL;

	ret = aclhost_enter(board, file);
	if (ret)
		return ret;
	ret = aclhost_registers(board, &request->registers);
	aclhost_leave(board);
	return ret;
}

static int do_transfer(struct aclhost_board *board, struct file *file, union request *request)
{
	struct aclhost_transfer *transfer = &request->transfer;
	int ret;

	ret = aclhost_enter(board, file);
	if (ret)
		return ret;
	ret = aclhost_transfer(board, transfer->flags & ACLHOST_TRANSFER_WRITE,
			       u64_to_user_ptr(transfer->data), transfer->offset, transfer->length);
	aclhost_leave(board);
	return ret;
}

static int do_wait_kernel(struct aclhost_board *board, struct file *file, union request *request)
{
	if (request->wait.reserved || request->wait.timeout_ms > ACLHOST_MAX_TIMEOUT_MS)
		return -EINVAL;
	return aclhost_wait_kernel(board, file, request->wait.timeout_ms);
}

static int do_program(struct aclhost_board *board, struct file *file, union request *request)
{
	int ret;

	request->program.result = ACLHOST_PROGRAM_OK;
	if (request->program.reserved)
		return -EINVAL;

	ret = aclhost_enter_alone(board, file);
	if (ret)
		return ret;
	ret = aclhost_program(board, &request->program);
	aclhost_leave_alone(board);
	return ret;
}

struct call {
	int (*handler)(struct aclhost_board *board, struct file *file, union request *request);
	u32 size;
	u32 flags;
	bool replies;	/* on failure too */
};

#define NR(name)	(ACLHOST_IOCTL_##name - ACLHOST_IOCTL(0))

static const struct call calls[] = {
	[NR(GET_INFO)] = { do_get_info, sizeof(struct aclhost_info), 0, true },
	[NR(GET_TEMPERATURE)] = { do_get_temperature, sizeof(struct aclhost_temperature), 0, true },
	[NR(CLAIM)] = { do_claim, sizeof(struct aclhost_claim), 0, true },
	[NR(REGISTERS)] = { do_registers, sizeof(struct aclhost_registers),
			    ACLHOST_REGISTERS_WRITE },
	[NR(TRANSFER)] = { do_transfer, sizeof(struct aclhost_transfer), ACLHOST_TRANSFER_WRITE },
	[NR(WAIT_KERNEL)] = { do_wait_kernel, sizeof(struct aclhost_wait) },
	[NR(PROGRAM)] = { do_program, sizeof(struct aclhost_program), ACLHOST_PROGRAM_PLL, true },
};

static int read_request(const struct call *call, union request *request, void __user *argument)
{
	u32 size;
	int ret;

	if (get_user(size, (u32 __user *)argument))
		return -EFAULT;
	if (size < call->size)
		return -EINVAL;
	if (size > SZ_4K)
		return -E2BIG;

	ret = copy_struct_from_user(request, call->size, argument, size);
	if (ret)
		return ret;
	return request->head.flags & ~call->flags ? -EINVAL : 0;
}

static long aclhost_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	struct aclhost_board *board = file->private_data;
	unsigned int index = command - ACLHOST_IOCTL(0);
	void __user *argument = (void __user *)arg;
	const struct call *call;
	union request request;
	int ret;

	if (command == ACLHOST_IOCTL_RELEASE)
		return arg ? -EINVAL : aclhost_release(board, file);
	if (index >= ARRAY_SIZE(calls))
		return -ENOTTY;

	call = &calls[array_index_nospec(index, ARRAY_SIZE(calls))];
	ret = read_request(call, &request, argument);
	if (ret)
		return ret;

	ret = call->handler(board, file, &request);
	if (call->replies && copy_to_user(argument, &request, call->size))
		return -EFAULT;
	return ret;
}

/* The open file holds the cdev, and the cdev holds the board. */
static int aclhost_open(struct inode *inode, struct file *file)
{
	file->private_data = container_of(inode->i_cdev, struct aclhost_board, cdev);
	return nonseekable_open(inode, file);
}

static int aclhost_close(struct inode *inode, struct file *file)
{
	aclhost_release(file->private_data, file);
	return 0;
}

const struct file_operations aclhost_fops = {
	.owner = THIS_MODULE,
	.open = aclhost_open,
	.release = aclhost_close,
	.unlocked_ioctl = aclhost_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};
