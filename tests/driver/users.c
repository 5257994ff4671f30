// SPDX-License-Identifier: MIT
/* One user never gets what another left. It needs the model, and a board of 2 GiB to be quick. */
#include <sys/wait.h>

#include "kselftest_harness.h"
#include "tests/lib/design.h"
#include "tests/model/control.h"

#define SINGLE_USER "/sys/module/aclhost/parameters/single_user"
#define ALICE 1001
#define BOB 1002
#define KERNEL_SEGMENT 0x20
#define KERNEL_RESET 0x30
#define TIMEOUT_S 900

static const char secret[64] = "a secret";

/* Ends the claim on fd, if any. The effective user stays root, for the model's knobs. */
static int claim_as(uid_t user, int fd)
{
	close(fd);
	return setresuid(user, 0, 0) ? -1 : claim_board();
}

static bool shows_secret(int fd, uint64_t offset)
{
	char found[sizeof(secret)] = "unread";

	return from_board(fd, offset, found, sizeof(found)) || *found;
}

static int erase(int fd, uint64_t *end)
{
	struct aclhost_memory request = { .size = sizeof(request) };
	int ret = call(fd, ACLHOST_IOCTL_ERASE, &request);

	*end = request.end;
	return ret;
}

/* Alice has left a secret at both ends of memory, and has run the design. */
FIXTURE(users)
{
	int fd;
	uint64_t size, last;
};

FIXTURE_SETUP(users)
{
	ASSERT_EQ(0, write_attribute(SINGLE_USER, "0"));
	self->fd = claim_as(ALICE, -1);
	ASSERT_GE(self->fd, 0);
	self->size = info_of(self->fd).memory_size;
	self->last = self->size - sizeof(secret);
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	ASSERT_TRUE(kernel_works(self->fd));
	ASSERT_EQ(0, to_board(self->fd, 0, secret, sizeof(secret)));
	ASSERT_EQ(0, to_board(self->fd, self->last, secret, sizeof(secret)));
	set_knob("h2d_bytes", 0);
}

FIXTURE_TEARDOWN(users)
{
	close(self->fd);
	write_attribute(SINGLE_USER, "1");
}

TEST_F_TIMEOUT(users, asking_costs_nothing_and_the_same_user_keeps_all, TIMEOUT_S)
{
	const uint32_t zero = 0;

	self->fd = claim_as(BOB, self->fd);
	EXPECT_TRUE(info_of(self->fd).caps & ACLHOST_CAP_DESIGN_USED);
	EXPECT_EQ(0, write_kernel(self->fd, KERNEL_SEGMENT, &zero, sizeof(zero)));
	EXPECT_EQ(0, write_kernel(self->fd, KERNEL_RESET, &zero, sizeof(zero)));
	self->fd = claim_as(ALICE, self->fd);
	EXPECT_FALSE(info_of(self->fd).caps & ACLHOST_CAP_DESIGN_USED);
	EXPECT_TRUE(shows_secret(self->fd, self->last));
	EXPECT_EQ(0, knob("h2d_bytes"));
	EXPECT_TRUE(kernel_works(self->fd));
}

TEST_F_TIMEOUT(users, another_reads_zeros_after_the_kernel_is_stopped, TIMEOUT_S)
{
	uint64_t runs = knob("kernel_runs");

	set_knob("kernel_stall", 1);
	ASSERT_TRUE(launch(self->fd, 16));
	self->fd = claim_as(BOB, self->fd);
	EXPECT_FALSE(shows_secret(self->fd, 0));
	set_knob("kernel_stall", 0);
	EXPECT_FALSE(shows_secret(self->fd, self->last));
	EXPECT_EQ(self->size, knob("h2d_bytes"));
	EXPECT_EQ(runs, knob("kernel_runs"));
}

TEST_F_TIMEOUT(users, another_runs_the_design_only_once_it_is_loaded_anew, TIMEOUT_S)
{
	self->fd = claim_as(BOB, self->fd);
	EXPECT_EQ(-EACCES, write_kernel(self->fd, 0x1000, secret, 4));
	EXPECT_EQ(self->size, knob("h2d_bytes"));

	self->fd = claim_as(0, self->fd);
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	self->fd = claim_as(BOB, self->fd);
	EXPECT_FALSE(info_of(self->fd).caps &
		     (ACLHOST_CAP_DESIGN_USED | ACLHOST_CAP_DESIGN_UNKNOWN));
	EXPECT_TRUE(kernel_works(self->fd));
}

TEST_F_TIMEOUT(users, the_logic_of_another_never_meets_the_data, TIMEOUT_S)
{
	self->fd = claim_as(0, self->fd);
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	EXPECT_EQ(0, knob("h2d_bytes"));
	self->fd = claim_as(BOB, self->fd);
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	EXPECT_EQ(self->size, knob("h2d_bytes"));
}

TEST_F_TIMEOUT(users, nor_does_it_after_a_load_that_failed, TIMEOUT_S)
{
	struct aclhost_claim reply;

	ASSERT_EQ(-EIO, program(self->fd, "vector_add-corrupt.aocx"));
	ASSERT_EQ(0, call(self->fd, ACLHOST_IOCTL_RELEASE, NULL) ?: setresuid(BOB, 0, 0));
	ASSERT_EQ(0, claim(self->fd, 0, &reply));
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	EXPECT_EQ(self->size, knob("h2d_bytes"));
	EXPECT_FALSE(shows_secret(self->fd, self->last));
	EXPECT_TRUE(kernel_works(self->fd));
}

TEST_F_TIMEOUT(users, nobody_pays_after_an_erase_that_was_asked_for, TIMEOUT_S)
{
	uint64_t end;

	self->fd = claim_as(0, self->fd);
	ASSERT_EQ(0, erase(self->fd, &end));
	EXPECT_EQ(self->size, end);
	EXPECT_FALSE(shows_secret(self->fd, 0));
	self->fd = claim_as(BOB, self->fd);
	EXPECT_FALSE(shows_secret(self->fd, self->last));
	EXPECT_EQ(self->size, knob("h2d_bytes"));
}

TEST_F_TIMEOUT(users, a_last_user_who_is_not_known_counts_as_another, TIMEOUT_S)
{
	struct aclhost_info info = info_of(self->fd);

	close(self->fd);
	ASSERT_EQ(0, bind_board(&info, "unbind") ?: bind_board(&info, "bind"));
	self->fd = claim_as(ALICE, -1);
	EXPECT_TRUE(info_of(self->fd).caps & ACLHOST_CAP_DESIGN_UNKNOWN);
	EXPECT_FALSE(shows_secret(self->fd, self->last));
	/* As a design from flash must, for a runtime that is told not to program. */
	EXPECT_TRUE(kernel_works(self->fd));
}

/* Returns once Bob's erase is under way. He exits with 1 if he gets to read. */
static pid_t start_erase(int fd)
{
	pid_t child;

	close(fd);
	child = fork();
	if (!child)
		_exit(!from_board(claim_as(BOB, -1), 0, &(char){ 0 }, 1));
	while (!knob("h2d_bytes"))
		;
	set_knob("dma_hold", 1);
	return child;
}

TEST_F_TIMEOUT(users, a_killed_erase_starts_again, TIMEOUT_S)
{
	pid_t child = start_erase(self->fd);
	int status;

	kill(child, SIGKILL);
	set_knob("dma_hold", 0);
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_TRUE(WIFSIGNALED(status));
	EXPECT_LT(knob("h2d_bytes"), self->size);
	set_knob("h2d_bytes", 0);
	self->fd = claim_as(BOB, -1);
	EXPECT_FALSE(shows_secret(self->fd, self->last));
	EXPECT_EQ(self->size, knob("h2d_bytes"));
}

TEST_F_TIMEOUT(users, an_erase_that_stalls_shows_nothing_and_starts_again, TIMEOUT_S)
{
	struct aclhost_reset reset = { .size = sizeof(reset) };
	pid_t child = start_erase(self->fd);
	struct aclhost_claim reply;
	int status;

	set_knob("dma_stall", 1);
	set_knob("dma_hold", 0);
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
	ASSERT_EQ(0, setresuid(BOB, 0, 0));
	self->fd = open_board();
	ASSERT_EQ(0, claim(self->fd, 0, &reply));
	EXPECT_EQ(ACLHOST_FAULT_DMA_STALL, reply.fault);
	ASSERT_EQ(0, call(self->fd, ACLHOST_IOCTL_RESET, &reset));
	set_knob("h2d_bytes", 0);
	EXPECT_FALSE(shows_secret(self->fd, self->last));
	EXPECT_EQ(self->size, knob("h2d_bytes"));
}

TEST_F_TIMEOUT(users, an_unbind_ends_an_erase, TIMEOUT_S)
{
	struct aclhost_info info = info_of(self->fd);
	pid_t child = start_erase(self->fd);
	int status;

	set_knob("dma_hold", 0);
	EXPECT_EQ(0, bind_board(&info, "unbind") ?: bind_board(&info, "bind"));
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, status);
	self->fd = -1;
}

TEST_F_TIMEOUT(users, a_host_with_one_user_can_do_without, TIMEOUT_S)
{
	ASSERT_EQ(0, write_attribute(SINGLE_USER, "1"));
	self->fd = claim_as(BOB, self->fd);
	EXPECT_TRUE(shows_secret(self->fd, self->last));
	EXPECT_TRUE(kernel_works(self->fd));
}

TEST_HARNESS_MAIN
