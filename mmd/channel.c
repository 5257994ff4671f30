// SPDX-License-Identifier: MIT
/* The aocl_mmd_hostchannel_* calls. A channel's handle is 2 * its generation + its direction. */
#include <errno.h>
#include <limits.h>
#include <string.h>

#include "mmd/session.h"

/* As board_spec.xml has them, in older BSPs and in newer. */
static const char *const names[2][2] = {
	[AOCL_MMD_DEVICE_TO_HOST] = { "device_to_host", "dev_to_host" },
	[AOCL_MMD_HOST_TO_DEVICE] = { "host_to_device", "host_to_dev" },
};

/* One call on one direction's channel, which it has to itself. */
struct turn {
	struct call call;
	struct board *board;
	struct channel_slot *slot;
};

static int begin(struct turn *turn, int handle, int direction)
{
	int ret = call_use_board(&turn->call, handle);

	if (ret)
		return ret;
	turn->board = &turn->call.session->board;
	turn->slot = &turn->call.session->channels[direction & 1];
	pthread_mutex_lock(&turn->slot->lock);
	return 0;
}

static int end(struct turn *turn, int result)
{
	if (turn->call.session)
		pthread_mutex_unlock(&turn->slot->lock);
	return call_end(&turn->call, result);
}

static int check_open(struct turn *turn, int channel)
{
	if (turn->slot->open && turn->slot->handle == channel)
		return 0;
	return error_set(&turn->call.error, EBADF, "it was destroyed, or never created",
			 "%s: %d is not an open host channel", turn->board->id.name, channel);
}

static int create(struct turn *turn, const char *name, size_t depth, int direction)
{
	const char *const *known = names[direction & 1];
	struct channel_slot *slot = turn->slot;
	int ret;

	if (direction & ~1 || (strcmp(name, known[0]) != 0 && strcmp(name, known[1]) != 0))
		return error_set(&turn->call.error, EINVAL,
				 "there are host_to_dev (1) and dev_to_host (0)",
				 "%s has no host channel '%.64s' of direction %d",
				 turn->board->id.name, name, direction);
	ret = channel_open(&slot->channel, turn->board, depth, &turn->call.error);
	if (ret)
		return ret;
	slot->open = true;
	slot->handle = slot->handle % (INT_MAX - 3) + 2;
	return slot->handle;
}

int aocl_mmd_hostchannel_create(int handle, const char *name, size_t depth, int direction)
{
	struct turn turn;
	int ret = call_begin(&turn.call, "hostchannel_create(%d, %.64s, %zu bytes, direction %d)",
			     handle, name ?: "NULL", depth, direction);

	ret = ret ?: begin(&turn, handle, direction);
	return end(&turn, ret ?: create(&turn, name ?: "", depth, direction));
}

static int destroy(struct turn *turn, int channel)
{
	/* After programming, the runtime creates channels anew and destroys the old ones later. */
	if (channel > 1 && channel < turn->slot->handle)
		return 0;
	if (check_open(turn, channel))
		return -EBADF;
	turn->slot->open = false;
	return channel_close(&turn->slot->channel, turn->board, &turn->call.error);
}

int aocl_mmd_hostchannel_destroy(int handle, int channel)
{
	struct turn turn;
	int ret = call_begin(&turn.call, "hostchannel_destroy(%d, %d)", handle, channel);

	ret = ret ?: begin(&turn, handle, channel);
	return end(&turn, ret ?: destroy(&turn, channel));
}

void *aocl_mmd_hostchannel_get_buffer(int handle, int channel, size_t *size, int *status)
{
	void *start = NULL;
	struct turn turn;
	int ret =
		call_begin_frequent(&turn.call, "hostchannel_get_buffer(%d, %d)", handle, channel);

	ret = ret ?: begin(&turn, handle, channel) ?: check_open(&turn, channel);
	if (!ret)
		ret = channel_offer(&turn.slot->channel, turn.board, &start, &turn.call.error);
	*size = ret ? 0 : turn.slot->channel.offered;
	*status = end(&turn, ret);
	return start;
}

size_t aocl_mmd_hostchannel_ack_buffer(int handle, int channel, size_t size, int *status)
{
	struct turn turn;
	int ret = call_begin(&turn.call, "hostchannel_ack_buffer(%d, %d, %zu bytes)", handle,
			     channel, size);

	ret = ret ?: begin(&turn, handle, channel) ?: check_open(&turn, channel);
	if (!ret)
		ret = channel_acknowledge(&turn.slot->channel, turn.board, &size, &turn.call.error);
	*status = end(&turn, ret);
	return ret ? 0 : size;
}
