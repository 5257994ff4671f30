/* SPDX-License-Identifier: MIT */
/* What the measurements through the MMD's calls share. A failure ends the program. */
#ifndef TESTS_BENCH_DIRECT_BENCH_H
#define TESTS_BENCH_DIRECT_BENCH_H

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/lib/span.h"
#include "tests/bench/lib/timing.h"
#include "tests/lib/client/client.h"

struct bench {
	const char *library, *image;
	unsigned int index; /* of the board in the library's list */
	bool huge;
	size_t size;
	struct mmd mmd;
	struct mmd_names names;
	struct client board;
};

/* For calls that have already said why they failed. */
static inline void must(bool ok)
{
	if (!ok)
		exit(EXIT_FAILURE);
}

/* measure.c */
void bench_load(struct bench *b);
void bench_open(struct bench *b);

/* moves.c */
/* Blocks and returns the nanoseconds taken. */
double span_move(struct bench *b, const struct span *span, enum direction direction);
/* Returns at once; span_await() takes one completion. */
void span_start(struct bench *b, const struct span *span, enum direction direction);
void span_await(struct bench *b);
/* Writes new data, reads it back and checks it. */
void span_round_trip(struct bench *b, struct span *span, double ns[2]);
/* The same with a write and a read at once. Returns the nanoseconds until both have ended. */
double span_both_ways(struct bench *b, struct span spans[2]);

/* system.c */
void write_file(const char *path, const char *text);
double free_mib(void);

/* The measurements. Each prints lines of "KEY VALUE...". */
void measure_one_way(struct bench *b);
void measure_odd(struct bench *b);
void measure_both_ways(struct bench *b);
void measure_cpu(struct bench *b);
void measure_small(struct bench *b);
void measure_kernel(struct bench *b);
void measure_memory(struct bench *b);
void measure_idle(struct bench *b);
void measure_list(struct bench *b);
void measure_erase(struct bench *b);
void measure_boards(struct bench *b);
void measure_program(struct bench *b);

#endif
