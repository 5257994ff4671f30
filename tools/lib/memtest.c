// SPDX-License-Identifier: MIT
#include "tools/lib/memtest.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "mmd/core/clock.h"

/* Odd, so that no word repeats, and with a mix of bits in every byte. */
#define STEP 0x9e3779b97f4a7c15U
#define WORD sizeof(uint64_t)

#define HUGE_PAGE ((size_t)(2 * MIB))
#define MAX_DESCRIPTOR (64 * KIB)
#define TAIL 64
#define REGIONS 16
#define SAMPLE (16 * KIB)
#define FEATURE_ROUNDS 2
#define SPEED_ROUNDS 15

/* A range of board memory and its host buffer. Each word depends on its address and the seed. */
struct block {
	const struct memtest *test;
	char *data;
	uint64_t offset;
	size_t length;
	uint64_t seed;
};

/* Reads a line such as "MemAvailable:  1024 kB". */
static bool proc_size(const char *path, const char *label, uint64_t *size)
{
	g_autofree char *text = NULL;
	char *line = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;

	if (!line)
		return false;
	*strchrnul(line, '\n') = '\0';
	return size_parse(line + strlen(label), size);
}

static uint64_t transparent_huge_bytes(void)
{
	uint64_t size;

	return proc_size("/proc/self/smaps_rollup", "AnonHugePages:", &size) ? size : 0;
}

static bool map(struct buffer *buffer, size_t size, int flags)
{
	char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags,
			   -1, 0);

	if (start == MAP_FAILED)
		return false;
	*buffer = (struct buffer){ start + -(uintptr_t)start % HUGE_PAGE, start, size };
	return true;
}

/* Pages that are faulted in one after the other tend to be neighbours, so skip every second. */
static void populate(char *data, size_t size, size_t page)
{
	for (size_t first = 0; first <= page; first += page)
		for (size_t at = first; at < size; at += 2 * page)
			data[at] = 1;
}

static int populate_huge(struct buffer *buffer, size_t size, struct error *error)
{
	uint64_t before = transparent_huge_bytes();

	madvise(buffer->data, size, MADV_HUGEPAGE);
	populate(buffer->data, size, HUGE_PAGE);
	if (transparent_huge_bytes() >= before + size)
		return 0;
	buffer_put(buffer);
	return error_set(
		error, ENOMEM,
		NEXT_STEP("reserve %zu more with the sysctl vm.nr_hugepages", size / HUGE_PAGE),
		"the host cannot give %s in huge pages", size_format(size).text);
}

int buffer_get(struct buffer *buffer, size_t size, enum pages pages, struct error *error)
{
	uint64_t available;

	*buffer = (struct buffer){ 0 };
	size = roundup(size, HUGE_PAGE);
	if (pages == PAGES_HUGE && map(buffer, size, MAP_HUGETLB | MAP_POPULATE))
		return 0;

	/* mmap() would succeed, and the OOM killer come later. */
	if (proc_size("/proc/meminfo", "MemAvailable:", &available) && available < size)
		return error_set(error, ENOMEM, "end other programs, or use a smaller size",
				 "%s of host memory are needed, but only %" PRIu64
				 " MiB are available",
				 size_format(size).text, available / MIB);
	if (!map(buffer, size + HUGE_PAGE, 0))
		return error_set(error, ENOMEM, "check 'ulimit -v'",
				 "cannot get %s of host memory: %s", size_format(size).text,
				 strerror(errno));
	if (pages == PAGES_HUGE)
		return populate_huge(buffer, size, error);
	madvise(buffer->data, size, MADV_NOHUGEPAGE);
	populate(buffer->data, size, SMALL_PAGE);
	return 0;
}

void buffer_put(struct buffer *buffer)
{
	if (buffer->mapping)
		munmap(buffer->mapping, buffer->mapped);
	*buffer = (struct buffer){ 0 };
}

/* Differs from call to call and from run to run, so that stale data never matches. */
static uint64_t new_seed(void)
{
	return (uint64_t)clock_ns() * STEP * STEP;
}

static struct block new_block(const struct memtest *test, char *data, uint64_t offset,
			      size_t length)
{
	return (struct block){ .test = test, .data = data, offset, length, new_seed() };
}

/* at is a multiple of WORD. The part ends with the block, if not before. */
static struct block part_of(struct block block, size_t at, size_t length)
{
	return (struct block){ block.test, block.data + at, block.offset + at,
			       MIN(length, block.length - at), block.seed };
}

static struct block fill(struct block block)
{
	uint64_t word = block.seed + block.offset / WORD * STEP;
	size_t whole = block.length - block.length % WORD;

#pragma GCC unroll 8
	for (size_t at = 0; at < whole; at += WORD, word += STEP)
		memcpy(block.data + at, &word, WORD);
	memcpy(block.data + whole, &word, block.length - whole);
	return block;
}

/* The block may be a part of what was moved. */
static int check(struct block block, size_t moved, struct error *error)
{
	uint64_t word = block.seed + block.offset / WORD * STEP;
	size_t whole = block.length - block.length % WORD, at;

#pragma GCC unroll 8
	for (at = 0; at < whole; at += WORD, word += STEP)
		if (memcmp(block.data + at, &word, WORD) != 0)
			break;
	while (at < block.length && block.data[at] == ((const char *)&word)[at % WORD])
		at++;
	if (at == block.length)
		return 0;
	return error_set(error, EILSEQ, block.test->advice,
			 "%s: a transfer of %s gave wrong data at board address %#" PRIx64,
			 block.test->name, size_format(moved).text, block.offset + at);
}

static int transfer(struct block block, bool write, struct error *error)
{
	return block.test->transfer(block.test->target, write, block.offset, block.data,
				    block.length, error);
}

static int put(struct block block, struct error *error)
{
	return transfer(fill(block), true, error);
}

static int verify(struct block block, struct error *error)
{
	memset(block.data, 0, block.length);
	return transfer(block, false, error) ?: check(block, block.length, error);
}

/* A short read of the end shows data that a long write and a long read misplace alike. */
static int round_trip(const struct memtest *test, char *data, uint64_t offset, size_t length,
		      struct error *error)
{
	const struct block block = new_block(test, data, offset, length);
	int ret = put(block, error) ?: verify(block, error);

	return ret ?: verify(part_of(block, (length - TAIL) / TAIL * TAIL, length), error);
}

int memtest_board(const void *target, bool write, uint64_t offset, char *data, size_t length,
		  struct error *error)
{
	return write ? board_write(target, BOARD_MEMORY, offset, data, length, error)
		     : board_read(target, BOARD_MEMORY, offset, data, length, error);
}

int memtest_range(const struct memtest *test, uint64_t offset, size_t length, struct error *error)
{
	return round_trip(test, test->data, offset, length, error);
}

/* Each region, and so each bank, has one at its start, at every power of two, and at its end. */
static int each_sample(struct block sample, uint64_t region, typeof(put) *step, struct error *error)
{
	int ret = 0;

	for (uint64_t base = 0; !ret && base < REGIONS * region; base += region) {
		for (uint64_t at = 0; !ret && at < region; at = at ? 2 * at : SAMPLE) {
			sample.offset = base + at;
			ret = step(sample, error);
		}
		sample.offset = base + region - SAMPLE;
		ret = ret ?: step(sample, error);
	}
	return ret;
}

/* The address bits that make no difference: what is written with one set shows at address 0. */
static uint64_t ignored_bits(const struct memtest *test, uint64_t memory_size)
{
	struct error ignored;
	uint64_t bits = 0;

	for (uint64_t bit = SAMPLE; bit <= memory_size - SAMPLE; bit *= 2) {
		const struct block high = new_block(test, test->data, bit, SAMPLE);
		const struct block low = new_block(test, test->data, 0, SAMPLE);

		if (put(high, &ignored))
			return 0;
		memset(low.data, 0, SAMPLE);
		if (!transfer(low, false, &ignored) && !check(high, SAMPLE, &ignored))
			bits |= bit;
	}
	return bits;
}

/* How many addresses below size have none of these bits. */
static uint64_t count_without(uint64_t bits, uint64_t size)
{
	uint64_t count = 0;

	for (uint64_t bit = 1ULL << 63; bit; bit /= 2) {
		if (size & bit)
			count += bit >> __builtin_popcountll(bits & (bit - 1));
		if (size & bit & bits)
			break;
	}
	return count;
}

/* A dead line puts two samples in one place. All are written first, so one comes back wrong. */
int memtest_addresses(const struct memtest *test, uint64_t memory_size, struct error *error)
{
	const struct block sample = new_block(test, test->data, 0, SAMPLE);
	uint64_t region = memory_size / REGIONS / SAMPLE * SAMPLE, bits;
	int ret = each_sample(sample, region, put, error)
			  ?: each_sample(sample, region, verify, error);

	bits = ret == -EILSEQ ? ignored_bits(test, memory_size) : 0;
	if (!bits)
		return ret;
	return error_set(
		error, EILSEQ,
		"jobs that use more get wrong data, so correct the size in the BSP's board_spec.xml and compile again, or if it is right, check the memory modules",
		"%s: only %s of the declared %s of memory are there, and address %#" PRIx64
		" repeats address 0",
		test->name, size_format(count_without(bits, memory_size)).text,
		size_format(memory_size).text, bits & -bits);
}

static int timed_transfer(struct block block, bool write, int64_t *ns, struct error *error)
{
	int64_t start = clock_ns();
	int ret = transfer(block, write, error);

	*ns = clock_ns() - start;
	return ret;
}

static void stamp_pages(struct block block, uint64_t seed)
{
	block.seed = seed;
	for (size_t at = 0; at < block.length; at += SMALL_PAGE)
		fill(part_of(block, at, WORD));
}

/*
 * A round writes the buffer and reads it back, so damage stays until the full check at the end.
 * Refilling the buffer for each round would take longer than the transfers. Instead each page
 * gets a new stamp, which shows a skipped one.
 */
static int timed_round(struct block block, bool wipe, int64_t *write_ns, int64_t *read_ns,
		       struct error *error)
{
	int ret;

	block.seed = new_seed();
	stamp_pages(block, block.seed);
	ret = timed_transfer(block, true, write_ns, error);
	if (ret)
		return ret;
	if (wipe)
		memset(block.data, 0, block.length);
	stamp_pages(block, ~block.seed);
	ret = timed_transfer(block, false, read_ns, error);
	for (size_t at = 0; !ret && at < block.length; at += SMALL_PAGE)
		ret = check(part_of(block, at, WORD), block.length, error);
	return ret;
}

static int compare_times(const void *left, const void *right)
{
	const int64_t *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

static double median_us(int64_t *ns, size_t count)
{
	size_t middle = count / 2;

	qsort(ns, count, sizeof(*ns), compare_times);
	/* A coarse clock may see no time pass, and rates divide by this. */
	return (double)MAX(ns[middle], 1) / 1000;
}

int memtest_speed(const struct memtest *test, size_t size, struct measurement *result,
		  struct error *error)
{
	const struct block block = fill(new_block(test, test->data, 0, size));
	size_t rounds = size <= MIB ? SPEED_ROUNDS : size < 64 * MIB ? 5 : 3;
	int64_t write_ns[SPEED_ROUNDS], read_ns[SPEED_ROUNDS];
	/* The warm-up, after which every byte has come from the board. */
	int ret = timed_round(block, true, write_ns, read_ns, error);

	for (size_t i = 0; !ret && i < rounds; i++)
		ret = timed_round(block, false, &write_ns[i], &read_ns[i], error);
	for (size_t at = WORD; !ret && at < size; at += SMALL_PAGE)
		ret = check(part_of(block, at, SMALL_PAGE - WORD), size, error);
	if (!ret)
		*result = (struct measurement){ size, median_us(write_ns, rounds),
						median_us(read_ns, rounds) };
	return ret;
}

int memtest_baseline(const struct memtest *test, struct error *error)
{
	int ret = round_trip(test, test->data + 1, 3, MAX_DESCRIPTOR, error);

	ret = ret ?: round_trip(test, test->huge, 0, MIB, error);
	return ret ?: round_trip(test, test->data, 0, MEMTEST_AREA, error);
}

/*
 * Each transfer is one descriptor, so none is rung while another runs. An odd
 * host address goes through a bounce buffer; a huge page is used in place.
 */
int memtest_merged(const struct memtest *test, struct error *error)
{
	int ret = 0;

	for (size_t size = 2 * SMALL_PAGE; !ret && size <= MAX_DESCRIPTOR; size += SMALL_PAGE)
		ret = round_trip(test, test->data + 1, size, size, error)
			      ?: round_trip(test, test->huge, size, size, error);
	return ret;
}

int memtest_ring(const struct memtest *test, struct error *error)
{
	int ret = 0;

	for (int i = 0; !ret && i < FEATURE_ROUNDS; i++)
		ret = round_trip(test, test->data, 0, MEMTEST_AREA, error);
	return ret ?: round_trip(test, test->huge, 0, MEMTEST_AREA, error);
}

struct writer {
	struct block block;
	atomic_bool stop;
	int result;
	struct error error;
};

/* Writes for as long as the read takes, so that the two overlap however threads are scheduled. */
static void *keep_writing(void *arg)
{
	struct writer *writer = arg;

	do
		writer->result = transfer(writer->block, true, &writer->error);
	while (!writer->result && !writer->stop);
	return NULL;
}

static int read_while_writing(const struct memtest *test, char *data, struct error *error)
{
	const struct block whole = new_block(test, data, 0, MEMTEST_AREA);
	const struct block lower = part_of(whole, 0, MEMTEST_AREA / 2);
	struct writer writer = { .block = fill(part_of(whole, lower.length, lower.length)) };
	pthread_t thread;
	int ret = put(lower, error);

	if (ret)
		return ret;
	ret = pthread_create(&thread, NULL, keep_writing, &writer);
	if (ret)
		return error_set(error, ret, NULL, "cannot start a thread: %s", strerror(ret));
	for (int i = 0; !ret && i < FEATURE_ROUNDS; i++)
		ret = verify(lower, error);
	writer.stop = true;
	pthread_join(thread, NULL);

	if (writer.result) {
		*error = writer.error;
		return writer.result;
	}
	return ret ?: verify(writer.block, error);
}

int memtest_duplex(const struct memtest *test, struct error *error)
{
	return read_while_writing(test, test->data, error)
		       ?: read_while_writing(test, test->huge, error);
}
