// SPDX-License-Identifier: MIT
#include "mmd/core/registers.h"

#include <endian.h>
#include <errno.h>
#include <unistd.h>

#include "mmd/core/clock.h"

/* As long as the runtime waits for a reset. */
#define SETTLE_MS 2000
#define POLL_US 200

int register_read(const struct board *board, enum board_space space, uint32_t offset,
		  uint32_t *value, struct error *error)
{
	uint32_t raw = 0;
	int ret = board_read(board, space, offset, &raw, sizeof(raw), error);

	*value = le32toh(raw);
	return ret;
}

int register_write(const struct board *board, enum board_space space, uint32_t offset,
		   uint32_t value, struct error *error)
{
	uint32_t raw = htole32(value);

	return board_write(board, space, offset, &raw, sizeof(raw), error);
}

int register_await(const struct board *board, enum board_space space, uint32_t offset,
		   const char *complaint, struct error *error)
{
	int64_t deadline = clock_ms() + SETTLE_MS;

	for (;;) {
		bool last_try = clock_ms() >= deadline;
		uint32_t value;
		int ret = register_read(board, space, offset, &value, error);

		if (ret || value)
			return ret;
		if (last_try)
			return error_set(error, ETIMEDOUT, RELOAD, "%s: %s", board->id.name,
					 complaint);
		usleep(POLL_US);
	}
}

int register_read_version(const struct board *board, enum board_space space, uint32_t *version,
			  struct error *error)
{
	const char *what = space == BOARD_PLL ? "PLL interface" : "kernel interface";
	int ret = register_read(board, space, INTERFACE_VERSION, version, error);

	if (ret || *version == VERSION_1 || *version == VERSION_2)
		return ret;
	if (*version == UINT32_MAX)
		return error_set(error, EIO, RELOAD, "%s: the %s answers all ones", board->id.name,
				 what);
	return error_set(error, EIO, RELOAD, "%s: the %s has the unknown version 0x%08x",
			 board->id.name, what, *version);
}
