// SPDX-License-Identifier: MIT
#include "mmd/core/design.h"

#include <endian.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "mmd/core/autodiscovery.h"
#include "mmd/core/clock.h"

/* The kernel interface and the PLL both start with one of these. */
#define INTERFACE_VERSION 0x0000
#define VERSION_1 0xa0c00001 /* the ROM is at KERNEL_FIXED_ROM */
#define VERSION_2 0xa0c00002 /* the ROM ends at KERNEL_ADDRESS_END */

#define KERNEL_SEGMENT 0x0020
#define KERNEL_RESET 0x0030
#define KERNEL_WINDOW 0x1000
#define KERNEL_WINDOW_SIZE 0x1000U
#define KERNEL_FIXED_ROM 0x2000
#define KERNEL_FIXED_ROM_SIZE 0x1000U
#define KERNEL_ADDRESS_END 0x40000000U
#define ROM_LENGTH_DIGITS 8
#define ROM_HEAD_SIZE 256U
#define STATUS_VERSION_SHIFT 16

#define PLL_LOCK 0x0120

/* As long as the runtime waits for a reset. */
#define SETTLE_MS 2000
#define POLL_US 200

#define RELOAD "load a good image with 'aclhost program', or power-cycle the host"

static int read_word(const struct board *board, enum board_space space, uint32_t offset,
		     uint32_t *value, struct error *error)
{
	uint32_t raw = 0;
	int ret = board_read(board, space, offset, &raw, sizeof(raw), error);

	*value = le32toh(raw);
	return ret;
}

static int write_kernel_word(const struct board *board, uint32_t offset, uint32_t value,
			     struct error *error)
{
	uint32_t raw = htole32(value);

	return board_write(board, BOARD_KERNEL, offset, &raw, sizeof(raw), error);
}

static int check_version(const struct board *board, enum board_space space, const char *what,
			 struct error *error)
{
	uint32_t version;
	int ret = read_word(board, space, INTERFACE_VERSION, &version, error);

	if (ret || version == VERSION_1 || version == VERSION_2)
		return ret;
	if (version == UINT32_MAX)
		return error_set(error, EIO, "%s: the %s answers all ones; " RELOAD, board->id.name,
				 what);
	return error_set(error, EIO, "%s: the %s has the unknown version 0x%08x; " RELOAD,
			 board->id.name, what, version);
}

static int await_non_zero(const struct board *board, enum board_space space, uint32_t offset,
			  const char *complaint, struct error *error)
{
	int64_t deadline = clock_ms() + SETTLE_MS;

	for (;;) {
		bool last_try = clock_ms() >= deadline;
		uint32_t value;
		int ret = read_word(board, space, offset, &value, error);

		if (ret || value)
			return ret;
		if (last_try)
			return error_set(error, ETIMEDOUT, "%s: %s; " RELOAD, board->id.name,
					 complaint);
		usleep(POLL_US);
	}
}

static int check_pll(const struct board *board, struct error *error)
{
	int ret = check_version(board, BOARD_PLL, "PLL interface", error);

	if (ret)
		return ret;
	return await_non_zero(board, BOARD_PLL, PLL_LOCK, "the kernel clock's PLL is not locked",
			      error);
}

static int check_design(const struct board *board, bool reset, struct error *error)
{
	/* The clock comes first: the kernels' side cannot answer without it. */
	int ret = board->info.caps & ACLHOST_CAP_PLL ? check_pll(board, error) : 0;

	if (!ret)
		ret = check_version(board, BOARD_KERNEL, "kernel interface", error);
	if (!ret && reset)
		ret = write_kernel_word(board, KERNEL_RESET, 0, error);
	if (ret)
		return ret;
	return await_non_zero(board, BOARD_KERNEL, KERNEL_RESET, "the kernels stay in reset",
			      error);
}

int design_check(const struct board *board, struct error *error)
{
	return check_design(board, true, error);
}

int design_probe(const struct board *board, struct error *error)
{
	return check_design(board, false, error);
}

static bool read_window(const struct board *board, uint32_t address, void *data, size_t length)
{
	struct error ignored;

	for (size_t done = 0, part; done < length; done += part) {
		uint32_t at = address + (uint32_t)done, within = at % KERNEL_WINDOW_SIZE;

		part = MIN(length - done, KERNEL_WINDOW_SIZE - within);
		if (write_kernel_word(board, KERNEL_SEGMENT, at - within, &ignored) ||
		    board_read(board, BOARD_KERNEL, KERNEL_WINDOW + within, (char *)data + done,
			       part, &ignored))
			return false;
	}
	return true;
}

/* This ROM's size is a power of two, and its last bytes give the text's length in hex. */
static bool read_windowed_rom(const struct board *board, char *text, size_t most)
{
	char digits[ROM_LENGTH_DIGITS + 1] = "";
	unsigned long length;
	uint32_t size = 1;

	if (!read_window(board, KERNEL_ADDRESS_END - ROM_LENGTH_DIGITS, digits, ROM_LENGTH_DIGITS))
		return false;
	length = strtoul(digits, NULL, 16);
	if (!length || length >= KERNEL_ADDRESS_END / 2)
		return false;
	while (size <= length + ROM_LENGTH_DIGITS)
		size *= 2;
	return read_window(board, KERNEL_ADDRESS_END - size, text, MIN(length, most));
}

bool design_read_rom(const struct board *board, char *text, size_t most)
{
	uint32_t version, running;
	struct error ignored;

	if (read_word(board, BOARD_KERNEL, INTERFACE_VERSION, &version, &ignored))
		return false;
	if (version == VERSION_1)
		return !board_read(board, BOARD_KERNEL, KERNEL_FIXED_ROM, text,
				   MIN(most, KERNEL_FIXED_ROM_SIZE), &ignored);
	return version == VERSION_2 &&
	       !read_word(board, BOARD_KERNEL, KERNEL_RESET, &running, &ignored) && running &&
	       read_windowed_rom(board, text, most);
}

bool design_csr_version(const struct board *board, uint32_t kernel_address, uint32_t *version)
{
	uint32_t status;

	if (!read_window(board, kernel_address, &status, sizeof(status)))
		return false;
	*version = le32toh(status) >> STATUS_VERSION_SHIFT;
	return true;
}

static bool copy_word(struct span word, char copy[DESIGN_NAME_SIZE])
{
	if (!word.size || word.size >= DESIGN_NAME_SIZE)
		return false;
	snprintf(copy, DESIGN_NAME_SIZE, "%.*s", (int)word.size, word.data);
	return true;
}

bool design_board_name(const struct board *board, char name[DESIGN_NAME_SIZE])
{
	char text[ROM_HEAD_SIZE + 1] = "";
	struct autodiscovery head;

	if (!design_read_rom(board, text, ROM_HEAD_SIZE))
		return false;
	/* In other versions the name is a guess, on which no image should be refused. */
	head = autodiscovery_head(span_of(text));
	return (head.version == 13 || head.version == 14 || head.version == 17 ||
		head.version == AUTODISCOVERY_VERSION) &&
	       copy_word(head.board, name);
}

bool design_hash(const struct board *board, char hash[DESIGN_NAME_SIZE])
{
	char head[ROM_HEAD_SIZE + 1] = "";

	return design_read_rom(board, head, ROM_HEAD_SIZE) &&
	       copy_word(autodiscovery_head(span_of(head)).hash, hash);
}
