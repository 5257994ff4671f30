/* SPDX-License-Identifier: MIT */
/* Moves checked data through board memory, by a claimed board or by any other way to it. */
#ifndef TOOLS_LIB_MEMTEST_H
#define TOOLS_LIB_MEMTEST_H

#include "mmd/core/board.h"
#include "tools/lib/output.h"

/* In small pages this goes 32 times round the ring of 128 descriptors, in huge ones twice. */
#define MEMTEST_AREA (16 * MIB)

#define SMALL_PAGE ((size_t)4096)

enum pages {
	PAGES_SMALL, /* scattered, as on a host that has been up for a while */
	PAGES_HUGE,
};

/* Host memory with a known page size, which decides how long DMA descriptors get. */
struct buffer {
	char *data; /* aligned to a huge page; every page is present */
	void *mapping;
	size_t mapped;
};

struct memtest {
	const char *name;
	const char *advice; /* the next step after wrong data */
	int (*transfer)(const void *target, bool write, uint64_t offset, char *data, size_t length,
			struct error *error);
	const void *target;
	/* Host buffers. Only the tests of DMA features use the second, which may be the first. */
	char *data, *huge;
};

struct measurement {
	size_t size;
	double write_us, read_us; /* medians */
};

int buffer_get(struct buffer *buffer, size_t size, enum pages pages, struct error *error);
/* Harmless on a zeroed buffer, and after a failure. */
void buffer_put(struct buffer *buffer);

/* The transfer for a target that is a struct board. */
int memtest_board(const void *target, bool write, uint64_t offset, char *data, size_t length,
		  struct error *error);

/* Writes one range and reads it back. */
int memtest_range(const struct memtest *test, uint64_t offset, size_t length, struct error *error);
/* Finds a dead address line in any bank, and memory that is absent so that addresses repeat. */
int memtest_addresses(const struct memtest *test, uint64_t memory_size, struct error *error);
int memtest_speed(const struct memtest *test, size_t size, struct measurement *result,
		  struct error *error);

/* Each brings out one feature of the driver's DMA, within the first MEMTEST_AREA bytes. */
int memtest_baseline(const struct memtest *test, struct error *error);
int memtest_merged(const struct memtest *test, struct error *error);
int memtest_ring(const struct memtest *test, struct error *error);
int memtest_duplex(const struct memtest *test, struct error *error);

#endif
