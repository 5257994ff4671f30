/* SPDX-License-Identifier: MIT */
/* What the measurements share. A failure ends the program, with its cause on stderr. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/lib/client/client.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define PAGE (4 * KIB)
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The modelled link, in bytes per nanosecond. */
#define LINK_WRITE 6.71
#define LINK_READ 6.62
#define LINK_BOTH 6.34

struct bench {
	const char *library, *image;
	unsigned int index; /* of the board, in the library's list and in the model */
	bool huge;
	size_t size;
	struct mmd mmd;
	struct mmd_names names;
	struct client board;
};

/* Host memory and its place on the board. */
struct span {
	uint8_t *data;
	size_t size, offset;
	uint64_t seed;
};

enum direction {
	WRITE,
	READ,
};

/* The N of --cpu-speed, by which the guest's times are divided. */
extern double cpu_speed;

static inline uint64_t scaled(uint64_t guest_ns)
{
	return (uint64_t)((double)guest_ns / cpu_speed);
}

/* On the virtual clock, the time stamp counter is the model's own time in nanoseconds. */
static inline uint64_t now(void)
{
	return scaled(__builtin_ia32_rdtsc());
}

/* For calls that have already said why they failed. */
static inline void must(bool ok)
{
	if (!ok)
		exit(EXIT_FAILURE);
}

/* measure.c */
void bench_load(struct bench *b);
void bench_open(struct bench *b);
double median(double *values, size_t count); /* sorts them */

/* span.c */
struct span span_new(const struct bench *b, size_t size, size_t offset);
void span_fill(struct span *span);
void span_spoil(const struct span *span);
void span_check(const struct span *span);
/* Blocks and returns the nanoseconds taken. */
double span_move(struct bench *b, const struct span *span, enum direction direction);
/* Returns at once; span_await() takes one completion. */
void span_start(struct bench *b, const struct span *span, enum direction direction);
void span_await(struct bench *b);
/* Writes new data, reads it back and checks it. */
void span_round_trip(struct bench *b, struct span *span, double ns[2]);
/* The same with a write and a read at once. Returns the nanoseconds until both have ended. */
double span_both_ways(struct bench *b, struct span spans[2]);
double link_share(size_t size, double ns, enum direction direction);

/* system.c */
FILE *open_file(const char *path, const char *mode);
void write_file(const char *path, const char *text);
double sum_after(const char *path, const char *label);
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
