// SPDX-License-Identifier: MIT
#include "tests/lib/client/buffers.h"

#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

static struct {
	atomic_bool read, written;
	atomic_bool stranger; /* the runtime aborts on any other op */
} copy;

static void on_copy_status(int handle, void *user_data, aocl_mmd_op_t op, int status)
{
	(void)handle, (void)user_data, (void)status;
	if (op == &copy.read || op == &copy.written)
		*(atomic_bool *)op = true;
	else
		copy.stranger = true;
}

static bool spin(const struct client *from, const struct client *to)
{
	const time_t deadline = time(NULL) + CALLBACK_TIMEOUT_S;

	while (!copy.read || !copy.written) {
		if (time(NULL) > deadline)
			return failure("a block of the copy never ends");
		from->mmd->yield(from->handle);
		to->mmd->yield(to->handle);
	}
	return true;
}

bool client_copy_between(struct client *from, size_t from_offset, struct client *to,
			 size_t to_offset, size_t size)
{
	static _Alignas(128) char blocks[2][COPY_BLOCK];
	const struct mmd *mmd = from->mmd;
	bool ok = !mmd->read(from->handle, NULL, MIN(size, COPY_BLOCK), blocks[0], from->memory,
			     from_offset);

	copy.stranger = false;
	mmd->set_status_handler(from->handle, on_copy_status, NULL);
	mmd->set_status_handler(to->handle, on_copy_status, NULL);
	for (size_t at = 0, i = 0; ok && at < size; at += COPY_BLOCK, i ^= 1) {
		const size_t next = at + COPY_BLOCK;

		copy.written = false;
		copy.read = next >= size;
		mmd->write(to->handle, &copy.written, MIN(size - at, COPY_BLOCK), blocks[i],
			   to->memory, to_offset + at);
		if (next < size)
			mmd->read(from->handle, &copy.read, MIN(size - next, COPY_BLOCK),
				  blocks[i ^ 1], from->memory, from_offset + next);
		ok = spin(from, to);
	}
	client_listen(from);
	client_listen(to);
	return (ok && !copy.stranger && !from->callback_failed && !to->callback_failed) ||
	       failure("the runtime would abort in the copy from %s to %s", from->name, to->name);
}

static int move_row(struct client *board, const struct rect *rect, size_t at)
{
	const struct mmd *mmd = board->mmd;

	if (rect->kind == RECT_COPY)
		return mmd->copy(board->handle, board, rect->width, board->memory,
				 rect->source + at, rect->offset + at);
	if (rect->kind == RECT_WRITE)
		return mmd->write(board->handle, board, rect->width, (char *)rect->host + at,
				  board->memory, rect->offset + at);
	return mmd->read(board->handle, board, rect->width, (char *)rect->host + at, board->memory,
			 rect->offset + at);
}

bool client_move_rect(struct client *board, const struct rect *rect)
{
	size_t ended = 0;

	client_begin_command(board);
	for (size_t row = 0; row < rect->rows; row++) {
		if (row && rect->dawdles && client_await(&board->transfer_ended, "end of a row"))
			ended++;
		if (move_row(board, rect, row * rect->pitch))
			return false;
	}
	while (!sem_trywait(&board->transfer_ended))
		ended++;
	return (ended == rect->rows && !board->callback_failed) ||
	       failure("%s: the runtime may go on when %zu of %zu rows have ended", board->name,
		       ended, rect->rows);
}

bool client_unmap_host_pointer(struct client *board, void *pointer, size_t size)
{
	bool ok;

	standin->command_type = COMMAND_UNMAP;
	ok = client_write(board, (uintptr_t)pointer, pointer, size);
	standin->command_type = COMMAND_WRITE;
	return ok;
}

bool client_switch_image(struct client *board, const struct aocx *aocx, size_t offset, size_t size)
{
	const struct mmd *mmd = board->mmd;
	int handle = -1;
	void *saved;
	bool ok;

	if (mmd->keeps_memory)
		handle = mmd_program(mmd, board->handle, aocx->fpga_bin, aocx->fpga_bin_size);
	if (handle >= 0)
		return client_resume(board, handle, aocx);

	saved = malloc(size + 1);
	ok = saved &&
	     (!size || !mmd->read(board->handle, NULL, size, saved, board->memory, offset));
	if (ok) {
		/* Whatever this returns is the handle from now on, a failure too. */
		board->handle = mmd->keeps_memory ? mmd->program(board->handle, aocx->fpga_bin,
								 aocx->fpga_bin_size, 0)
						  : mmd->reprogram(board->handle, aocx->fpga_bin,
								   aocx->fpga_bin_size);
		ok = board->handle >= 0 && client_resume(board, board->handle, aocx) &&
		     (!size ||
		      !mmd->write(board->handle, NULL, size, saved, board->memory, offset));
	}
	free(saved);
	return ok || failure("cannot switch the image of %s", board->name);
}
