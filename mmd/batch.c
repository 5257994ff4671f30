// SPDX-License-Identifier: MIT
/* Short queued transfers go to the driver together, so that the link does not rest between them. */
#include "mmd/session.h"

/* The first one's callback waits for them all, which this keeps under a millisecond. */
#define MAX_BATCH_BYTES ((uint64_t)4 << 20)

struct batch {
	struct aclhost_piece pieces[ACLHOST_MAX_PIECES];
	struct request *requests[ACLHOST_MAX_PIECES];
	uint32_t count;
	uint64_t bytes;
};

static bool overlap(uint64_t a, uint64_t a_length, uint64_t b, uint64_t b_length)
{
	return a < b + b_length && b < a + a_length;
}

/* The driver keeps no order, so nothing may depend on an earlier piece or on its callback. */
static bool add(struct batch *batch, struct request *request)
{
	const struct aclhost_piece piece = { (uintptr_t)request->data, request->offset,
					     request->length };

	if (request->kind == REQUEST_COPY || request->interface != BOARD_MEMORY ||
	    (piece.offset | piece.length) % ACLHOST_PIECE_UNIT ||
	    piece.length <= ACLHOST_PIECE_UNIT || piece.length > MAX_BATCH_BYTES - batch->bytes ||
	    batch->count == ACLHOST_MAX_PIECES)
		return false;
	for (const struct aclhost_piece *other = batch->pieces;
	     other < batch->pieces + batch->count; other++)
		if (overlap(piece.data, piece.length, other->data, other->length) ||
		    overlap(piece.offset, piece.length, other->offset, other->length))
			return false;
	batch->pieces[batch->count] = piece;
	batch->requests[batch->count++] = request;
	batch->bytes += piece.length;
	return true;
}

void batch_run(struct session *session, struct request *first)
{
	int64_t start_ns = log_start();
	struct batch batch;
	bool moved;

	if (first->batched)
		return;
	batch.count = 0;
	batch.bytes = 0;
	pthread_mutex_lock(session->lock);
	for (struct request *next = first;
	     next && !queues_hold_back(session, next) && add(&batch, next);)
		next = STAILQ_NEXT(next, link);
	pthread_mutex_unlock(session->lock);
	if (batch.count < 2)
		return;

	gate_enter(session);
	moved = board_move_many(&session->board, first->kind == REQUEST_WRITE, batch.pieces,
				batch.count);
	gate_leave(session);
	log_end(start_ns, "%u queued transfers(%d) together%s", batch.count, session->handle,
		moved ? "" : " failed");
	for (uint32_t i = 0; i < batch.count; i++) {
		batch.requests[i]->batched = true;
		batch.requests[i]->moved = moved;
	}
}
