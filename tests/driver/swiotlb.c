// SPDX-License-Identifier: MIT
/* Transfers through the kernel's own bounce pool. The guest boots with swiotlb=force. */
#include <pthread.h>

#include "driver/uapi/boards.h"
#include "kselftest_harness.h"
#include "tests/lib/driver.h"

/* More than the driver keeps in flight. */
#define SIZE (12 * MIB)

struct reader {
	int fd;
	unsigned char *data;
	int result;
};

static void *read_first_half(void *argument)
{
	struct reader *reader = argument;

	reader->result = from_board(reader->fd, 0, reader->data, SIZE);
	return NULL;
}

static uint64_t slots_in_use(void)
{
	return strtoull(attribute("/sys/kernel/debug/swiotlb/io_tlb_used"), NULL, 10);
}

FIXTURE(swiotlb)
{
	int fd;
	unsigned char *sent, *received;
};

FIXTURE_VARIANT(swiotlb)
{
	const char *mode;
	unsigned char *(*map)(size_t size);
};

FIXTURE_VARIANT_ADD(swiotlb, safe_small_pages){ "safe", map_small_pages };
FIXTURE_VARIANT_ADD(swiotlb, safe_huge_pages){ "safe", map_huge_pages };
FIXTURE_VARIANT_ADD(swiotlb, fast_small_pages){ "fast", map_small_pages };
FIXTURE_VARIANT_ADD(swiotlb, fast_huge_pages){ "fast", map_huge_pages };

FIXTURE_SETUP(swiotlb)
{
	ASSERT_EQ(0, write_attribute("dma_mode", variant->mode));
	self->fd = claim_board();
	ASSERT_GE(self->fd, 0);
	self->sent = variant->map(2 * SIZE);
	self->received = variant->map(2 * SIZE);
	fill_random(self->sent, 2 * SIZE, test_seed() + (uint64_t)getpid());
}

FIXTURE_TEARDOWN(swiotlb)
{
	EXPECT_EQ(0, slots_in_use());
	EXPECT_EQ(0, statistic("pinned_bytes"));
	close(self->fd);
}

TEST_F_TIMEOUT(swiotlb, both_directions_at_once, 120)
{
	struct reader reader = { .fd = self->fd, .data = self->received };
	pthread_t thread;

	ASSERT_EQ(0, to_board(self->fd, 0, self->sent, SIZE));
	ASSERT_EQ(0, pthread_create(&thread, NULL, read_first_half, &reader));
	EXPECT_EQ(0, to_board(self->fd, SIZE, self->sent + SIZE, SIZE));
	ASSERT_EQ(0, pthread_join(thread, NULL));
	EXPECT_EQ(0, reader.result);
	ASSERT_EQ(0, from_board(self->fd, SIZE, self->received + SIZE, SIZE));
	EXPECT_EQ(0, memcmp(self->sent, self->received, 2 * SIZE));
	EXPECT_TRUE(round_trip(self->fd));
}

/* The pool has its own page boundaries, and its slots still hold what the last read left. */
TEST_F_TIMEOUT(swiotlb, a_stratix_10_notices_a_page_that_is_missing_in_the_pool, 120)
{
	const size_t length = 48 * KIB;
	bool checks = info_of(self->fd).family == ACLHOST_FAMILY_STRATIX10, skipped = true;

	ASSERT_EQ(0, to_board(self->fd, 0, self->sent, MIB));
	for (size_t n = 0; skipped; n++) {
		uint64_t before = statistic("repeated_reads");

		set_knob("skip_pages_after", n);
		set_knob("skip_pages", 1);
		EXPECT_EQ(0, from_board(self->fd, n * PAGE, self->received + 1088, length));
		skipped = !knob("skip_pages");
		set_knob("skip_pages", 0);
		ASSERT_EQ(checks || !skipped,
			  !memcmp(self->sent + n * PAGE, self->received + 1088, length));
		ASSERT_EQ(before + (checks && skipped), statistic("repeated_reads"));
	}
}

/* Holds a transfer still, to see that this boot really sends it through the pool. */
TEST_F_TIMEOUT(swiotlb, the_pool_is_in_the_path, 120)
{
	struct reader reader = { .fd = self->fd, .data = self->received };
	pthread_t thread;

	set_knob("dma_hold", 1);
	ASSERT_EQ(0, pthread_create(&thread, NULL, read_first_half, &reader));
	while (!statistic("pinned_bytes"))
		usleep(1000);
	EXPECT_GT(slots_in_use(), 0);
	set_knob("dma_hold", 0);
	ASSERT_EQ(0, pthread_join(thread, NULL));
	EXPECT_EQ(0, reader.result);
}

TEST_HARNESS_MAIN
