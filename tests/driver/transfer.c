// SPDX-License-Identifier: MIT
/* Transfers move the right bytes, and no others. */
#include <inttypes.h>
#include <pthread.h>
#include <sys/mman.h>

#include "kselftest_harness.h"
#include "tests/lib/driver.h"
#include "tests/model/control.h"

#define GUARD 128

/* A part of board memory, and what it should hold. */
struct area {
	int fd;
	uint64_t base, random;
	size_t size;
	unsigned char *shadow, *buffers[2];
	unsigned int failures;
};

static void area_init(struct area *area, int fd, uint64_t base, size_t size)
{
	*area = (struct area){ .fd = fd, .base = base, .random = test_seed() ^ base, .size = size };
	area->shadow = map_huge_pages(size);
	area->buffers[0] = map_small_pages(size + 2 * PAGE);
	area->buffers[1] = map_huge_pages(size + 2 * PAGE);
	fill_random(area->shadow, size, area->random);
	area->failures = to_board(fd, base, area->shadow, size) != 0;
}

static void blame(struct area *area, const char *what, const void *data, size_t at, size_t length)
{
	printf("# %s: %zu bytes, host %p, board %#" PRIx64 "\n", what, length, data,
	       area->base + at);
	area->failures++;
}

static void area_write(struct area *area, unsigned char *data, size_t at, size_t length)
{
	fill_random(data, length, next_random(&area->random));
	memcpy(area->shadow + at, data, length);
	if (to_board(area->fd, area->base + at, data, length))
		blame(area, "write failed", data, at, length);
}

static void area_check(struct area *area, unsigned char *data, size_t at, size_t length)
{
	unsigned char guard[GUARD];

	fill_random(guard, GUARD, next_random(&area->random));
	memcpy(data - GUARD, guard, GUARD);
	memcpy(data + length, guard, GUARD);
	if (from_board(area->fd, area->base + at, data, length))
		blame(area, "read failed", data, at, length);
	else if (memcmp(data, area->shadow + at, length) != 0)
		blame(area, "wrong data", data, at, length);
	else if (memcmp(data - GUARD, guard, GUARD) != 0 ||
		 memcmp(data + length, guard, GUARD) != 0)
		blame(area, "neighbours overwritten", data, at, length);
}

static size_t below(struct area *area, size_t limit)
{
	return (size_t)(next_random(&area->random) % limit);
}

/* Half of all pointers agree with the offset within a block, which allows zero-copy. */
static unsigned char *random_pointer(struct area *area, size_t at)
{
	size_t skew = below(area, 2) ? (area->base + at) % 64 : below(area, 64);

	return area->buffers[below(area, 2)] + GUARD + 64 * below(area, 64) + skew;
}

/* Each power of two up to the limit is as likely as any other. */
static void random_transfer(struct area *area, unsigned int max_log2)
{
	size_t length = 1 + below(area, (size_t)1 << below(area, max_log2 + 1));
	size_t at = below(area, area->size - length + 1);

	if (!below(area, 4))
		at -= at % 64;
	if (below(area, 2))
		area_write(area, random_pointer(area, at), at, length);
	else
		area_check(area, random_pointer(area, at), at, length);
}

static void *random_transfers(void *argument)
{
	struct area *area = argument;

	for (int i = 0; i < 400 && !area->failures; i++)
		random_transfer(area, 22);
	area_check(area, area->buffers[1] + GUARD, 0, area->size);
	return NULL;
}

/* Across 4 GiB where there is that much, so that the high address words count. */
static uint64_t far_base(const struct aclhost_info *info, size_t size)
{
	return info->memory_size >> 32 ? (1ULL << 32) - size / 2 : info->memory_size - size;
}

CLAIMED_FIXTURE(dma)

TEST_F_TIMEOUT(dma, every_small_length_and_offset, 120)
{
	struct area area;

	/* The edge of the memory window lies in the middle. */
	area_init(&area, self->fd, 64 * KIB - 128, 384);
	for (size_t at = 60; at < 132 && !area.failures; at += at % 64 == 5 ? 52 : 1) {
		for (size_t length = 1; length <= 136; length += length % 64 == 8 ? 48 : 1) {
			area_write(&area, area.buffers[0] + 1, at, length);
			area_check(&area, area.buffers[0] + GUARD, 0, area.size);
			area_check(&area, area.buffers[0] + GUARD + 3, at, length);
		}
	}
	EXPECT_EQ(0, area.failures);
}

TEST_F_TIMEOUT(dma, random_transfers_from_three_threads_match_a_shadow, 300)
{
	const size_t size = 8 * MIB;
	const uint64_t bases[] = { 0, far_base(&self->info, size), self->info.memory_size / 2 + 1 };
	struct area areas[ARRAY_LENGTH(bases)];
	pthread_t threads[ARRAY_LENGTH(bases)];

	for (size_t i = 0; i < ARRAY_LENGTH(bases); i++) {
		area_init(&areas[i], self->fd, bases[i], size);
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, random_transfers, &areas[i]));
	}
	for (size_t i = 0; i < ARRAY_LENGTH(bases); i++) {
		pthread_join(threads[i], NULL);
		EXPECT_EQ(0, areas[i].failures);
	}
	EXPECT_EQ(0, statistic("pinned_bytes"));
}

TEST_F_TIMEOUT(dma, large_transfers_match_a_shadow, 300)
{
	const size_t size = 64 * MIB;
	struct area area;

	area_init(&area, self->fd, far_base(&self->info, size + PAGE), size + PAGE);
	area_write(&area, area.buffers[0] + GUARD + 1, 7, size);
	area_check(&area, area.buffers[0] + GUARD + 5, 5, size);
	for (int i = 0; i < 8; i++)
		random_transfer(&area, 26);
	area_check(&area, area.buffers[1] + GUARD + 3, 0, area.size);
	EXPECT_EQ(0, area.failures);
}

static void *read_repeatedly(void *argument)
{
	struct area *area = argument;

	for (int i = 0; i < 6; i++)
		area_check(area, area->buffers[1] + GUARD, 0, area->size);
	return NULL;
}

static void clear_counters(void)
{
	set_knob("largest_descriptor", 0);
	set_knob("busy_doorbells", 0);
	set_knob("duplex_ns", 0);
	set_knob("window_bytes", 0);
	set_knob("mode_writes", 0);
}

/* The model holds both controllers back at first, so that overlap does not depend on timing. */
static void *unstall_soon(void *unused)
{
	usleep(500000);
	set_knob("dma_hold", 0);
	return unused;
}

TEST_F_TIMEOUT(dma, each_mode_keeps_to_its_pattern, 120)
{
	bool fast = self->info.caps & ACLHOST_CAP_FAST_DMA;
	pthread_t reader, timer;
	struct area in, out;

	NEEDS_MODEL();
	area_init(&in, self->fd, 0, 12 * MIB);
	area_init(&out, self->fd, in.size, in.size);
	clear_counters();
	set_knob("dma_hold", 1);
	ASSERT_EQ(0, pthread_create(&reader, NULL, read_repeatedly, &in));
	ASSERT_EQ(0, pthread_create(&timer, NULL, unstall_soon, NULL));
	for (int i = 0; i < 6; i++)
		EXPECT_EQ(0, to_board(self->fd, out.base, out.shadow, out.size));
	pthread_join(reader, NULL);
	pthread_join(timer, NULL);

	EXPECT_EQ(0, in.failures);
	EXPECT_EQ(fast ? 64 * KIB : 4 * KIB, knob("largest_descriptor"));
	EXPECT_EQ(fast, knob("busy_doorbells") > 0);
	EXPECT_EQ(fast, knob("duplex_ns") > 0);
	EXPECT_EQ(0, knob("window_bytes"));
	EXPECT_EQ(knob("ignores_mode"), !knob("mode_writes"));
	EXPECT_EQ(knob("ignores_mode"), !!(self->info.caps & ACLHOST_CAP_NO_DMA_MODE));
}

TEST_F_TIMEOUT(dma, mode_can_change_anywhere_on_the_ring, 120)
{
	bool fast = self->info.caps & ACLHOST_CAP_FAST_DMA;
	struct area area;

	if (geteuid())
		SKIP(return, "needs root");
	if (self->info.caps & ACLHOST_CAP_NO_DMA_MODE) {
		EXPECT_EQ(-EOPNOTSUPP, write_attribute("dma_mode", "fast"));
		return;
	}
	area_init(&area, self->fd, 0, MIB);
	for (int i = 0; i < 20; i++) {
		fast = !fast;
		ASSERT_EQ(0, write_attribute("dma_mode", fast ? "fast\n" : "safe"));
		for (int j = 0; j < 40; j++)
			random_transfer(&area, 20);
	}
	EXPECT_EQ(-EINVAL, write_attribute("dma_mode", "turbo"));
	EXPECT_EQ(self->info.caps, info_of(self->fd).caps);
	EXPECT_EQ(0, area.failures);
}

TEST_F(dma, bad_buffers_fail_and_leave_nothing_pinned)
{
	unsigned char *data = map_small_pages(MIB);

	for (size_t skew = 0; skew < 2; skew++) {
		EXPECT_EQ(-EFAULT, to_board(self->fd, skew, NULL, MIB));
		EXPECT_EQ(-EFAULT, from_board(self->fd, skew, NULL, 16));
		EXPECT_EQ(-EFAULT, to_board(self->fd, skew, data, 2 * MIB));
		EXPECT_EQ(-EFAULT, from_board(self->fd, skew, data, 2 * MIB));
		EXPECT_EQ(-EFAULT, from_board(self->fd, skew, (void *)(UINTPTR_MAX - 63), MIB));
	}
	EXPECT_EQ(0, statistic("pinned_bytes"));
	EXPECT_TRUE(round_trip(self->fd));
}

TEST_F(dma, read_only_memory_can_be_sent_but_not_overwritten)
{
	unsigned char *data = map_small_pages(MIB), *copy = map_small_pages(MIB);

	fill_random(data, MIB, 1);
	ASSERT_EQ(0, mprotect(data, MIB, PROT_READ));
	EXPECT_EQ(0, to_board(self->fd, 0, data, MIB));
	EXPECT_EQ(-EFAULT, from_board(self->fd, 64, data, MIB));
	EXPECT_EQ(0, from_board(self->fd, 0, copy, MIB));
	EXPECT_EQ(0, memcmp(data, copy, MIB));
}

TEST_F(dma, a_mapped_file_receives_the_data)
{
	unsigned char *sent = map_small_pages(MIB), *stored = map_small_pages(MIB);
	FILE *file = tmpfile();
	void *mapping;

	ASSERT_EQ(0, ftruncate(fileno(file), MIB));
	mapping = mmap(NULL, MIB, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
	fill_random(sent, MIB, 2);
	EXPECT_EQ(0, to_board(self->fd, 0, sent, MIB));
	EXPECT_EQ(0, from_board(self->fd, 0, mapping, MIB));
	munmap(mapping, MIB);
	EXPECT_EQ(MIB, fread(stored, 1, MIB, file));
	EXPECT_EQ(0, memcmp(sent, stored, MIB));
}

TEST_F(dma, bytes_are_counted)
{
	uint64_t written = statistic("bytes_written"), read = statistic("bytes_read");
	unsigned char *data = map_small_pages(MIB);

	EXPECT_EQ(0, to_board(self->fd, 1, data, 100003));
	EXPECT_EQ(0, from_board(self->fd, 1, data, 7));
	EXPECT_EQ(written + 100003, statistic("bytes_written"));
	EXPECT_EQ(read + 7, statistic("bytes_read"));
}

TEST_HARNESS_MAIN
