// SPDX-License-Identifier: MIT
/* Moving bytes to, from and within a board's memory and registers. */
#include "mmd/core/board.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#define COPY_BUFFER_SIZE ((size_t)8 << 20)
#define COPY_BUFFER_ALIGNMENT 4096
#define GIB (1ULL << 30)
/* Where a base image with host channels has their port. */
#define CHANNELS_START (4 * GIB)

static const struct {
	const char *name, *read, *write;
} words[] = {
	[BOARD_KERNEL] = { "the kernel interface", "read kernel registers",
			   "write kernel registers" },
	[BOARD_MEMORY] = { "board memory", "read board memory", "write board memory" },
	[BOARD_PLL] = { "the PLL interface", "read PLL registers", "write PLL registers" },
};

static uint64_t space_size(const struct board *board, enum board_space space)
{
	if (space == BOARD_MEMORY)
		return __atomic_load_n(&board->info.memory_size, __ATOMIC_RELAXED);
	if (space == BOARD_KERNEL)
		return ACLHOST_KERNEL_SPACE_SIZE;
	return board->info.caps & ACLHOST_CAP_PLL ? ACLHOST_PLL_SPACE_SIZE : 0;
}

int board_declare_memory(struct board *board, uint64_t end, struct error *error)
{
	struct aclhost_memory request = { .size = sizeof(request), .end = end };

	__atomic_store_n(&board->declared_memory, end, __ATOMIC_RELAXED);
	if (board->info.caps & ACLHOST_CAP_CHANNELS)
		request.end = MIN(end, CHANNELS_START);
	if (ioctl(board->fd, ACLHOST_IOCTL_DECLARE_MEMORY, &request))
		return errno == ERANGE
			       ? 0
			       : board_fail(board, errno, "declare the design's memory", error);
	__atomic_store_n(&board->info.memory_size, MAX(board->info.known_memory_size, request.end),
			 __ATOMIC_RELAXED);
	return 0;
}

static const char *why_out_of_reach(const struct aclhost_info *info)
{
	if (info->caps & ACLHOST_CAP_CHANNELS)
		return "the host channels have the addresses above; use a board variant without them";
	return "the driver takes at most 256 GiB; correct the BSP's board_spec.xml, and compile again";
}

int board_check_reach(const struct board *board, struct error *error)
{
	uint64_t declared = __atomic_load_n(&board->declared_memory, __ATOMIC_RELAXED);
	uint64_t size = space_size(board, BOARD_MEMORY);

	if (declared <= size)
		return 0;
	return error_set(
		error, ERANGE, NULL,
		"%s: the design declares %g GiB of memory, but transfers reach only %g GiB, because %s",
		board->id.name, (double)declared / GIB, (double)size / GIB,
		why_out_of_reach(&board->info));
}

__attribute__((cold)) static int explain_range(const struct board *board, enum board_space space,
					       uint64_t offset, size_t length, struct error *error)
{
	if (space == BOARD_MEMORY && board_check_reach(board, error))
		return -ERANGE;
	return error_set(
		error, ERANGE, "check the offset and length",
		"%s: %zu bytes at offset %#" PRIx64 " are outside %s, which has %" PRIu64 " bytes",
		board->id.name, length, offset, words[space].name, space_size(board, space));
}

int board_check_range(const struct board *board, enum board_space space, uint64_t offset,
		      size_t length, struct error *error)
{
	uint64_t size = space_size(board, space);

	if (offset <= size && length <= size - offset)
		return 0;
	return explain_range(board, space, offset, length, error);
}

static int access_space(const struct board *board, enum board_space space, bool write,
			uint64_t offset, const void *data, size_t length, struct error *error)
{
	int ret = board_check_range(board, space, offset, length, error);

	if (ret || !length)
		return ret;

	if (space == BOARD_MEMORY) {
		struct aclhost_transfer transfer = {
			.size = sizeof(transfer),
			.flags = write ? ACLHOST_TRANSFER_WRITE : board->read_flags,
			.data = (uintptr_t)data,
			.offset = offset,
			.length = length,
		};

		ret = ioctl(board->fd, ACLHOST_IOCTL_TRANSFER, &transfer);
	} else {
		struct aclhost_registers registers = {
			.size = sizeof(registers),
			.flags = write ? ACLHOST_REGISTERS_WRITE : 0,
			.data = (uintptr_t)data,
			.space = space == BOARD_PLL ? ACLHOST_SPACE_PLL : ACLHOST_SPACE_KERNEL,
			.offset = (uint32_t)offset,
			.length = (uint32_t)length,
		};

		ret = ioctl(board->fd, ACLHOST_IOCTL_REGISTERS, &registers);
	}
	if (!ret)
		return 0;
	if (errno == EACCES)
		return board_refuse_used_design(board, error);
	ret = board_fail(board, errno, write ? words[space].write : words[space].read, error);
	if (space == BOARD_MEMORY && !write && (ret == -EIO || ret == -ENODEV))
		error_advise(error, "until it is reset, the board may still write to this buffer");
	return ret;
}

int board_read(const struct board *board, enum board_space space, uint64_t offset, void *data,
	       size_t length, struct error *error)
{
	return access_space(board, space, false, offset, data, length, error);
}

int board_write(const struct board *board, enum board_space space, uint64_t offset,
		const void *data, size_t length, struct error *error)
{
	return access_space(board, space, true, offset, data, length, error);
}

int board_erase(const struct board *board, uint64_t *size, struct error *error)
{
	struct aclhost_memory request = { .size = sizeof(request) };

	if (ioctl(board->fd, ACLHOST_IOCTL_ERASE, &request))
		return board_fail(board, errno, "erase board memory", error);
	*size = request.end;
	return 0;
}

int board_copy(const struct board *board, enum board_space space, uint64_t to, uint64_t from,
	       size_t length, struct error *error)
{
	/* Check the whole of both ranges, so that a bad copy changes nothing. */
	int ret = board_check_range(board, space, MAX(to, from), length, error);
	void *buffer;

	if (ret || !length)
		return ret;
	if (posix_memalign(&buffer, COPY_BUFFER_ALIGNMENT, MIN(length, COPY_BUFFER_SIZE)))
		return error_set(error, ENOMEM, "end other programs, and try again",
				 "%s: not enough host memory for a copy", board->id.name);

	for (size_t done = 0; done < length && !ret; done += COPY_BUFFER_SIZE) {
		size_t part = MIN(length - done, COPY_BUFFER_SIZE);
		/* As in memmove(): an upward copy starts at the end. */
		size_t at = to > from ? length - done - part : done;

		ret = board_read(board, space, from + at, buffer, part, error);
		if (!ret)
			ret = board_write(board, space, to + at, buffer, part, error);
	}
	free(buffer);
	return ret;
}
