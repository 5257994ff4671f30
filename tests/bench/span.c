// SPDX-License-Identifier: MIT
/* Buffers whose physical layout is proven, and checked transfers of them. */
#include <fcntl.h>
#include <linux/kernel-page-flags.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "tests/bench/bench.h"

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
struct span span_new(const struct bench *b, size_t size, size_t offset)
{
	size_t room = roundup(size + PAGE, HUGE_PAGE);

	return (struct span){
		.data = b->huge ? map_huge(room) : map_scattered(room),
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

double link_share(size_t size, double ns, enum direction direction)
{
	return 100 * (double)size / ns / (direction == WRITE ? LINK_WRITE : LINK_READ);
}
