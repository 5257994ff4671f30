// SPDX-License-Identifier: MIT
#include "tests/lib/client/pll.h"

#include <unistd.h>

#include "mmd/core/image/container.h"

#define VERSION_28NM 0xA0C00001U
#define VERSION_20NM 0xA0C00002U
#define TIMEOUT_MS 2000

enum {
	PLL_VERSION = 0x000,
	PLL_RESET = 0x110,
	PLL_LOCK = 0x120,
	PLL_28NM_STATUS = 0x204,
	PLL_28NM_SETTINGS = 0x400,
	PLL_START = 0x800,
	PLL_CP = 0x880,
	PLL_LF = 0x900,
	PLL_M = 0xa40,
	PLL_N = 0xa80,
	PLL_C0 = 0xb00,
	PLL_C1 = 0xb04,
};

/* The numbers of .acl.pll_config. */
enum {
	KHZ,
	M,
	N,
	C0,
	C1,
	LF,
	CP,
	SETTINGS
};

static int last_number;

bool client_ask_for_pll(struct client *board)
{
	if (board->mmd->get_info(board->handle, AOCL_MMD_PLL_INTERFACES, sizeof(board->pll),
				 &board->pll, NULL))
		return false;
	if (standin)
		last_number = board->pll;
	return true;
}

static int number(const struct client *board)
{
	return standin && standin->has_one_pll_number ? last_number : board->pll;
}

static bool get(const struct client *board, size_t offset, uint32_t *word)
{
	return !board->mmd->read(board->handle, NULL, sizeof(*word), word, number(board), offset);
}

static bool put(const struct client *board, size_t offset, uint32_t word)
{
	return !board->mmd->write(board->handle, NULL, sizeof(word), &word, number(board), offset);
}

static bool await(const struct client *board, size_t offset)
{
	uint32_t word;

	for (int ms = 0; ms < TIMEOUT_MS; ms++) {
		if (!get(board, offset, &word))
			return false;
		if (word)
			return true;
		usleep(1000);
	}
	return failure("%s: PLL register %#zx stays 0", board->name, offset);
}

static bool reset(const struct client *board)
{
	return put(board, PLL_RESET, 0) && await(board, PLL_RESET) && await(board, PLL_LOCK);
}

/* The runtime loads the first row of a table, which ends at a frequency of 0. */
static bool set_28nm(const struct client *board)
{
	struct {
		uint32_t khz, m, n, k, c0, c1, r, cp, div, next_khz;
	} row;

	for (size_t i = 0; i < sizeof(row) / sizeof(uint32_t); i++)
		if (!get(board, PLL_28NM_SETTINGS + 4 * i, (uint32_t *)&row + i))
			return false;
	if (!row.khz || !row.m || row.c0 != 2 * row.c1 || !row.r || row.r % 2000 || !row.cp ||
	    row.cp % 10 || row.next_khz)
		return failure("%s: the PLL's settings are invalid", board->name);
	return reset(board) && await(board, PLL_28NM_STATUS);
}

bool client_check_pll(const struct client *board)
{
	uint32_t version, lock;

	if (number(board) < 0)
		return true;
	if (!get(board, PLL_VERSION, &version) || !get(board, PLL_LOCK, &lock))
		return false;
	if (version == VERSION_28NM)
		return set_28nm(board);
	return (version == VERSION_20NM && lock == 1) ||
	       failure("%s: PLL version %#x, lock %u", board->name, version, lock);
}

bool board_set_pll(const struct client *board, const struct aocx *aocx)
{
	uint32_t n[SETTINGS];

	if (number(board) < 0 || !*aocx->pll_config)
		return true;
	if (!span_numbers(span_trim(span_of(aocx->pll_config)), n, SETTINGS))
		return failure("the image's clock settings are malformed");
	return reset(board) && put(board, PLL_M, n[M]) && put(board, PLL_N, n[N]) &&
	       put(board, PLL_C0, n[C0]) && put(board, PLL_C1, n[C1]) &&
	       put(board, PLL_CP, n[CP]) && put(board, PLL_LF, n[LF]) && put(board, PLL_START, 1) &&
	       await(board, PLL_LOCK) && reset(board);
}
