// SPDX-License-Identifier: MIT
#include "tests/lib/client/client.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "examples/vectors.h"
#include "mmd/core/image/autodiscovery.h"
#include "tests/lib/client/pll.h"

#define VERSION_OLD_ROM 0xA0C00001U
#define VERSION_NEW_ROM 0xA0C00002U
#define ROM_END 0x40000000U
#define ROM_LENGTH_DIGITS 8U
#define MAX_ROM_LENGTH (1U << 20)

#define CSR_STATUS 0x00
#define CSR_3_LAUNCH 0x28
#define CSR_4_FINISH_COUNTER 0x28
#define CSR_4_LAUNCH 0x30
#define STATUS_START 1U
#define STATUS_DONE 2U

#define RESET_TIMEOUT_MS 2000
#define BUFFER_ALIGNMENT 1024U

struct range {
	uint32_t dimensions, group_size;
	uint32_t global_size[3], groups[3], local_size[3];
};

/* Compilers before 19.1 make version 3 of the registers. */
struct launch_3 {
	struct range range;
	uint32_t global_offset[3];
	uint64_t arguments[3];
};

struct launch_4 {
	struct range range;
	uint32_t pad;
	uint64_t global_offset[3];
	uint64_t arguments[3];
};

static bool get(const struct client *board, int interface, size_t offset, void *data, size_t size)
{
	return !board->mmd->read(board->handle, NULL, size, data, interface, offset);
}

static bool put(const struct client *board, size_t offset, const void *data, size_t size)
{
	return !board->mmd->write(board->handle, NULL, size, data, board->kernel, offset);
}

static bool get_word(const struct client *board, size_t offset, uint32_t *word)
{
	return get(board, board->kernel, offset, word, sizeof(*word));
}

static bool put_word(const struct client *board, size_t offset, uint32_t word)
{
	return put(board, offset, &word, sizeof(word));
}

static void on_status(int handle, void *user_data, aocl_mmd_op_t op, int status)
{
	struct client *board = user_data;

	if (status || handle != board->handle || op != board)
		board->callback_failed = true;
	sem_post(&board->transfer_ended);
}

bool client_listen(struct client *board)
{
	return !board->mmd->set_status_handler(board->handle, on_status, board);
}

static bool acknowledge(const struct client *board, uint32_t status)
{
	uint32_t finished;

	if (status >> 16 == 3)
		return put_word(board, board->csr + CSR_STATUS, status & ~STATUS_DONE);
	return get_word(board, board->csr + CSR_4_FINISH_COUNTER, &finished) && finished == 1;
}

/* Like the runtime's, this callback calls back into the library on the library's thread. */
static void on_interrupt(int handle, void *user_data)
{
	struct client *board = user_data;
	uint32_t status = 0;

	if (!board->running)
		return;
	if (get_word(board, board->csr + CSR_STATUS, &status) && !(status & STATUS_DONE))
		return;
	if (handle != board->handle || !acknowledge(board, status))
		board->callback_failed = true;
	board->running = false;
	sem_post(&board->kernel_ended);
}

bool client_await(sem_t *event, const char *what)
{
	const struct timespec deadline = { .tv_sec = time(NULL) + CALLBACK_TIMEOUT_S };

	return !TEMP_FAILURE_RETRY(sem_timedwait(event, &deadline)) ||
	       failure("no %s within %d s", what, CALLBACK_TIMEOUT_S);
}

static bool await_callback(struct client *board, sem_t *event, const char *what)
{
	return client_await(event, what) &&
	       (!board->callback_failed || failure("%s: bad %s", board->name, what));
}

static bool reset_kernels(const struct client *board)
{
	uint32_t released;

	if (!put_word(board, KERNEL_RESET, 0))
		return false;
	for (int ms = 0; ms < RESET_TIMEOUT_MS; ms++) {
		if (!get_word(board, KERNEL_RESET, &released))
			return false;
		if (released)
			return true;
		usleep(1000);
	}
	return failure("%s: the kernels stay in reset", board->name);
}

/* Moves the window over a kernel address and tells where that address shows. */
static bool show(const struct client *board, uint32_t address, size_t *offset)
{
	uint32_t segment = address - address % KERNEL_WINDOW_SIZE;

	*offset = KERNEL_WINDOW + address % KERNEL_WINDOW_SIZE;
	return put_word(board, KERNEL_SEGMENT, segment) &&
	       get_word(board, KERNEL_SEGMENT, &segment);
}

static bool read_kernel_space(const struct client *board, uint32_t address, char *data,
			      uint32_t size)
{
	while (size) {
		uint32_t room = KERNEL_WINDOW_SIZE - address % KERNEL_WINDOW_SIZE;
		uint32_t piece = size < room ? size : room;
		size_t offset;

		if (!show(board, address, &offset) ||
		    !get(board, board->kernel, offset, data, piece))
			return false;
		address += piece;
		data += piece;
		size -= piece;
	}
	return true;
}

/* The ROM is a power of two in size. It ends with the length of its text, in hex. */
static bool read_new_rom(struct client *board)
{
	char digits[ROM_LENGTH_DIGITS + 1] = "";
	uint32_t length, size = 1;

	if (!read_kernel_space(board, ROM_END - ROM_LENGTH_DIGITS, digits, ROM_LENGTH_DIGITS))
		return false;
	length = (uint32_t)strtoul(digits, NULL, 16);
	if (!length || length > MAX_ROM_LENGTH)
		return failure("%s: the ROM gives its length as %u", board->name, length);
	while (size <= length + ROM_LENGTH_DIGITS)
		size *= 2;
	board->rom = calloc(length + 1, 1);
	return board->rom && read_kernel_space(board, ROM_END - size, board->rom, length);
}

static bool read_rom(struct client *board, uint32_t version)
{
	free(board->rom);
	board->rom = NULL;
	if (version == VERSION_NEW_ROM)
		return read_new_rom(board);
	if (version != VERSION_OLD_ROM)
		return failure("%s: unknown kernel interface %#x", board->name, version);
	board->rom = calloc(KERNEL_WINDOW_SIZE + 1, 1);
	return board->rom &&
	       get(board, board->kernel, KERNEL_OLD_ROM, board->rom, KERNEL_WINDOW_SIZE);
}

/* What the runtime does after it opens a board, and again after it programs one. */
static bool attach(struct client *board)
{
	uint32_t version;

	board->csr = 0;
	return client_listen(board) && client_check_pll(board) &&
	       get_word(board, KERNEL_VERSION, &version) && reset_kernels(board) &&
	       read_rom(board, version) && put_word(board, KERNEL_ORGANISATION, 0) &&
	       reset_kernels(board) &&
	       !board->mmd->set_interrupt_handler(board->handle, on_interrupt, board);
}

static bool ask(const struct client *board, aocl_mmd_info_t id, int *answer)
{
	return !board->mmd->get_info(board->handle, id, sizeof(*answer), answer, NULL);
}

bool client_open(struct client *board, const struct mmd *mmd, const char *name)
{
	*board = (struct client){ .mmd = mmd, .name = name, .handle = mmd->open(name) };
	if (board->handle < 0)
		return failure("cannot open %s", name);
	sem_init(&board->transfer_ended, 0, 0);
	sem_init(&board->kernel_ended, 0, 0);
	if (ask(board, AOCL_MMD_KERNEL_INTERFACES, &board->kernel) && client_ask_for_pll(board) &&
	    ask(board, AOCL_MMD_MEMORY_INTERFACE, &board->memory) && attach(board))
		return true;
	client_close(board);
	return failure("cannot set up %s", name);
}

bool client_close(struct client *board)
{
	int error = board->mmd->close(board->handle);

	free(board->rom);
	board->rom = NULL;
	return !error;
}

/* Returns what follows the word in the ROM, or NULL. */
static const char *after_word(const struct client *board, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = strchr(board->rom, ' '); at; at = strchr(at + 1, ' '))
		if (!strncmp(at + 1, word, length) && at[length + 1] == ' ')
			return at + length + 2;
	return NULL;
}

bool client_fits(const struct client *board, const struct aocx *aocx)
{
	return after_word(board, aocx->board);
}

bool client_is_loaded(const struct client *board, const struct aocx *aocx)
{
	return *aocx->hash && after_word(board, aocx->hash);
}

bool client_resume(struct client *board, int handle, const struct aocx *aocx)
{
	board->handle = handle;
	return client_listen(board) && board_set_pll(board, aocx) && attach(board);
}

bool client_program(struct client *board, const struct aocx *aocx)
{
	int handle = mmd_program(board->mmd, board->handle, aocx->fpga_bin, aocx->fpga_bin_size);

	return handle < 0 ? failure("cannot program %s", board->name)
			  : client_resume(board, handle, aocx);
}

void client_begin_command(const struct client *board)
{
	int types;

	board->mmd->get_offline_info(AOCL_MMD_MEM_TYPES_SUPPORTED, sizeof(types), &types, NULL);
}

bool client_write(struct client *board, size_t offset, const void *data, size_t size)
{
	client_begin_command(board);
	return !board->mmd->write(board->handle, board, size, data, board->memory, offset) &&
	       await_callback(board, &board->transfer_ended, "status callback");
}

bool client_read(struct client *board, size_t offset, void *data, size_t size)
{
	client_begin_command(board);
	return !board->mmd->read(board->handle, board, size, data, board->memory, offset) &&
	       await_callback(board, &board->transfer_ended, "status callback");
}

/* The window then stays put, so the interrupt callback need not move it. */
static bool find_kernel(struct client *board)
{
	struct autodiscovery design;
	struct error error;
	bool found = false;

	if (autodiscovery_parse(&design, span_of(board->rom), &error))
		return failure("%s: %s", board->name, error_line(&error).text);
	board->memory_end = design.memory_count ? design.memories->end : 0;
	for (uint32_t i = 0; !found && i < design.kernel_count; i++) {
		const struct design_kernel *kernel = &design.kernels[i];

		board->required_group = kernel->required_group[0];
		found = span_equals(kernel->name, span_of("vector_add")) &&
			show(board, kernel->address, &board->csr);
	}
	autodiscovery_free(&design);
	return found || failure("%s holds no kernel named vector_add", board->name);
}

static bool put_launch(const struct client *board, uint32_t version, const uint64_t buffers[3],
		       uint32_t count)
{
	const uint32_t group = board->required_group ?: count;
	const struct range range = {
		.dimensions = 1,
		.group_size = group,
		.global_size = { count, 1, 1 },
		.groups = { board->required_group ? count / group : 1, 1, 1 },
		.local_size = { group, 1, 1 },
	};
	const struct launch_3 old = { range, .arguments = { buffers[0], buffers[1], buffers[2] } };
	const struct launch_4 new = { range, .arguments = { buffers[0], buffers[1], buffers[2] } };

	if (board->required_group && count % group)
		return failure("%s: the kernel takes groups of %u, so it cannot add %u floats",
			       board->name, group, count);
	if (version == 3)
		return put(board, board->csr + CSR_3_LAUNCH, &old, sizeof(old));
	if (version == 4)
		return put(board, board->csr + CSR_4_LAUNCH, &new, sizeof(new));
	return failure("%s: the kernel's registers are version %u; this client knows 3 and 4",
		       board->name, version);
}

bool client_launch(struct client *board, const uint64_t buffers[3], uint32_t count)
{
	uint32_t status;

	if ((!board->csr && !find_kernel(board)) ||
	    !get_word(board, board->csr + CSR_STATUS, &status) ||
	    !put_launch(board, status >> 16, buffers, count))
		return false;
	board->running = true;
	return put_word(board, board->csr + CSR_STATUS, status | STATUS_START) &&
	       await_callback(board, &board->kernel_ended, "kernel interrupt");
}

static bool add_at(struct client *board, const uint64_t at[3], uint32_t count, uint32_t seed)
{
	const size_t size = count * sizeof(float);
	struct vectors v = vectors_new(count, seed);
	bool ok = client_write(board, at[0], v.a, size) && client_write(board, at[1], v.b, size) &&
		  client_write(board, at[2], v.sum, size) && client_launch(board, at, count) &&
		  client_read(board, at[2], v.sum, size) && vectors_check(&v);

	vectors_free(&v);
	return ok;
}

bool client_vector_add(struct client *board, uint32_t count, uint32_t seed)
{
	const size_t size = count * sizeof(float);
	const size_t stride = (size / BUFFER_ALIGNMENT + 1) * BUFFER_ALIGNMENT;
	uint64_t first = FIRST_BUFFER;

	if (board->at_top) {
		if (!find_kernel(board))
			return false;
		first = board->memory_end - size - 2 * stride;
	}
	return add_at(board, (uint64_t[]){ first, first + stride, first + 2 * stride }, count,
		      seed);
}
