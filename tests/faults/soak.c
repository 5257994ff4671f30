// SPDX-License-Identifier: MIT
/*
 * A long run of episodes. In each, two threads write, read back and compare, and one fault
 * strikes at a seeded point. A call may fail only after a fault that ends the claim's use.
 */
#include <err.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <time.h>

#include "driver/uapi/boards.h"
#include "kselftest_harness.h"
#include "tests/lib/design.h"
#include "tests/lib/seeded.h"
#include "tests/model/control.h"

#define WORKERS 2
#define PLACES 8
#define LONGEST_EPISODE (256 * MIB)
/* An episode holds this many of its longest transfers. */
#define TRANSFERS_PER_EPISODE 16
#define BLOCK 64

struct worker {
	pthread_t thread;
	uint64_t index, random;
	unsigned char *received[2];
	int error;
};

static struct {
	int fd;
	uint64_t memory_size;
	char address[32];
	size_t longest;
	/* Filled once, since filling costs more than DMA. Each transfer takes another slice. */
	unsigned char *source[2];
	struct worker workers[WORKERS];
	atomic_bool stop;
	_Atomic uint64_t moved, transfers, wrong_bytes;
	uint64_t lost_interrupts, repeated_reads;
	bool checks_pages; /* without being asked */
} soak;

/* memcmp() is several times slower where vector instructions are emulated. */
static bool same(const unsigned char *a, const unsigned char *b, size_t length)
{
	typedef const volatile uint64_t __attribute__((aligned(1), may_alias)) word;
	uint64_t difference = 0;

	for (; length >= 32 * sizeof(word); length -= 32 * sizeof(word)) {
#pragma GCC unroll 32
		for (int i = 0; i < 32; i++, a += sizeof(word), b += sizeof(word))
			difference |= *(word *)a ^ *(word *)b;
	}
	return !difference && !memcmp(a, b, length);
}

static void compare(const unsigned char *sent, const unsigned char *received, size_t length)
{
	if (!same(sent, received, length))
		for (size_t i = 0; i < length; i++)
			soak.wrong_bytes += sent[i] != received[i];
	soak.moved += 2 * length;
	soak.transfers += 2;
}

/* The places straddle the banks' borders and 4 GiB. No two workers share one. */
static uint64_t pick_offset(struct worker *w)
{
	uint64_t place = random_below(&w->random, PLACES / WORKERS) * WORKERS + w->index;
	uint64_t start = MIN((place + 1) * (soak.memory_size / PLACES) - soak.longest,
			     soak.memory_size - 2 * soak.longest);

	return start + random_below(&w->random, soak.longest);
}

/* Only a buffer that is aligned like the offset is used in place. */
static unsigned char *pick_buffer(struct worker *w, unsigned char *const pools[2], uint64_t offset,
				  bool in_place)
{
	size_t skip = random_below(&w->random, soak.longest);
	bool small_pages = !random_below(&w->random, 8);

	return pools[small_pages] + (in_place ? skip - skip % BLOCK + offset % BLOCK : skip);
}

static int write_and_check(struct worker *w)
{
	bool large = random_below(&w->random, 2);
	bool in_place = random_below(&w->random, large ? 64 : 4);
	size_t length = large ? 1 + random_below(&w->random, soak.longest)
			      : random_size(&w->random, soak.longest / 16);
	uint64_t offset = pick_offset(w);
	unsigned char *sent = pick_buffer(w, soak.source, offset, in_place);
	unsigned char *received = pick_buffer(w, w->received, offset, in_place);
	int error = to_board(soak.fd, offset, sent, length)
			    ?: from_board(soak.fd, offset, received, length);

	if (!error)
		compare(sent, received, length);
	return error;
}

static void *work(void *argument)
{
	struct worker *w = argument;

	do
		w->error = write_and_check(w);
	while (!w->error && !soak.stop && !soak.wrong_bytes);
	soak.stop = true;
	return NULL;
}

static void wait_until_moved(uint64_t bytes)
{
	while (soak.moved < bytes && !soak.stop)
		usleep(3000);
}

/* The victim shares the claim, so its descriptors are in the same rings as the workers'. */
static void kill_a_sharer(uint64_t *random)
{
	pid_t child = fork();

	if (!child) {
		unsigned char *buffer = map_huge_pages(4 * MIB);

		while (!from_board(soak.fd, MIB, buffer, 4 * MIB) &&
		       !to_board(soak.fd, MIB, buffer, 4 * MIB))
			;
		_exit(1);
	}
	usleep((useconds_t)(10000 + random_below(random, 30000)));
	if (!kill_and_wait(child))
		errx(1, "a transfer failed before the kill");
}

/* Returns once the driver has shown that it noticed. */
static void provoke(const char *knob_name, uint64_t value, const char *counter, uint64_t *total)
{
	uint64_t before = statistic(counter);
	time_t deadline = time(NULL) + 30;

	set_knob(knob_name, value);
	while (statistic(counter) == before && !soak.stop) {
		if (time(NULL) > deadline)
			errx(1, "%s does not rise", counter);
		usleep(20000);
	}
	set_knob(knob_name, 0);
	*total += statistic(counter) - before;
}

static void lose_interrupts(uint64_t *random __attribute__((unused)))
{
	provoke("drop_msis", UINT32_MAX, "lost_interrupts", &soak.lost_interrupts);
}

static void skip_pages(uint64_t *random)
{
	provoke("skip_pages", 1 + random_below(random, 2), "repeated_reads", &soak.repeated_reads);
}

static void reprogram(uint64_t *random)
{
	if (program(soak.fd, random_below(random, 2) ? "vector_add.aocx" : "vector_add-2.aocx") ||
	    !kernel_works(soak.fd))
		errx(1, "programming among transfers failed");
}

static void reset(uint64_t *random __attribute__((unused)))
{
	set_attribute("device/reset", "1");
}

static void unbind(uint64_t *random __attribute__((unused)))
{
	set_attribute("/sys/bus/pci/drivers/aclhost/unbind", soak.address);
}

static void bind_again(void)
{
	set_attribute("/sys/bus/pci/drivers/aclhost/bind", soak.address);
}

static void drop_link(uint64_t *random __attribute__((unused)))
{
	set_knob("link_down", 1);
}

/* The descriptors that the drop cut off stay in the engine until it is reconfigured. */
static void restore_link(void)
{
	set_knob("power_cycle", 1);
	set_knob("link_down", 0);
}

static struct fault {
	const char *name;
	void (*strike)(uint64_t *random);
	void (*mend)(void);
	int error; /* what calls give afterwards */
	uint64_t count;
} faults[] = {
	{ .name = "kills", .strike = kill_a_sharer },
	{ .name = "spells of lost interrupts", .strike = lose_interrupts },
	{ .name = "resets", .strike = reset, .error = -EIO },
	{ .name = "spells of missing pages", .strike = skip_pages },
	{ .name = "unbinds", .strike = unbind, .mend = bind_again, .error = -ENODEV },
	{ .name = "link drops", .strike = drop_link, .mend = restore_link, .error = -EIO },
	{ .name = "reprogrammings", .strike = reprogram },
};

static void start_workers(uint64_t *random)
{
	soak.fd = claim_board();
	if (soak.fd < 0)
		errx(1, "the board did not come back: %s", strerror(-soak.fd));
	soak.stop = false;
	for (struct worker *w = soak.workers; w < soak.workers + WORKERS; w++) {
		w->random = next_random(random);
		if (pthread_create(&w->thread, NULL, work, w))
			errx(1, "no thread");
	}
}

static void end_workers(const struct fault *fault)
{
	soak.stop = true;
	for (struct worker *w = soak.workers; w < soak.workers + WORKERS; w++) {
		pthread_join(w->thread, NULL);
		if (w->error && w->error != fault->error)
			errx(1, "%s: a transfer failed: %s", fault->name, strerror(-w->error));
	}
	if (fault->error && !soak.workers[0].error && !soak.workers[1].error)
		errx(1, "%s: no transfer noticed", fault->name);
}

static void run_episode(struct fault *fault, uint64_t *random)
{
	uint64_t size = soak.longest * TRANSFERS_PER_EPISODE, start = soak.moved;
	bool must_ask = fault->strike == skip_pages && !soak.checks_pages;
	bool checked = must_ask || !random_below(random, 8);

	set_attribute("checked_reads", checked ? "1" : "0");
	start_workers(random);
	wait_until_moved(start + random_below(random, size));
	usleep((useconds_t)random_below(random, 10000));
	fault->strike(random);
	fault->count++;
	wait_until_moved(soak.moved + size / 2);
	end_workers(fault);
	if (fault->mend)
		fault->mend();
	close(soak.fd);
}

/* A fork would make each page fault again. */
static void map_pools(unsigned char *pools[2], uint64_t *random)
{
	size_t size = 2 * soak.longest + PAGE;

	pools[0] = map_huge_pages(size);
	pools[1] = map_small_pages(size);
	for (int i = 0; i < 2; i++) {
		fill_random(pools[i], size, next_random(random));
		madvise(pools[i], size, MADV_DONTFORK);
	}
}

static void prepare(uint64_t episode_size, uint64_t *random)
{
	int fd = open_board();
	struct aclhost_info info = info_of(fd);

	close(fd);
	set_knob("surprise_down_survivable", 1);
	soak.memory_size = info.memory_size;
	soak.checks_pages = info.family == ACLHOST_FAMILY_STRATIX10;
	snprintf(soak.address, sizeof(soak.address), "0000:%02x:00.0", info.pci_bus);
	soak.longest = roundup(episode_size / TRANSFERS_PER_EPISODE, PAGE);
	map_pools(soak.source, random);
	for (uint64_t i = 0; i < WORKERS; i++) {
		soak.workers[i].index = i;
		map_pools(soak.workers[i].received, random);
	}
}

static void report(time_t start)
{
	printf("# %s: %" PRIu64 " MiB in %" PRIu64 " transfers and %ld s; %" PRIu64
	       " wrong bytes\n",
	       board_name(), soak.moved / MIB, soak.transfers, time(NULL) - start,
	       soak.wrong_bytes);
	fflush(stdout);
}

EMPTY_FIXTURE(soak)

TEST_F_TIMEOUT(soak, ends_with_no_wrong_byte, 24 * HOURS)
{
	const size_t kinds = ARRAY_LENGTH(faults);
	uint64_t total = setting("ACLHOST_SOAK_MIB", 128) * MIB, random = board_seed();
	time_t start = time(NULL);

	NEEDS_MODEL();
	prepare(MIN(total / (2 * kinds), LONGEST_EPISODE), &random);
	for (size_t i = 0; (i < 2 * kinds || soak.moved < total) && !soak.wrong_bytes; i++) {
		set_fast_dma(i % 2);
		run_episode(&faults[i % kinds], &random);
		if (i && i % (2 * kinds) == 0)
			report(start);
	}

	report(start);
	for (size_t i = 0; i < kinds; i++)
		printf("# %s: %" PRIu64 " %s\n", board_name(), faults[i].count, faults[i].name);
	printf("# %s: the driver counted %" PRIu64 " lost interrupts, %" PRIu64 " repeated reads\n",
	       board_name(), soak.lost_interrupts, soak.repeated_reads);
	fflush(stdout);
	EXPECT_EQ(0, (uint64_t)soak.wrong_bytes);
	set_attribute("checked_reads", "0");
	EXPECT_CLEAN_BOARD();
}

TEST_HARNESS_MAIN
