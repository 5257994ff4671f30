// SPDX-License-Identifier: MIT
/*
 * The runtime hands out all the memory that a design declares. Some BSPs declare more than is
 * fitted, and the higher addresses then repeat the lower ones, so that buffers overwrite each
 * other.
 */
#include "mmd/runtime/runtime.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/param.h>

#define GIB (1ULL << 30)
#define BLOCK 64

/* The runtime gives no buffer the address 0, so we can borrow that block while kernels run. */
static int repeats_start(const struct board *board, uint64_t address, struct error *error)
{
	unsigned char first[BLOCK], marker[BLOCK], far[BLOCK];
	int ret = board_read(board, BOARD_MEMORY, 0, first, BLOCK, error);

	ret = ret ?: board_read(board, BOARD_MEMORY, address, far, BLOCK, error);
	if (ret || memcmp(first, far, BLOCK) != 0)
		return ret;
	for (size_t i = 0; i < BLOCK; i++)
		marker[i] = (unsigned char)(first[i] ^ (0x81 + i));
	ret = board_write(board, BOARD_MEMORY, 0, marker, BLOCK, error);
	ret = ret ?: board_read(board, BOARD_MEMORY, address, far, BLOCK, error);
	ret = ret ?: board_write(board, BOARD_MEMORY, 0, first, BLOCK, error);
	return ret ?: !memcmp(marker, far, BLOCK);
}

static int check_up_to(struct runtime_state *state, const struct board *board, uint64_t end,
		       struct error *error)
{
	for (uint64_t address = GIB; address < end; address *= 2) {
		int ret;

		if (address < MAX(board->info.known_memory_size, state->fitted_end))
			continue;
		ret = repeats_start(board, address, error);
		if (ret > 0)
			return error_set(
				error, ERANGE,
				"keep the buffers below that, or correct the BSP's board_spec.xml and compile again",
				"%s: the design declares more memory than the card has, and addresses repeat from %llu GiB on",
				board->id.name, address / GIB);
		if (ret)
			return ret;
		state->fitted_end = 2 * address;
	}
	return 0;
}

int runtime_check_fitted(struct runtime_state *state, const struct board *board,
			 const struct request *request, struct error *error)
{
	uint64_t end = MAX(request->offset, request->source) + request->length;
	int ret;

	if (!(state->caller->faults & RUNTIME_TRUSTS_MEMORY_SIZE) ||
	    end <= board->info.known_memory_size)
		return 0;
	pthread_mutex_lock(&state->fitted_lock);
	ret = check_up_to(state, board, end, error);
	pthread_mutex_unlock(&state->fitted_lock);
	return ret;
}
