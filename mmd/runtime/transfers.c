// SPDX-License-Identifier: MIT
/* Transfers that the runtime does not mean as it makes them. */
#include "mmd/runtime/runtime.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "mmd/board_list.h"

#define CL_EVENT_COMMAND_TYPE 0x11d1
#define CL_COMMAND_UNMAP_MEM_OBJECT 0x11fd
/* Every pattern that clEnqueueFillBuffer takes divides this. */
#define FILL_PERIOD 128U
#define FILL_SAMPLE 4096U
#define FRAMES 16

/* The first board of the list, as the runtime last had it. */
static struct {
	int handle;
	struct status_handler handler;
} closed;

/* An upload that happens to repeat itself loses only its overlap with the program. */
static bool looks_like_fill(const struct request *request)
{
	const char *data = request->data;

	return request->kind == REQUEST_WRITE && data &&
	       (request->length <= FILL_PERIOD ||
		!memcmp(data, data + FILL_PERIOD, MIN(request->length - FILL_PERIOD, FILL_SAMPLE)));
}

/*
 * The op alone does not tell a further row, because the runtime recycles its events. But it begins
 * each command by asking for the types of memory, and asks nothing between rows.
 */
bool runtime_needs_end_in_call(const struct runtime *caller, const struct request *request)
{
	return (caller->faults & RUNTIME_SHARES_OP_AMONG_ROWS && runtime_repeats_op(request->op)) ||
	       (caller->faults & RUNTIME_FILLS_FROM_STACK && looks_like_fill(request));
}

static bool is_mirrored(const struct request *request)
{
	return request->kind != REQUEST_COPY && request->interface == BOARD_MEMORY &&
	       request->data && (uintptr_t)request->data == request->offset;
}

static bool is_known(const struct runtime_state *state, const struct request *request)
{
	for (const struct mirrored_range *range = state->mirrored; range; range = range->next)
		if (range->start < request->offset + request->length &&
		    request->offset < range->end)
			return true;
	return false;
}

static void remember(struct runtime_state *state, const struct request *request)
{
	struct mirrored_range *range = malloc(sizeof(*range));

	if (!range)
		return;
	*range = (struct mirrored_range){ request->offset, request->offset + request->length,
					  state->mirrored };
	state->mirrored = range;
}

/* The first upload of a CL_MEM_COPY_HOST_PTR buffer has no op, and only its origin tells it. */
static bool comes_straight_from_migration(const struct runtime *caller)
{
	void *frames[FRAMES];
	int count = backtrace(frames, FRAMES);
	Dl_info runtime, place;

	dladdr((void *)caller->get_event_info, &runtime);
	for (int i = 0; i + 1 < count; i++)
		if (dladdr(frames[i], &place) && place.dli_fbase == runtime.dli_fbase)
			return dladdr(frames[i + 1], &place) && place.dli_sname &&
			       strstr(place.dli_sname, "acl_mem_migrate_buffer");
	return false;
}

/* The runtime unmaps sub-buffers by itself, with no event. */
static bool is_unmap(const struct runtime *caller, const struct request *request)
{
	unsigned int type = 0;

	if (request->kind != REQUEST_WRITE)
		return false;
	if (!request->op)
		return !comes_straight_from_migration(caller);
	caller->get_event_info(request->op, CL_EVENT_COMMAND_TYPE, sizeof(type), &type, NULL);
	return type == CL_COMMAND_UNMAP_MEM_OBJECT;
}

/*
 * A buffer may also lie at its host address by chance, in a program that is not
 * position-independent. Then another kind of transfer has shown that before the unmap.
 */
bool runtime_is_false_unmap(struct runtime_state *state, const struct board *board,
			    const struct request *request)
{
	struct error ignored;

	if (!(state->caller->faults & RUNTIME_UNMAPS_TO_HOST_ADDRESS) || !is_mirrored(request))
		return false;
	if (board_check_range(board, BOARD_MEMORY, request->offset, request->length, &ignored))
		return request->kind == REQUEST_WRITE;
	if (is_known(state, request))
		return false;
	if (is_unmap(state->caller, request))
		return true;
	remember(state, request);
	return false;
}

/* The runtime takes the board's number from the host address too, and so always picks the first. */
bool runtime_absorb_false_unmap(int handle, const struct request *request)
{
	if (!closed.handler.function || handle != closed.handle || request->kind != REQUEST_WRITE ||
	    !is_mirrored(request))
		return false;
	if (request->op)
		closed.handler.function(handle, closed.handler.data, request->op, 0);
	return true;
}

/*
 * Some interrupt handlers read the window's place even with no kernel running. That must not end a
 * program that has finished with a board which then dies. With a kernel, their next read fails too.
 */
bool runtime_excuses_failure(const struct runtime *caller, const struct request *request)
{
	return caller->faults & RUNTIME_IGNORES_FAILURES && request->kind == REQUEST_READ &&
	       request->interface == BOARD_KERNEL && request->offset == KERNEL_SEGMENT;
}

void runtime_close(struct runtime_state *state, int handle, struct status_handler handler)
{
	if (state->caller->faults & RUNTIME_UNMAPS_TO_HOST_ADDRESS && !(handle % MAX_BOARDS)) {
		closed.handle = handle;
		closed.handler = handler;
	}
	while (state->mirrored) {
		struct mirrored_range *range = state->mirrored;

		state->mirrored = range->next;
		free(range);
	}
}
