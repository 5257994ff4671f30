// SPDX-License-Identifier: MIT
#include "mmd/core/channel.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>

static uint32_t flags_of(const struct channel *channel)
{
	return channel->to_board ? ACLHOST_CHANNEL_WRITE : 0;
}

static int refuse_open(const struct board *board, int code, struct error *error)
{
	if (code == EOPNOTSUPP)
		return error_set(
			error, code,
			"they need an Arria 10 base image that has them, such as a10gx_hostch",
			"%s has no host channels", board->id.name);
	if (code == EBUSY)
		return error_set(error, code, "destroy it first", "%s: that host channel is open",
				 board->id.name);
	return board_fail(board, code, "open a host channel", error);
}

int channel_open(struct channel *channel, const struct board *board, size_t depth,
		 struct error *error)
{
	struct aclhost_channel request = { .size = sizeof(request),
					   .flags = flags_of(channel),
					   .ring_size = ACLHOST_MIN_RING_SIZE };

	if (!depth || depth > ACLHOST_MAX_RING_SIZE)
		return error_set(error, EINVAL, NULL,
				 "%s: a host channel holds from 1 byte to 1 MiB, not %zu bytes",
				 board->id.name, depth);
	while (request.ring_size < MIN(depth + ACLHOST_CHANNEL_UNIT, ACLHOST_MAX_RING_SIZE))
		request.ring_size *= 2;

	channel->ring =
		channel->ring ?: aligned_alloc(ACLHOST_MIN_RING_SIZE, ACLHOST_MAX_RING_SIZE);
	if (!channel->ring)
		return error_set(error, ENOMEM, "end other programs, and try again",
				 "%s: not enough host memory for a channel", board->id.name);
	if (ioctl(board->fd, ACLHOST_IOCTL_OPEN_CHANNEL, &request))
		return refuse_open(board, errno, error);
	channel->size = request.ring_size;
	channel->filled = channel->emptied = channel->offered = 0;
	return 0;
}

int channel_close(struct channel *channel, const struct board *board, struct error *error)
{
	struct aclhost_channel request = { .size = sizeof(request), .flags = flags_of(channel) };

	if (ioctl(board->fd, ACLHOST_IOCTL_CLOSE_CHANNEL, &request))
		return board_fail(board, errno, "close a host channel", error);
	return 0;
}

void channel_free(struct channel *channel)
{
	free(channel->ring);
}

/* Cuts a length that starts at this count to the end of the ring. */
static size_t unbroken(const struct channel *channel, uint64_t count, size_t length)
{
	return MIN(length, channel->size - count % channel->size);
}

/* Moves whole units between our ring and the driver's, and tells how many more could go. */
static int exchange(struct channel *channel, const struct board *board, size_t *left,
		    struct error *error)
{
	uint64_t *count = channel->to_board ? &channel->emptied : &channel->filled;
	size_t held = channel->filled - channel->emptied;
	size_t length = unbroken(channel, *count, channel->to_board ? held : channel->size - held);
	struct aclhost_stream request = {
		.size = sizeof(request),
		.flags = flags_of(channel),
		.data = (uintptr_t)(channel->ring + *count % channel->size),
		.length = (uint32_t)(length - length % ACLHOST_CHANNEL_UNIT),
	};
	int ret = ioctl(board->fd, ACLHOST_IOCTL_STREAM, &request);

	*count += request.moved;
	*left = request.left;
	if (ret && errno == ENOTCONN)
		return error_set(error, ENOTCONN, "create it again",
				 "%s: programming closed the host channel", board->id.name);
	return ret ? board_fail(board, errno, "use a host channel", error) : 0;
}

int channel_offer(struct channel *channel, const struct board *board, void **start,
		  struct error *error)
{
	size_t room, held;
	int ret = exchange(channel, board, &room, error);
	uint64_t count = channel->to_board ? channel->filled : channel->emptied;

	if (ret)
		return ret;
	held = channel->filled - channel->emptied;
	channel->offered =
		unbroken(channel, count, channel->to_board ? room - MIN(held, room) : held);
	*start = channel->ring + count % channel->size;
	return 0;
}

int channel_acknowledge(struct channel *channel, const struct board *board, size_t *length,
			struct error *error)
{
	void *start;
	size_t room;
	int ret = *length > channel->offered ? channel_offer(channel, board, &start, error) : 0;

	if (ret)
		return ret;
	*length = MIN(*length, channel->offered);
	channel->offered -= *length;
	*(channel->to_board ? &channel->filled : &channel->emptied) += *length;
	return channel->to_board ? exchange(channel, board, &room, error) : 0;
}
