/* SPDX-License-Identifier: MIT */
/*
 * One host channel. Callers want pointers into a ring, and the driver keeps its own to itself,
 * so this is a second ring that is copied to or from the driver's.
 */
#ifndef MMD_CORE_CHANNEL_H
#define MMD_CORE_CHANNEL_H

#include "mmd/core/board.h"

struct channel {
	bool to_board;
	char *ring; /* from the first open to channel_free(), so that no pointer dangles */
	uint32_t size;
	uint64_t filled, emptied; /* bytes so far */
	size_t offered;		  /* to the caller, and not yet acknowledged */
};

/* The channel will hold at least depth bytes, or all but 32 of the largest depth. */
int channel_open(struct channel *channel, const struct board *board, size_t depth,
		 struct error *error);
int channel_close(struct channel *channel, const struct board *board, struct error *error);
void channel_free(struct channel *channel);

/* Finds the room to write or the data to read: offered bytes at *start. */
int channel_offer(struct channel *channel, const struct board *board, void **start,
		  struct error *error);
/* The caller is done with the first *length bytes, which is cut to what there are. */
int channel_acknowledge(struct channel *channel, const struct board *board, size_t *length,
			struct error *error);

#endif
