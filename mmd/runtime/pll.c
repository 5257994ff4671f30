// SPDX-License-Identifier: MIT
/* A PLL for a Stratix 10, so that the runtime goes on setting an Arria 10's. */
#include "mmd/runtime/runtime.h"

#include <endian.h>
#include <string.h>

#include "mmd/board_list.h"
#include "mmd/core/pll.h"

#define WORD(offset) ((offset) / sizeof(uint32_t))

/* A 28 nm PLL that is locked and has one row of settings, with which the runtime is content. */
static const uint32_t idle_pll[WORD(ACLHOST_PLL_SPACE_SIZE)] = {
	[WORD(0x000)] = 0xa0c00001, /* version */
	[WORD(0x110)] = 1,	    /* out of reset */
	[WORD(0x120)] = 1,	    /* locked */
	[WORD(0x204)] = 1,	    /* reconfigured */
	[WORD(0x400)] = 100000,	    /* kHz */
	[WORD(0x404)] = 8,	    /* M */
	[WORD(0x408)] = 1,	    /* N */
	[WORD(0x410)] = 8,	    /* C0 */
	[WORD(0x414)] = 4,	    /* C1 */
	[WORD(0x418)] = 4000,	    /* loop filter */
	[WORD(0x41c)] = 20,	    /* charge pump */
};

static bool has_pll(const struct board *board)
{
	return board->info.caps & ACLHOST_CAP_PLL;
}

static bool any_board_has_pll(void)
{
	bool found = false;

	for (int i = 0; i < list_count() && !found; i++) {
		struct error ignored;
		struct board board;

		found = !board_open_read_only(&board, list_board(i), &ignored) && has_pll(&board);
		board_close(&board);
	}
	return found;
}

/* A Stratix 10's "no PLL" would make the runtime skip the clock of an Arria 10 beside it. */
void runtime_open(struct runtime_state *state, const struct runtime *caller,
		  const struct board *board)
{
	*state = (struct runtime_state){
		.caller = caller,
		.plays_pll = caller->faults & RUNTIME_HAS_ONE_PLL_NUMBER && !has_pll(board) &&
			     any_board_has_pll(),
		.fitted_lock = PTHREAD_MUTEX_INITIALIZER,
	};
}

bool runtime_play_pll(const struct request *request)
{
	uint32_t word;

	if (request->interface != BOARD_PLL || request->length != sizeof(word) ||
	    request->offset >= sizeof(idle_pll))
		return false;
	word = htole32(idle_pll[WORD(request->offset)]);
	if (request->kind == REQUEST_READ)
		memcpy(request->data, &word, sizeof(word));
	return true;
}
