// SPDX-License-Identifier: MIT
/* Writes and reads of a buffer, from scattered pages and with checked data. */
#include "tests/bench/opencl/bench.h"

#define MOST_ROUNDS 21
#define STREAM_LENGTH 1000
#define STREAM_ROUNDS 3

static void move(const struct bench *b, cl_mem buffer, const struct span *span, size_t piece,
		 enum direction direction)
{
	const cl_bool blocking = piece == span->size;

	for (size_t at = 0; at < span->size; at += piece)
		check(direction == WRITE
			      ? clEnqueueWriteBuffer(b->queue, buffer, blocking, at, piece,
						     span->data + at, 0, NULL, NULL)
			      : clEnqueueReadBuffer(b->queue, buffer, blocking, at, piece,
						    span->data + at, 0, NULL, NULL),
		      "move data");
	if (!blocking)
		check(clFinish(b->queue), "finish");
}

/* Gives the median time of each direction, and returns that of both together. */
static double round_trips(struct bench *b, size_t size, size_t piece, size_t rounds, double ns[2])
{
	struct span span = span_new(size, 0, false);
	double times[2][MOST_ROUNDS], both[MOST_ROUNDS] = { 0 };
	cl_mem buffer;

	bench_open(b);
	buffer = bench_buffer(b, size);
	for (size_t i = 0; i < rounds; i++) {
		span_fill(&span);
		for (enum direction direction = WRITE; direction <= READ; direction++) {
			uint64_t start = now();

			move(b, buffer, &span, piece, direction);
			times[direction][i] = (double)(now() - start);
			both[i] += times[direction][i];
			if (direction == WRITE)
				span_spoil(&span);
		}
		span_check(&span);
	}
	ns[WRITE] = median(times[WRITE], rounds);
	ns[READ] = median(times[READ], rounds);
	return median(both, rounds);
}

static size_t size_of(const struct bench *b)
{
	size_t size = b->argument ? strtoul(b->argument, NULL, 10) : 0;

	if (!size)
		errx(2, "this measurement needs a size in bytes");
	return size;
}

void measure_pair(struct bench *b)
{
	size_t size = size_of(b);
	double ns[2], both = round_trips(b, size, size, size > MIB ? 5 : MOST_ROUNDS, ns);

	printf("time %.2f\n", both / 1000);
	printf("share %.2f %.2f\n", link_share(size, ns[WRITE], WRITE),
	       link_share(size, ns[READ], READ));
}

void measure_stream(struct bench *b)
{
	size_t piece = size_of(b);
	double ns[2];

	round_trips(b, STREAM_LENGTH * piece, piece, STREAM_ROUNDS, ns);
	printf("time %.2f %.2f\n", ns[WRITE] / 1e6, ns[READ] / 1e6);
}
