// SPDX-License-Identifier: MIT
#include "mmd/core/design.h"

#include <endian.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "mmd/core/heat.h"
#include "mmd/core/image/autodiscovery.h"
#include "mmd/core/pll.h"
#include "mmd/core/registers.h"

/* Enough for thousands of kernels. A longer one still gives the board's name and the hash. */
#define ROM_SIZE (1U << 20)
#define MORE "..."

#define KERNEL_WINDOW_SIZE 0x1000U
#define KERNEL_FIXED_ROM_SIZE 0x1000U
#define KERNEL_ADDRESS_END 0x40000000U
#define ROM_LENGTH_DIGITS 8
#define ROM_HEAD_SIZE 256U
/* Enough to describe some hundred banks. */
#define ROM_MEMORIES_SIZE 16384U
#define STATUS_VERSION_SHIFT 16

#define HIDDEN_DIGIT '-'

static int check_interface(const struct board *board, bool reset, struct error *error)
{
	uint32_t version;
	/* The clock comes first: the kernels' side cannot answer without it. */
	int ret = pll_check(board, error)
			  ?: register_read_version(board, BOARD_KERNEL, &version, error);

	if (!ret && reset)
		ret = register_write(board, BOARD_KERNEL, KERNEL_RESET, 0, error);
	if (ret)
		return ret;
	return register_await(board, BOARD_KERNEL, KERNEL_RESET, "the kernels stay in reset",
			      error);
}

int design_reset(const struct board *board, struct error *error)
{
	return check_interface(board, true, error);
}

int design_probe(const struct board *board, struct error *error)
{
	return check_interface(board, false, error);
}

int design_check(const struct board *board, struct error *error)
{
	char head[sizeof(uint32_t) + 1] = "";
	int ret = design_reset(board, error);

	if (ret || (design_read_rom(board, head, sizeof(head) - 1) && *head))
		return ret;
	return error_set(
		error, EIO,
		NEXT_STEP("load a good image with 'aclhost program %s FILE.aocx'", board->id.name),
		"%s: the design's ROM is empty, as after a partial reconfiguration that did not finish",
		board->id.name);
}

int design_check_for_job(const struct board *board, struct error *error)
{
	return board_check_fault(board, error) ?: board_check_heat(board, error) ?: design_check(board, error);
}

static bool read_window(const struct board *board, uint32_t address, void *data, size_t length)
{
	struct error ignored;
	uint32_t segment;

	for (size_t done = 0, part; done < length; done += part) {
		uint32_t at = address + (uint32_t)done, within = at % KERNEL_WINDOW_SIZE;

		part = MIN(length - done, KERNEL_WINDOW_SIZE - within);
		/* Reading it back keeps the window's read behind the move. */
		if (register_write(board, BOARD_KERNEL, KERNEL_SEGMENT, at - within, &ignored) ||
		    register_read(board, BOARD_KERNEL, KERNEL_SEGMENT, &segment, &ignored) ||
		    board_read(board, BOARD_KERNEL, KERNEL_WINDOW + within, (char *)data + done,
			       part, &ignored))
			return false;
	}
	return true;
}

/* This ROM's size is a power of two, and its last bytes give the text's length in hex. */
static bool read_windowed_rom(const struct board *board, char *text, size_t most, uint32_t *start)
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
	*start = KERNEL_ADDRESS_END - size;
	return read_window(board, *start, text, MIN(length, most));
}

static bool read_rom(const struct board *board, char *text, size_t most, struct design_place *place)
{
	uint32_t version, running, segment;
	struct error ignored;
	bool found;

	if (!pll_is_locked(board) || register_read_version(board, BOARD_KERNEL, &version, &ignored))
		return false;
	*place = (struct design_place){ .windowed = version == VERSION_2,
					.start = KERNEL_FIXED_ROM };
	if (!place->windowed)
		return !board_read(board, BOARD_KERNEL, KERNEL_FIXED_ROM, text,
				   MIN(most, KERNEL_FIXED_ROM_SIZE), &ignored);
	if (register_read(board, BOARD_KERNEL, KERNEL_RESET, &running, &ignored) || !running ||
	    register_read(board, BOARD_KERNEL, KERNEL_SEGMENT, &segment, &ignored))
		return false;
	found = read_windowed_rom(board, text, most, &place->start);
	/* The runtime remembers where it left the window. */
	return !register_write(board, BOARD_KERNEL, KERNEL_SEGMENT, segment, &ignored) && found;
}

bool design_read_rom(const struct board *board, char *text, size_t most)
{
	struct design_place place;

	return read_rom(board, text, most, &place);
}

/* Each word of the ROM is a round trip, and the runtime opens boards often. */
static uint64_t read_memory_end(const struct board *board)
{
	char text[ROM_MEMORIES_SIZE + 1] = "";

	for (size_t size = ROM_HEAD_SIZE; size <= ROM_MEMORIES_SIZE; size *= 4) {
		uint64_t end;

		if (!design_read_rom(board, text, size))
			return 0;
		end = autodiscovery_memory_end(span_of(text));
		if (end || strlen(text) < size)
			return end;
	}
	return 0;
}

static char printable(char c)
{
	return (char)(c >= ' ' && c <= '~' ? c : '?');
}

static bool append(char *text, size_t size, const char *before, struct span word)
{
	size_t used = strlen(text);

	if (used + strlen(before) + word.size >= size)
		return false;
	text = stpcpy(text + used, before);
	for (size_t i = 0; i < word.size; i++)
		text[i] = printable(word.data[i]);
	return true;
}

static void fill_in(struct aclhost_design *label, const struct autodiscovery *design)
{
	const size_t room = sizeof(label->kernels) - strlen("," MORE);
	uint32_t named = 0;

	append(label->variant, sizeof(label->variant), "", design->board);
	append(label->hash, sizeof(label->hash), "", design->hash);
	while (named < design->kernel_count &&
	       append(label->kernels, room, named ? "," : "", design->kernels[named].name))
		named++;
	if (named < design->kernel_count || !design->complete)
		append(label->kernels, sizeof(label->kernels), named ? "," : "", span_of(MORE));
}

void design_describe(const struct board *board)
{
	struct aclhost_design label = { .size = sizeof(label) };
	struct autodiscovery design;
	struct error ignored;
	char *rom;

	/* The runtime opens a board often, and the driver forgets a design that changes. */
	if (ioctl(board->fd, ACLHOST_IOCTL_GET_DESIGN, &label) || *label.variant)
		return;
	rom = calloc(ROM_SIZE + 1, 1);
	if (rom && design_read_rom(board, rom, ROM_SIZE)) {
		autodiscovery_parse(&design, span_of(rom), &ignored);
		fill_in(&label, &design);
		autodiscovery_blank(span_of(rom), label.blank_rom, sizeof(label.blank_rom));
		for (char *c = label.blank_rom; *c; c++)
			*c = printable(*c);
		ioctl(board->fd, ACLHOST_IOCTL_SET_DESIGN, &label);
		autodiscovery_free(&design);
	}
	free(rom);
}

int design_declare_memory(struct board *board, struct error *error)
{
	uint64_t end = read_memory_end(board);

	design_describe(board);
	return end ? board_declare_memory(board, end, error) : 0;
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
	return autodiscovery_is_known(head.version) && copy_word(head.board, name);
}

bool design_hash(const struct board *board, char hash[DESIGN_NAME_SIZE])
{
	char head[ROM_HEAD_SIZE + 1] = "";

	return design_read_rom(board, head, ROM_HEAD_SIZE) &&
	       copy_word(autodiscovery_head(span_of(head)).hash, hash);
}

struct design_place design_find_hash(const struct board *board)
{
	char head[ROM_HEAD_SIZE + 1] = "";
	struct design_place place;
	struct span hash;

	if (!read_rom(board, head, ROM_HEAD_SIZE, &place))
		return (struct design_place){ 0 };
	hash = autodiscovery_head(span_of(head)).hash;
	place.size = (uint32_t)hash.size;
	if (hash.size)
		place.start += (uint32_t)(hash.data - head);
	return place;
}

bool design_in_window(size_t offset, size_t length)
{
	return length && offset < KERNEL_WINDOW + KERNEL_WINDOW_SIZE &&
	       offset + length > KERNEL_WINDOW;
}

int design_hide(const struct board *board, struct design_place place, size_t offset, char *data,
		size_t length, struct error *error)
{
	uint32_t segment = 0;

	if (place.windowed) {
		int ret = register_read(board, BOARD_KERNEL, KERNEL_SEGMENT, &segment, error);

		if (ret)
			return ret;
		segment &= KERNEL_ADDRESS_END - KERNEL_WINDOW_SIZE;
	}
	for (size_t i = 0; i < length; i++) {
		size_t at = offset + i;
		size_t address = place.windowed ? segment + at - KERNEL_WINDOW : at;

		if (place.windowed == design_in_window(at, 1) && address - place.start < place.size)
			data[i] = HIDDEN_DIGIT;
	}
	return 0;
}
