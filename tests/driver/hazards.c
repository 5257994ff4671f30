// SPDX-License-Identifier: MIT
/* What real logic does that could give a wrong result in silence. The model brings each about. */
#include <sched.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "kselftest_harness.h"
#include "tests/lib/design.h"
#include "tests/model/control.h"

#define IS_A10 (self->info.caps & ACLHOST_CAP_PLL)

static int reset(int fd)
{
	return call(fd, ACLHOST_IOCTL_RESET,
		    &(struct aclhost_reset){ sizeof(struct aclhost_reset), 0 });
}

CLAIMED_FIXTURE(hazards)

TEST_F_TIMEOUT(hazards, neither_a_kernel_nor_the_window_overtakes_a_write, 120)
{
	unsigned char *data = map_small_pages(2 * PAGE), byte = 0x5a;

	NEEDS_MODEL();
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	set_knob("write_lag_us", 60000000);
	EXPECT_TRUE(kernel_works(self->fd));
	EXPECT_EQ(0, to_board(self->fd, MIB, data, PAGE));
	EXPECT_EQ(0, to_board(self->fd, MIB + 1, &byte, 1));
	EXPECT_EQ(0, from_board(self->fd, MIB, data, PAGE));
	EXPECT_EQ(byte, data[1]);
	set_knob("write_lag_us", 1);
}

TEST_F_TIMEOUT(hazards, a_reset_keeps_a_good_design_and_does_not_hide_a_broken_one, 120)
{
	int other = open_board();

	NEEDS_MODEL();
	EXPECT_EQ(-EPERM, reset(other));
	close(other);
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	ASSERT_EQ(0, reset(self->fd));
	EXPECT_TRUE(kernel_works(self->fd));

	set_knob("pr_error_sticks", 1);
	ASSERT_EQ(-EIO, program(self->fd, "vector_add-corrupt.aocx"));
	EXPECT_EQ(-EIO, reset(self->fd));
	set_knob("pr_error_sticks", 0);
	EXPECT_EQ(ACLHOST_FAULT_IMAGE, info_of(self->fd).fault);
	self->fd = rebind(self->fd);
	EXPECT_EQ(ACLHOST_FAULT_IMAGE, info_of(self->fd).fault);
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	EXPECT_TRUE(kernel_works(self->fd));
}

TEST_F_TIMEOUT(hazards, an_error_early_in_a_bitstream_does_not_block_the_board, 120)
{
	NEEDS_MODEL();
	set_knob("pr_error_at", 50000);
	EXPECT_EQ(-EIO, program(self->fd, "vector_add.aocx"));
	set_knob("pr_error_at", 0);
	EXPECT_EQ(ACLHOST_FAULT_IMAGE, info_of(self->fd).fault);
	EXPECT_EQ(0, program(self->fd, "vector_add.aocx"));
}

TEST_F_TIMEOUT(hazards, unbinding_stops_a_bitstream_and_the_design_is_known_to_be_broken, 120)
{
	struct aclhost_program request = program_request(self->fd, "vector_add.aocx");
	uint64_t loads;
	pid_t child;
	int status;

	NEEDS_MODEL();
	loads = knob("pr_count");
	child = fork();
	if (!child)
		_exit(call(self->fd, ACLHOST_IOCTL_PROGRAM, &request) != -ENODEV);
	while (!info_of(self->fd).bitstream_sent)
		sched_yield();
	self->fd = rebind(self->fd);
	EXPECT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
	EXPECT_EQ(loads, knob("pr_count"));
	EXPECT_EQ(ACLHOST_FAULT_IMAGE, info_of(self->fd).fault);
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	EXPECT_TRUE(kernel_works(self->fd));
}

/* The death of its process takes the pages away likewise. */
TEST_F_TIMEOUT(hazards, a_bitstream_outlasts_the_truncation_of_its_file, 120)
{
	struct aclhost_program request = program_request(self->fd, "vector_add.aocx");
	int file = memfd_create("image", 0), status;
	pid_t child;

	NEEDS_MODEL();
	ASSERT_EQ(request.length, write(file, (void *)(uintptr_t)request.data, request.length));
	request.data = (uintptr_t)mmap(NULL, request.length, PROT_READ, MAP_PRIVATE, file, 0);
	child = fork();
	if (!child)
		_exit(-call(self->fd, ACLHOST_IOCTL_PROGRAM, &request));
	while (!info_of(self->fd).bitstream_sent)
		sched_yield();
	EXPECT_EQ(0, ftruncate(file, 0));
	EXPECT_NE(0, info_of(self->fd).bitstream_sent);
	EXPECT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
	EXPECT_EQ(0, program(self->fd, "vector_add.aocx"));
}

TEST_F_TIMEOUT(hazards, a_trial_of_fast_dma_ends_with_its_claim, 120)
{
	struct aclhost_trial trial = { .size = sizeof(trial) };
	bool was_fast = self->info.caps & ACLHOST_CAP_FAST_DMA;

	ASSERT_EQ(0, write_attribute("dma_mode", "safe"));
	EXPECT_EQ(0, call(self->fd, ACLHOST_IOCTL_TRY_FAST_DMA, &trial));
	EXPECT_STREQ("fast", attribute("dma_mode"));
	EXPECT_EQ(0, call(self->fd, ACLHOST_IOCTL_RELEASE, NULL));
	EXPECT_STREQ("safe", attribute("dma_mode"));
	EXPECT_EQ(0, write_attribute("dma_mode", was_fast ? "fast" : "safe"));
}

TEST_F_TIMEOUT(hazards, a_freeze_that_times_out_is_withdrawn, 120)
{
	uint32_t word;

	NEEDS_MODEL();
	set_knob("freeze_stall", 1);
	EXPECT_EQ(IS_A10 ? 0 : -EIO, program(self->fd, "vector_add.aocx"));
	set_knob("freeze_stall", 0);
	usleep(10000);
	close(self->fd);
	self->fd = claim_board();
	EXPECT_EQ(0, read_kernel(self->fd, 0, &word, sizeof(word)));
}

TEST_F_TIMEOUT(hazards, nothing_reads_a_register_while_dma_is_overdue, 120)
{
	struct aclhost_temperature reading = { .size = sizeof(reading) };
	pid_t child;
	int status;

	NEEDS_MODEL();
	set_knob("dma_stall", 1);
	child = fork();
	if (!child)
		_exit(from_board(self->fd, 0, map_small_pages(MIB), MIB) != -EIO);
	while (!statistic("pinned_bytes"))
		usleep(1000);
	sleep(1);
	EXPECT_NE(0, call(self->fd, ACLHOST_IOCTL_GET_TEMPERATURE, &reading));
	EXPECT_EQ(-EIO, wait_kernel(self->fd, ACLHOST_MAX_TIMEOUT_MS));
	EXPECT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
	EXPECT_EQ(0, reset(self->fd));
	EXPECT_EQ(0, knob("completion_timeouts"));
	EXPECT_EQ(0, statistic("pinned_bytes"));
	EXPECT_TRUE(round_trip(self->fd));
}

TEST_F_TIMEOUT(hazards, a_stalled_write_does_not_go_on_to_the_window, 120)
{
	NEEDS_MODEL();
	set_knob("dma_stall", 1);
	EXPECT_EQ(-EIO, to_board(self->fd, 1, map_small_pages(MIB), MIB));
	EXPECT_EQ(0, reset(self->fd));
	EXPECT_EQ(0, knob("completion_timeouts"));
}

/* The wait falls between the doorbell and the moment when the transfer counts as overdue. */
TEST_F_TIMEOUT(hazards, a_wait_for_a_kernel_reads_no_register_behind_unfinished_dma, 120)
{
	unsigned char *data = map_small_pages(MIB);
	uint64_t doorbells;
	pid_t writer;
	int status;

	NEEDS_MODEL();
	ASSERT_EQ(-ETIMEDOUT, wait_kernel(self->fd, 0));
	doorbells = knob("doorbells");
	set_knob("dma_stall", 1);
	writer = fork();
	if (!writer)
		_exit(to_board(self->fd, 0, data, MIB) != -EIO);
	for (int i = 0; i < 10000 && knob("doorbells") == doorbells; i++)
		usleep(1000);
	EXPECT_EQ(-ETIMEDOUT, wait_kernel(self->fd, 0));
	ASSERT_EQ(writer, waitpid(writer, &status, 0));
	EXPECT_EQ(0, status);
	EXPECT_EQ(0, reset(self->fd));
	EXPECT_EQ(0, knob("completion_timeouts"));
}

TEST_HARNESS_MAIN
