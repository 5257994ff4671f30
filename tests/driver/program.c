// SPDX-License-Identifier: MIT
/* Partial reconfiguration, and the interrupt of the kernel that it loads. */
#include <err.h>
#include <poll.h>

#include <sys/mman.h>
#include <sys/param.h>

#include "kselftest_harness.h"
#include "tests/lib/design.h"
#include "tests/model/control.h"

/* Once for all tests, since the harness promises no order. */
static void __attribute__((constructor)) load_vector_add(void)
{
	int fd = claim_board();

	if (fd < 0 || program(fd, "vector_add.aocx"))
		errx(1, "cannot load vector_add.aocx");
	close(fd);
}

CLAIMED_FIXTURE(design)

TEST_F_TIMEOUT(design, programming_loads_a_kernel_and_keeps_memory, 120)
{
	unsigned char *before = map_small_pages(MIB), *after = map_small_pages(MIB);

	fill_random(before, MIB, test_seed());
	ASSERT_EQ(0, to_board(self->fd, MIB, before, MIB));
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	EXPECT_TRUE(kernel_works(self->fd));
	ASSERT_EQ(0, from_board(self->fd, MIB, after, MIB));
	EXPECT_EQ(0, memcmp(before, after, MIB));
}

TEST_F(design, each_launch_interrupts_once)
{
	uint64_t before = statistic("kernel_interrupts"), lost = statistic("lost_interrupts");

	for (int i = 0; i < 100; i++)
		ASSERT_TRUE(kernel_works(self->fd));
	EXPECT_EQ(-ETIMEDOUT, wait_kernel(self->fd, 50));
	EXPECT_EQ(before + 100, statistic("kernel_interrupts"));
	EXPECT_EQ(lost, statistic("lost_interrupts"));
}

/* The line stays high throughout, so only a toggle of the mask makes the later edges. */
TEST_F(design, a_cause_left_standing_interrupts_again)
{
	uint64_t lost = statistic("lost_interrupts");

	ASSERT_TRUE(launch(self->fd, 16));
	for (int i = 0; i < 5; i++)
		ASSERT_EQ(0, wait_kernel(self->fd, 10000));
	EXPECT_EQ(1, finished(self->fd));
	EXPECT_EQ(lost, statistic("lost_interrupts"));
}

TEST_F(design, a_poll_shows_the_interrupt_to_the_holder_until_it_arms_again)
{
	ASSERT_EQ(-ETIMEDOUT, wait_kernel(self->fd, 0));
	ASSERT_EQ(0, poll_board(self->fd, 0));
	ASSERT_TRUE(launch(self->fd, 16));
	EXPECT_EQ(POLLIN, poll_board(self->fd, 20000));
	EXPECT_EQ(0, poll_board(open_board_to_read(), 0));
	EXPECT_EQ(1, finished(self->fd));
	EXPECT_EQ(POLLIN, poll_board(self->fd, 0));
	EXPECT_EQ(-ETIMEDOUT, wait_kernel(self->fd, 0));
	EXPECT_EQ(0, poll_board(self->fd, 0));
}

TEST_F(design, a_lost_msi_only_delays_a_poll)
{
	uint64_t lost = statistic("lost_interrupts");

	NEEDS_MODEL();
	ASSERT_EQ(-ETIMEDOUT, wait_kernel(self->fd, 0));
	/* A write to a kernel register may first read back by DMA, with an MSI of its own. */
	set_knob("kernel_stall", 1);
	EXPECT_TRUE(launch(self->fd, 16));
	set_knob("drop_msis", 1);
	set_knob("kernel_stall", 0);
	EXPECT_EQ(POLLIN, poll_board(self->fd, 20000));
	EXPECT_EQ(lost + 1, statistic("lost_interrupts"));
	EXPECT_EQ(1, finished(self->fd));
	EXPECT_TRUE(kernel_works(self->fd));
}

TEST_F(design, dma_is_not_taken_for_a_kernel_interrupt)
{
	uint64_t before = statistic("kernel_interrupts");

	EXPECT_EQ(-ETIMEDOUT, wait_kernel(self->fd, 0));
	for (int i = 0; i < 20; i++)
		EXPECT_TRUE(round_trip(self->fd));
	EXPECT_EQ(-ETIMEDOUT, wait_kernel(self->fd, 50));
	EXPECT_EQ(before, statistic("kernel_interrupts"));
}

/* The least of several rounds, since the look for a lost interrupt reads a register too. */
TEST_F(design, an_interrupt_and_its_rearming_cost_no_read)
{
	uint64_t least = UINT64_MAX;

	NEEDS_MODEL();
	ASSERT_TRUE(kernel_works(self->fd));
	for (int i = 0; i < 5; i++) {
		uint64_t reads;

		set_knob("kernel_stall", 1);
		ASSERT_TRUE(launch(self->fd, 16));
		reads = knob("register_reads");
		ASSERT_EQ(-ETIMEDOUT, wait_kernel(self->fd, 0));
		set_knob("kernel_stall", 0);
		ASSERT_EQ(POLLIN, poll_board(self->fd, 20000));
		least = MIN(least, knob("register_reads") - reads);
		ASSERT_EQ(1, finished(self->fd));
	}
	EXPECT_EQ(0, least);
}

TEST_F(design, wrong_requests_leave_the_board_alone)
{
	const struct aclhost_program good = program_request(self->fd, "vector_add.aocx");
	struct aclhost_program bad[] = { good, good, good, good, good, good };
	const int errors[] = { -ENOEXEC, -EINVAL, -EINVAL, -EINVAL, -EINVAL, -EFAULT };

	bad[0].base_id++;
	bad[1].length = 0;
	bad[2].length--;
	bad[3].length = strcmp(self->info.type, "a10") ? 512 * MIB : 256 * MIB;
	EXPECT_EQ(bad[3].length, self->info.max_bitstream_size);
	bad[3].length += 4;
	bad[3].data = 0;
	bad[4].flags ^= ACLHOST_PROGRAM_PLL;
	bad[5].data = (uintptr_t)map_small_pages(PAGE);
	for (size_t i = 0; i < ARRAY_LENGTH(bad); i++)
		EXPECT_EQ(errors[i], call(self->fd, ACLHOST_IOCTL_PROGRAM, &bad[i]));
	EXPECT_TRUE(kernel_works(self->fd));
}

TEST_F(design, a_hole_anywhere_in_the_bitstream_is_found_before_the_start)
{
	struct aclhost_program request = program_request(self->fd, "vector_add.aocx");
	unsigned char *copy = map_small_pages(request.length);

	request.data = (uintptr_t)copy;
	ASSERT_EQ(0, munmap(copy + request.length / 2 / PAGE * PAGE, PAGE));
	EXPECT_EQ(-EFAULT, call(self->fd, ACLHOST_IOCTL_PROGRAM, &request));
	EXPECT_TRUE(kernel_works(self->fd));
}

TEST_F_TIMEOUT(design, a_corrupt_image_fails_until_a_good_one_loads, 120)
{
	bool is_a10 = !strcmp(self->info.type, "a10");
	struct aclhost_program request;
	struct aclhost_claim reply;
	uint32_t word;

	NEEDS_MODEL();
	request = program_request(self->fd, "vector_add-corrupt.aocx");
	ASSERT_EQ(-EIO, call(self->fd, ACLHOST_IOCTL_PROGRAM, &request));
	EXPECT_EQ(is_a10 ? ACLHOST_PROGRAM_CRC_ERROR : ACLHOST_PROGRAM_ERROR, request.result);
	EXPECT_EQ(-EIO, read_kernel(self->fd, 0, &word, 4));

	ASSERT_EQ(0, call(self->fd, ACLHOST_IOCTL_RELEASE, NULL));
	ASSERT_EQ(0, claim(self->fd, 0, &reply));
	EXPECT_EQ(ACLHOST_FAULT_IMAGE, reply.fault);
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	EXPECT_TRUE(kernel_works(self->fd));
}

TEST_HARNESS_MAIN
