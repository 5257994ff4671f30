// SPDX-License-Identifier: MIT
/*
 * Up to 2024.2, the runtime's interrupt handler begins by reading where the register window is, in
 * case its signal has cut into a move. Only the holder moves the window, so the last answer stands
 * until a write. The first read after one still goes to the board, since it is there to flush it.
 */
#include "mmd/runtime/runtime.h"

#include <string.h>

/* Others than the runtime may use registers from several threads at once. */
static bool is_serialized(const struct runtime_state *state, const struct request *request)
{
	return request->interface == BOARD_KERNEL && runtime_needs_lock(state->caller);
}

static bool reads_segment(const struct request *request)
{
	return request->offset == KERNEL_SEGMENT && request->kind == REQUEST_READ &&
	       request->length == sizeof(uint32_t) && request->data;
}

bool runtime_recall_segment(const struct runtime_state *state, const struct request *request)
{
	if (!reads_segment(request) || !is_serialized(state, request) || !state->knows_segment)
		return false;
	memcpy(request->data, &state->segment, sizeof(state->segment));
	return true;
}

void runtime_note_segment(struct runtime_state *state, const struct request *request, int result)
{
	if (!is_serialized(state, request))
		return;
	state->knows_segment = !result && reads_segment(request);
	if (state->knows_segment)
		memcpy(&state->segment, request->data, sizeof(state->segment));
}

void runtime_forget_segment(struct runtime_state *state)
{
	state->knows_segment = false;
}
