/* SPDX-License-Identifier: MIT */
/* What the benchmark moves. A failure ends the program, with its cause on stderr. */
#ifndef TESTS_BENCH_LIB_SPAN_H
#define TESTS_BENCH_LIB_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define PAGE (4 * KIB)

/* The modelled link, in bytes per nanosecond. */
#define LINK_WRITE 6.71
#define LINK_READ 6.62
#define LINK_BOTH 6.34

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

/* In huge pages, or else in small ones of which no two are adjacent. */
struct span span_new(size_t size, size_t offset, bool huge);
void span_fill(struct span *span);
void span_spoil(const struct span *span);
void span_check(const struct span *span);
double link_share(size_t size, double ns, enum direction direction);

#endif
