// SPDX-License-Identifier: MIT
/* Who may use a board, and when. */
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "kselftest_harness.h"
#include "tests/lib/driver.h"
#include "tests/model/control.h"

#define KERNEL_SEGMENT 0x20

CLAIMED_FIXTURE(held)

TEST_F(held, others_are_refused_and_told_the_holder)
{
	struct aclhost_claim reply;
	int other = open_board();
	char command[16], byte;

	ASSERT_EQ(-EBUSY, claim(other, 20, &reply));
	prctl(PR_GET_NAME, command);
	EXPECT_EQ(1, reply.holder.held);
	EXPECT_EQ(getpid(), reply.holder.pid);
	EXPECT_EQ(getuid(), reply.holder.uid);
	EXPECT_STREQ(command, reply.holder.command);

	EXPECT_EQ(-EPERM, from_board(other, 0, &byte, 1));
	EXPECT_EQ(-EPERM, read_kernel(other, 0, &byte, 1));
	EXPECT_EQ(-EPERM, wait_kernel(other, 0));
	EXPECT_EQ(-EPERM, call(other, ACLHOST_IOCTL_RELEASE, NULL));
	close(other);
	EXPECT_EQ(-EALREADY, claim(self->fd, 0, &reply));
	EXPECT_TRUE(round_trip(self->fd));
}

TEST_F(held, looking_touches_no_register)
{
	struct aclhost_claim reply;
	uint64_t before;
	int other;

	NEEDS_MODEL();
	before = knob("register_reads") + knob("register_writes");
	other = open_board();
	EXPECT_EQ(1, info_of(other).holder.held);
	EXPECT_EQ(-EBUSY, claim(other, 0, &reply));
	close(other);
	EXPECT_EQ(before, knob("register_reads") + knob("register_writes"));
}

static void *release_soon(void *fd)
{
	usleep(100000);
	call(*(int *)fd, ACLHOST_IOCTL_RELEASE, NULL);
	return NULL;
}

TEST_F(held, claim_waits_for_a_release)
{
	struct aclhost_claim reply;
	int other = open_board();
	pthread_t thread;
	char byte;

	ASSERT_EQ(0, pthread_create(&thread, NULL, release_soon, &self->fd));
	EXPECT_EQ(0, claim(other, 20000, &reply));
	pthread_join(thread, NULL);
	EXPECT_TRUE(round_trip(other));
	EXPECT_EQ(-EPERM, from_board(self->fd, 0, &byte, 1));
}

TEST_F(held, release_ends_a_wait_for_the_kernel)
{
	pthread_t thread;

	ASSERT_EQ(0, pthread_create(&thread, NULL, release_soon, &self->fd));
	EXPECT_EQ(-EPERM, wait_kernel(self->fd, 20000));
	pthread_join(thread, NULL);
	EXPECT_EQ(0, info_of(self->fd).holder.held);
}

TEST_F(held, only_the_last_close_releases)
{
	int copy = dup(self->fd), other = open_board();

	close(self->fd);
	EXPECT_TRUE(round_trip(copy));
	close(copy);
	EXPECT_EQ(0, info_of(other).holder.held);
	self->fd = other;
}

static int close_a_channel(int fd)
{
	struct aclhost_channel request = { .size = sizeof(request) };

	return call(fd, ACLHOST_IOCTL_CLOSE_CHANNEL, &request);
}

/* If registers waited, the held transfer would end first, as a stall. */
TEST_F_TIMEOUT(held, registers_pass_a_transfer_and_those_who_wait_for_it, 60)
{
	char patience[16], mode[16];
	pid_t children[3];
	uint32_t word;
	int status;

	NEEDS_MODEL();
	snprintf(patience, sizeof(patience), "%s", attribute(STALL_SECONDS));
	snprintf(mode, sizeof(mode), "%s", attribute("dma_mode"));
	ASSERT_EQ(0, write_attribute(STALL_SECONDS, "20"));
	set_knob("dma_hold", 1);
	children[0] = fork();
	if (!children[0])
		_exit(from_board(self->fd, 0, map_small_pages(MIB), MIB));
	while (!statistic("pinned_bytes"))
		usleep(1000);
	for (int i = 1; i < 3; i++) {
		children[i] = fork();
		if (!children[i])
			_exit(i == 1 ? close_a_channel(self->fd)
				     : write_attribute("dma_mode", mode));
		await_lock(children[i]);
	}

	EXPECT_EQ(0, read_kernel(self->fd, 0, &word, sizeof(word)));
	EXPECT_EQ(0, write_kernel(self->fd, KERNEL_SEGMENT, &(uint32_t){ 0 }, 4));
	EXPECT_EQ(-ETIMEDOUT, wait_kernel(self->fd, 0));
	set_knob("dma_hold", 0);
	for (int i = 0; i < 3; i++) {
		EXPECT_EQ(children[i], waitpid(children[i], &status, 0));
		EXPECT_EQ(0, status);
	}
	EXPECT_EQ(0, write_attribute(STALL_SECONDS, patience));
}

TEST(the_temperature_can_be_read_while_others_come_and_go)
{
	struct aclhost_temperature reading = { .size = sizeof(reading) };
	int fd = open_board_to_read(), failures = 0, status;
	int expected = info_of(fd).caps & ACLHOST_CAP_TEMPERATURE ? 0 : -EOPNOTSUPP;
	pid_t child = fork();

	if (!child) {
		for (int i = 0; i < 50; i++)
			close(claim_board());
		_exit(0);
	}
	while (!waitpid(child, &status, WNOHANG))
		failures += call(fd, ACLHOST_IOCTL_GET_TEMPERATURE, &reading) != expected;
	EXPECT_EQ(0, failures);
}

static int reserve(int fd)
{
	return call(fd, ACLHOST_IOCTL_RESERVE,
		    &(struct aclhost_claim){ .size = sizeof(struct aclhost_claim) });
}

TEST(a_reservation_outlasts_claims_and_ends_with_its_file)
{
	int fd = open_board(), other = open_board();
	const uint64_t before = (uint64_t)time(NULL);
	struct aclhost_claim reply;
	char byte;

	EXPECT_EQ(-EBADF, reserve(open_board_to_read()));
	ASSERT_EQ(0, reserve(fd));
	EXPECT_EQ(-EPERM, from_board(fd, 0, &byte, 1));
	for (int i = 0; i < 2; i++) {
		EXPECT_EQ(-EBUSY, reserve(other));
		EXPECT_EQ(-EBUSY, claim(other, 0, &reply));
		EXPECT_EQ(getpid(), reply.holder.pid);
		ASSERT_EQ(0, claim(fd, 0, &reply));
		EXPECT_EQ(-EALREADY, claim(fd, 0, &reply));
		EXPECT_EQ(0, reserve(fd));
		EXPECT_TRUE(round_trip(fd));
		ASSERT_EQ(0, call(fd, ACLHOST_IOCTL_RELEASE, NULL));
	}
	EXPECT_LE(before, info_of(other).held_since);
	EXPECT_GE((uint64_t)time(NULL), info_of(other).held_since);
	close(fd);
	EXPECT_EQ(0, info_of(other).held_since);
	EXPECT_EQ(0, claim(other, 0, &reply));
	EXPECT_EQ(0, call(other, ACLHOST_IOCTL_RELEASE, NULL));
	EXPECT_EQ(0, info_of(other).holder.held);
}

TEST_F(held, only_the_holder_describes_the_design_and_only_in_plain_text)
{
	struct aclhost_design told = { sizeof(told), 0, "variant", "hash", "a,b", "" }, bad = told;
	struct aclhost_design before = { .size = sizeof(before) }, seen = before;
	int other = open_board_to_read();

	ASSERT_EQ(0, call(other, ACLHOST_IOCTL_GET_DESIGN, &before));
	EXPECT_EQ(-EPERM, call(other, ACLHOST_IOCTL_SET_DESIGN, &told));
	EXPECT_EQ(0, call(self->fd, ACLHOST_IOCTL_SET_DESIGN, &told));
	bad.kernels[1] = '\n';
	EXPECT_EQ(-EINVAL, call(self->fd, ACLHOST_IOCTL_SET_DESIGN, &bad));
	memset(bad.kernels, 'k', sizeof(bad.kernels));
	EXPECT_EQ(-EINVAL, call(self->fd, ACLHOST_IOCTL_SET_DESIGN, &bad));
	EXPECT_EQ(0, call(other, ACLHOST_IOCTL_GET_DESIGN, &seen));
	EXPECT_EQ(0, memcmp(&told, &seen, sizeof(seen)));
	EXPECT_EQ(0, call(self->fd, ACLHOST_IOCTL_SET_DESIGN, &before));
}

TEST(read_permission_is_not_enough)
{
	struct aclhost_claim reply;
	int fd = open_board_to_read();

	EXPECT_EQ(0, info_of(fd).holder.held);
	EXPECT_EQ(-EBADF, claim(fd, 0, &reply));
}

TEST(a_claim_that_cannot_be_answered_is_not_taken)
{
	struct aclhost_claim *request = (struct aclhost_claim *)map_small_pages(PAGE);
	int fd = open_board();

	request->size = sizeof(*request);
	ASSERT_EQ(0, mprotect(request, PAGE, PROT_READ));
	EXPECT_EQ(-EFAULT, call(fd, ACLHOST_IOCTL_CLAIM, request));
	EXPECT_EQ(0, info_of(fd).holder.held);
}

TEST_HARNESS_MAIN
