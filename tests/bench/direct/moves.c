// SPDX-License-Identifier: MIT
/* Timed and checked transfers through the MMD's calls. */
#include "tests/bench/direct/bench.h"

static void call(struct client *board, void *op, const struct span *span, enum direction direction)
{
	int error = direction == WRITE ? board->mmd->write(board->handle, op, span->size,
							   span->data, board->memory, span->offset)
				       : board->mmd->read(board->handle, op, span->size, span->data,
							  board->memory, span->offset);

	if (error)
		errx(EXIT_FAILURE, "cannot move %zu bytes at %#zx", span->size, span->offset);
}

double span_move(struct bench *b, const struct span *span, enum direction direction)
{
	uint64_t start = now();

	call(&b->board, NULL, span, direction);
	return (double)(now() - start);
}

void span_start(struct bench *b, const struct span *span, enum direction direction)
{
	call(&b->board, &b->board, span, direction);
}

void span_await(struct bench *b)
{
	must(client_await(&b->board.transfer_ended, "status callback"));
	must(!b->board.callback_failed || failure("a transfer failed"));
}

void span_round_trip(struct bench *b, struct span *span, double ns[2])
{
	span_fill(span);
	ns[WRITE] = span_move(b, span, WRITE);
	span_spoil(span);
	ns[READ] = span_move(b, span, READ);
	span_check(span);
}

double span_both_ways(struct bench *b, struct span spans[2])
{
	uint64_t start, end;

	span_fill(&spans[READ]);
	span_move(b, &spans[READ], WRITE);
	span_spoil(&spans[READ]);
	span_fill(&spans[WRITE]);

	start = now();
	span_start(b, &spans[WRITE], WRITE);
	span_start(b, &spans[READ], READ);
	span_await(b);
	span_await(b);
	end = now();

	span_check(&spans[READ]);
	span_spoil(&spans[WRITE]);
	span_move(b, &spans[WRITE], READ);
	span_check(&spans[WRITE]);
	return (double)(end - start);
}
