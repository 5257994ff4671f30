// SPDX-License-Identifier: MIT
/* Buffers whose physical layout is proven, and patterns that show wrong data. */
#include "tests/bench/lib/span.h"

#include <err.h>
#include <fcntl.h>
#include <linux/kernel-page-flags.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "tests/bench/lib/timing.h"

#define HUGE_PAGE (2 * MIB)
#define FRAME_MASK ((1ULL << 55) - 1)
#define MAX_MOVES 1024
#define PATTERN_STEP 0x9e3779b97f4a7c15ULL

static uint8_t *map(size_t size, int advice)
{
	uint8_t *data = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (data == MAP_FAILED || madvise(data, size + HUGE_PAGE, advice))
		err(EXIT_FAILURE, "cannot map %zu bytes", size);
	return (uint8_t *)roundup((uintptr_t)data, HUGE_PAGE);
}

static void read_entries(const char *path, uint64_t first, uint64_t *entries, size_t count)
{
	size_t size = count * sizeof(*entries);
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0 || pread(fd, entries, size, (off_t)(first * sizeof(*entries))) != (ssize_t)size)
		err(EXIT_FAILURE, "%s", path);
	close(fd);
}

static void find_frames(const uint8_t *data, uint64_t *frames, size_t count)
{
	read_entries("/proc/self/pagemap", (uintptr_t)data / PAGE, frames, count);
	for (size_t i = 0; i < count; i++) {
		frames[i] &= FRAME_MASK;
		if (!frames[i])
			errx(EXIT_FAILURE, "a page has no frame; this needs root");
	}
}

static uint8_t *map_huge(size_t size)
{
	uint8_t *data = map(size, MADV_HUGEPAGE);

	for (size_t at = 0; at < size; at += HUGE_PAGE) {
		uint64_t frame, flags;

		data[at] = 1;
		find_frames(data + at, &frame, 1);
		read_entries("/proc/kpageflags", frame, &flags, 1);
		if (!(flags >> KPF_THP & 1))
			errx(EXIT_FAILURE, "the guest has no huge page left");
	}
	return data;
}

/* Even pages come first, then odd ones. Where two still touch, a decoy takes one's frame. */
static uint8_t *map_scattered(size_t size)
{
	uint8_t *data = map(size, MADV_NOHUGEPAGE);
	uint8_t *decoys = map(MAX_MOVES * PAGE, MADV_NOHUGEPAGE);
	size_t count = size / PAGE, moves = 0;
	uint64_t *frames = calloc(count, sizeof(*frames));

	if (!frames)
		errx(EXIT_FAILURE, "out of memory");
	for (size_t first = 0; first < 2; first++)
		for (size_t i = first; i < count; i += 2)
			data[i * PAGE] = 1;
	find_frames(data, frames, count);
	for (size_t i = 1; i < count; i++) {
		while (frames[i] == frames[i - 1] + 1 || frames[i] == frames[i - 1] - 1) {
			if (moves == MAX_MOVES || madvise(data + i * PAGE, PAGE, MADV_DONTNEED))
				errx(EXIT_FAILURE, "cannot scatter the pages");
			((volatile uint8_t *)decoys)[moves++ * PAGE] = 1;
			data[i * PAGE] = 1;
			find_frames(data + i * PAGE, &frames[i], 1);
		}
	}
	free(frames);
	return data;
}

/* A spare page follows, so that the caller may shift the data. */
struct span span_new(size_t size, size_t offset, bool huge)
{
	size_t room = roundup(size + PAGE, HUGE_PAGE);

	return (struct span){
		.data = huge ? map_huge(room) : map_scattered(room),
		.size = size,
		.offset = offset,
	};
}

static void put_pattern(const struct span *span, uint64_t word, uint64_t step)
{
	uint8_t *at = span->data, *end = at + span->size - span->size % sizeof(word);

#pragma GCC unroll 16
	for (; at < end; at += sizeof(word), word += step)
		memcpy(at, &word, sizeof(word));
	memcpy(end, &word, span->size % sizeof(word));
}

/* The time makes a seed that no earlier run has left on the board. */
void span_fill(struct span *span)
{
	span->seed = now() * PATTERN_STEP;
	put_pattern(span, span->seed, PATTERN_STEP);
}

/* Inverts every bit of the pattern. */
void span_spoil(const struct span *span)
{
	put_pattern(span, ~span->seed, -PATTERN_STEP);
}

void span_check(const struct span *span)
{
	const uint8_t *at = span->data, *end = at + span->size - span->size % sizeof(uint64_t);
	uint64_t word = span->seed, found, wrong = 0;

#pragma GCC unroll 16
	for (; at < end; at += sizeof(word), word += PATTERN_STEP) {
		memcpy(&found, at, sizeof(found));
		wrong |= found ^ word;
	}
	if (wrong || memcmp(end, &word, span->size % sizeof(word)) != 0)
		errx(EXIT_FAILURE, "wrong data in %zu bytes at %#zx", span->size, span->offset);
}

double link_share(size_t size, double ns, enum direction direction)
{
	return 100 * (double)size / ns / (direction == WRITE ? LINK_WRITE : LINK_READ);
}
