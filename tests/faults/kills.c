// SPDX-License-Identifier: MIT
/* SIGKILL at seeded points. Behind a strict IOMMU, a late DMA is a violation in the model. */
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>

#include "kselftest_harness.h"
#include "tests/lib/design.h"
#include "tests/lib/seeded.h"
#include "tests/model/control.h"

#define LONGEST (12 * MIB)
#define KERNEL_ITEMS (1U << 20)
#define KERNEL_RESET 0x30
#define LATEST_KILL_US 60000

/* What the victim is told, and tells. */
static struct victim {
	struct aclhost_program image;
	uint64_t seed;
	int fd;
	atomic_bool started;
} * victim;

/* Like the other activities, this returns only on failure. */
static void transfer(bool to, bool from, bool in_place)
{
	uint64_t random = victim->seed + to;
	unsigned char *buffer = random_below(&random, 2) ? map_huge_pages(LONGEST + PAGE)
							 : map_small_pages(LONGEST + PAGE);
	uint64_t offset, length;
	unsigned char *data;

	do {
		offset = random_below(&random, PAGE - 1);
		length = 1 + random_below(&random, LONGEST);
		data = buffer + offset + !in_place;
	} while (!(to && to_board(victim->fd, offset, data, length)) &&
		 !(from && from_board(victim->fd, offset, data, length)));
}

static void write_in_place(void)
{
	transfer(true, false, true);
}

static void read_in_place(void)
{
	transfer(false, true, true);
}

static void bounce(void)
{
	transfer(victim->seed % 2, !(victim->seed % 2), false);
}

static void *read_beside(void *unused __attribute__((unused)))
{
	read_in_place();
	_exit(1);
}

static void both_directions(void)
{
	pthread_t thread;

	if (!pthread_create(&thread, NULL, read_beside, NULL))
		write_in_place();
}

static void run_kernels(void)
{
	while (launch(victim->fd, KERNEL_ITEMS) && !wait_kernel(victim->fd, 20000) &&
	       finished(victim->fd) == 1)
		;
}

static void reprogram(void)
{
	while (!call(victim->fd, ACLHOST_IOCTL_PROGRAM, &victim->image))
		;
}

static void (*const activities[])(void) = {
	write_in_place, read_in_place, bounce, both_directions, run_kernels, reprogram,
};

static bool alive(pid_t child)
{
	siginfo_t info = { 0 };

	return !waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) && !info.si_pid;
}

static pid_t start_victim(void (*activity)(void), uint64_t seed)
{
	pid_t child;

	victim->seed = seed;
	victim->started = false;
	child = fork_member();
	if (!child) {
		victim->fd = claim_board();
		victim->started = true;
		activity();
		_exit(1);
	}
	while (!victim->started && alive(child))
		usleep(1000);
	return child;
}

static void wait_for_bitstream(int observer, pid_t child, uint64_t sent)
{
	while (info_of(observer).bitstream_sent < sent && alive(child))
		usleep(1000);
}

static void wait_for_pins(pid_t child)
{
	while (!statistic("pinned_bytes") && alive(child))
		;
}

/* As the runtime does, this resets the kernel, which the victim may have left running. */
static bool next_job_passes(void)
{
	int fd = claim_board();
	uint32_t ready = 0;
	bool passed = !write_kernel(fd, KERNEL_RESET, &ready, sizeof(ready));

	while (passed && !ready)
		passed = !read_kernel(fd, KERNEL_RESET, &ready, sizeof(ready));
	/* A victim may have died between its programming and its setting of the clock. */
	if (passed && info_of(fd).caps & ACLHOST_CAP_CLOCK_UNSET)
		passed = !set_clock(fd, "vector_add.aocx");
	passed = passed && kernel_works(fd);
	close(fd);
	return passed;
}

EMPTY_FIXTURE(kills)

TEST_F_TIMEOUT(kills, leave_nothing_behind_and_the_next_job_passes, HOURS)
{
	uint64_t count = setting("ACLHOST_KILLS", 12), random = board_seed(), pinned = 0;
	int observer = claim_board();

	NEEDS_MODEL();
	victim = map_shared(sizeof(*victim));
	victim->image = program_request(observer, "vector_add.aocx");
	ASSERT_EQ(0, call(observer, ACLHOST_IOCTL_PROGRAM, &victim->image));
	ASSERT_EQ(0, call(observer, ACLHOST_IOCTL_RELEASE, NULL));

	for (uint64_t i = 0; i < count; i++) {
		void (*activity)(void) = activities[i % ARRAY_LENGTH(activities)];
		uint64_t descriptors;
		pid_t child;

		set_fast_dma(i / ARRAY_LENGTH(activities) % 2);
		child = start_victim(activity, next_random(&random));
		if (activity == reprogram && random_below(&random, 4))
			wait_for_bitstream(observer, child,
					   random_below(&random, victim->image.length * 7 / 8));
		usleep((useconds_t)random_below(&random, LATEST_KILL_US));
		if (activity == write_in_place || activity == read_in_place)
			wait_for_pins(child);
		pinned += statistic("pinned_bytes") != 0;

		ASSERT_TRUE(kill_and_wait(child));
		descriptors = knob("descriptors");
		ASSERT_EQ(0, info_of(observer).holder.held);
		ASSERT_EQ(0, pinned_pages());
		ASSERT_EQ(descriptors, knob("descriptors"));
		EXPECT_CLEAN_BOARD();
		ASSERT_TRUE(next_job_passes());
	}
	TH_LOG("%" PRIu64 " kills, %" PRIu64 " of them just after pages were seen pinned", count,
	       pinned);
}

TEST_HARNESS_MAIN
