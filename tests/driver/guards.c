// SPDX-License-Identifier: MIT
/* What the driver keeps from its callers. The model's counters show what reached the board. */
#include <stdatomic.h>
#include <sys/mman.h>

#include "driver/uapi/boards.h"
#include "kselftest_harness.h"
#include "tests/lib/design.h"
#include "tests/lib/seeded.h"
#include "tests/model/control.h"

#define SECRET 0x5e
#define PUBLIC 0x11
/* Enough to pass through every bounce buffer. */
#define ALL_BOUNCE_BUFFERS (3 * MIB)
#define FIFO_TO_BOARD 0x7fffffff0000ULL
#define FIFO_FROM_BOARD 0x7fffffff2000ULL
#define TIMEOUT 120

static size_t count_bytes(const void *data, size_t length, unsigned char value)
{
	const unsigned char *bytes = data;
	size_t count = 0;

	for (size_t i = 0; i < length; i++)
		count += bytes[i] == value;
	return count;
}

static bool all_bytes(const void *data, size_t length, unsigned char value)
{
	return count_bytes(data, length, value) == length;
}

static uint64_t board_accesses(void)
{
	return knob("register_reads") + knob("register_writes") + knob("descriptors");
}

static int transfer(int fd, uint32_t flags, uint64_t data, uint64_t offset, uint64_t length)
{
	return call(fd, ACLHOST_IOCTL_TRANSFER,
		    &(struct aclhost_transfer){ sizeof(struct aclhost_transfer), flags, data,
						offset, length });
}

static int registers(int fd, struct aclhost_registers request)
{
	request.size = sizeof(request);
	return call(fd, ACLHOST_IOCTL_REGISTERS, &request);
}

CLAIMED_FIXTURE(guard)

TEST_F_TIMEOUT(guard, a_read_changes_no_byte_outside_its_buffer, TIMEOUT)
{
	const size_t size = 160 * KIB;
	unsigned char *area = map_small_pages(size);
	uint64_t random = board_seed();

	memset(area, PUBLIC, size);
	ASSERT_EQ(0, to_board(self->fd, 0, area, size));
	for (uint32_t i = 0; i < 64; i++) {
		size_t start = random_below(&random, 2 * PAGE);
		size_t length = i & 1 ? 32 * KIB + random_below(&random, 96 * KIB)
				      : random_size(&random, 32 * KIB);
		uint64_t offset = i & 2 ? start : random_below(&random, PAGE);

		memset(area, SECRET, size);
		ASSERT_EQ(0, transfer(self->fd, i & 4 ? ACLHOST_TRANSFER_CHECKED : 0,
				      (uintptr_t)area + start, offset, length));
		ASSERT_TRUE(all_bytes(area, start, SECRET));
		ASSERT_TRUE(all_bytes(area + start, length, PUBLIC));
		ASSERT_TRUE(all_bytes(area + start + length, size - start - length, SECRET));
	}
}

TEST_F(guard, a_read_spares_a_page_that_the_caller_may_not_write)
{
	unsigned char *area = map_small_pages(256 * KIB);

	ASSERT_EQ(0, to_board(self->fd, 0, area, 256 * KIB));
	memset(area, SECRET, 256 * KIB);
	ASSERT_EQ(0, mprotect(area + 128 * KIB, PAGE, PROT_READ));
	for (uint64_t offset = 0; offset < 2; offset++)
		EXPECT_EQ(-EFAULT, from_board(self->fd, offset, area, 256 * KIB));
	EXPECT_TRUE(all_bytes(area + 128 * KIB, PAGE, SECRET));
}

TEST_F(guard, kernel_addresses_are_refused)
{
	/* Text, the direct map, vmalloc space, vsyscall, no address at all, and a wrap. */
	static const uint64_t addresses[] = { 0xffffffff81000000, 0xffff888000100000,
					      0xffffc90000000000, 0xffffffffff600000,
					      0x8000000000000000, UINT64_MAX };
	struct aclhost_program image = program_request(self->fd, "vector_add.aocx");
	uint64_t before;

	NEEDS_MODEL();
	before = knob("register_writes") + knob("descriptors");
	for (size_t i = 0; i < ARRAY_LENGTH(addresses); i++) {
		struct aclhost_registers request = { .data = addresses[i], .length = 4 };

		for (request.flags = 0; request.flags < 2; request.flags++)
			EXPECT_EQ(-EFAULT, registers(self->fd, request));
		for (uint32_t flags = 0; flags < 3; flags++)
			for (uint64_t length = 1; length <= MIB; length *= 32)
				EXPECT_EQ(-EFAULT,
					  transfer(self->fd, flags, addresses[i], 0, length));
		image.data = addresses[i];
		EXPECT_EQ(-EFAULT, call(self->fd, ACLHOST_IOCTL_PROGRAM, &image));
		EXPECT_EQ(-EFAULT, call(self->fd, ACLHOST_IOCTL_GET_INFO, (void *)addresses[i]));
	}
	EXPECT_EQ(before, knob("register_writes") + knob("descriptors"));
}

TEST_F(guard, no_offset_reaches_the_drivers_registers)
{
	struct aclhost_registers request = { .data = (uintptr_t)map_small_pages(PAGE),
					     .length = 4 };
	uint64_t before;

	NEEDS_MODEL();
	before = board_accesses();
	for (uint32_t i = 0; i < 6; i++) {
		uint32_t end = i / 2 ? ACLHOST_PLL_SPACE_SIZE : ACLHOST_KERNEL_SPACE_SIZE;

		request.flags = i % 2;
		request.space = i / 2;
		/* The whole BAR above the space, and by wrapping, below it. */
		for (uint32_t step = 0; step < 128 * KIB; step += 64) {
			request.offset = end - 3 + step;
			ASSERT_NE(0, registers(self->fd, request));
			request.offset = UINT32_MAX - 3 - step;
			ASSERT_NE(0, registers(self->fd, request));
		}
	}
	EXPECT_EQ(before, board_accesses());
	EXPECT_EQ(MAP_FAILED, mmap(NULL, PAGE, PROT_READ, MAP_SHARED, self->fd, 0));
}

static int declare(int fd, uint64_t end)
{
	return call(fd, ACLHOST_IOCTL_DECLARE_MEMORY,
		    &(struct aclhost_memory){ .size = sizeof(struct aclhost_memory), .end = end });
}

TEST_F(guard, only_the_holder_declares_memory_and_not_over_the_engine)
{
	const uint64_t known = self->info.known_memory_size;
	const uint64_t limit =
		self->info.caps & ACLHOST_CAP_CHANNELS ? 1ULL << 32 : ACLHOST_MAX_MEMORY_SIZE;
	int other = open_board();
	char data[64];

	EXPECT_EQ(-EPERM, declare(other, limit));
	EXPECT_EQ(-ERANGE, declare(self->fd, limit + 1));
	EXPECT_EQ(-ERANGE, declare(self->fd, UINT64_MAX));
	EXPECT_EQ(self->info.memory_size, info_of(other).memory_size);
	EXPECT_EQ(0, declare(self->fd, limit));
	EXPECT_EQ(limit, info_of(other).memory_size);
	EXPECT_EQ(known, info_of(other).known_memory_size);
	EXPECT_EQ(-ERANGE, from_board(self->fd, limit - 63, data, sizeof(data)));
	EXPECT_EQ(0, declare(self->fd, PAGE));
	EXPECT_EQ(known, info_of(other).memory_size);
	EXPECT_EQ(0, from_board(self->fd, known - sizeof(data), data, sizeof(data)));
	EXPECT_EQ(-ERANGE, from_board(self->fd, known, data, sizeof(data)));
	close(other);
}

TEST_F(guard, no_offset_reaches_the_descriptor_fifos)
{
	const uint64_t end = self->info.memory_size;
	const uint64_t offsets[] = { end - 63,	      end,	  FIFO_TO_BOARD,
				     FIFO_FROM_BOARD, 1ULL << 63, UINT64_MAX - 63,
				     UINT64_MAX };
	uintptr_t data = (uintptr_t)map_small_pages(64 * KIB);
	uint64_t before;

	NEEDS_MODEL();
	before = board_accesses();
	for (uint32_t flags = 0; flags < 3; flags++) {
		for (size_t i = 0; i < ARRAY_LENGTH(offsets); i++) {
			EXPECT_EQ(-ERANGE, transfer(self->fd, flags, data, offsets[i], 64));
			EXPECT_EQ(-ERANGE, transfer(self->fd, flags, data, offsets[i], 64 * KIB));
		}
		EXPECT_EQ(-ERANGE, transfer(self->fd, flags, data, 64, UINT64_MAX - 63));
	}
	EXPECT_EQ(before, board_accesses());
}

#define IS_PADDED(text) all_bytes((text) + strlen(text), sizeof(text) - strlen(text), 0)

/*
 * The driver builds a reply on top of its copy of the request. So noise in the request shows
 * each byte that it fails to set, even where the kernel zeroes its stack.
 */
static int ask_with_noise(int fd, unsigned long command, void *reply, uint32_t size, size_t inputs)
{
	memset(reply, SECRET, size);
	memset(reply, 0, inputs);
	memcpy(reply, &size, sizeof(size));
	return call(fd, command, reply);
}

TEST_F(guard, a_reply_sets_each_of_its_bytes)
{
	struct aclhost_claim refusal;
	struct aclhost_info info;
	int other = open_board();

	EXPECT_EQ(0, ask_with_noise(other, ACLHOST_IOCTL_GET_INFO, &info, sizeof(info),
				    offsetof(struct aclhost_info, memory_size)));
	EXPECT_EQ(0, memcmp(&self->info, &info, sizeof(info)));
	EXPECT_TRUE(IS_PADDED(info.name) && IS_PADDED(info.type) && IS_PADDED(info.description) &&
		    IS_PADDED(info.quartus_version) && IS_PADDED(info.holder.command));
	EXPECT_TRUE(all_bytes(&info.guard, sizeof(info.guard), 0));
	EXPECT_EQ(0, info.reserved | info.reserved2 | info.holder.reserved);

	EXPECT_EQ(-EBUSY, ask_with_noise(other, ACLHOST_IOCTL_CLAIM, &refusal, sizeof(refusal),
					 offsetof(struct aclhost_claim, fault)));
	EXPECT_EQ(ACLHOST_FAULT_NONE, refusal.fault);
	EXPECT_EQ(0, memcmp(&info.holder, &refusal.holder, sizeof(info.holder)));
}

TEST_F_TIMEOUT(guard, a_skipped_page_never_shows_an_earlier_holders_data, TIMEOUT)
{
	const bool is_checked = self->info.family == ACLHOST_FAMILY_STRATIX10;
	const size_t length = ALL_BOUNCE_BUFFERS;
	unsigned char *misaligned = map_huge_pages(length + PAGE) + 1;

	NEEDS_MODEL();
	memset(misaligned, SECRET, length);
	ASSERT_EQ(0, to_board(self->fd, 0, misaligned, length));
	ASSERT_EQ(0, from_board(self->fd, 0, misaligned, length));
	close(self->fd);

	self->fd = claim_board();
	memset(misaligned, PUBLIC, length);
	ASSERT_EQ(0, to_board(self->fd, 0, misaligned, length));
	set_knob("skip_pages", UINT32_MAX);
	EXPECT_EQ(is_checked ? -EILSEQ : 0, from_board(self->fd, 0, misaligned, length));
	set_knob("skip_pages", 0);
	EXPECT_FALSE(memchr(misaligned, SECRET, length));
	EXPECT_TRUE(is_checked || memchr(misaligned, 0, length));
}

/* Returns whether all that needs the claim was refused. */
static bool pester(void)
{
	struct aclhost_temperature temperature = { .size = sizeof(temperature) };
	struct aclhost_program image = { .size = sizeof(image) };
	struct aclhost_jtag jtag = { .size = sizeof(jtag) };
	struct aclhost_claim reply;
	int fd = open_board();
	uint32_t word = 0;
	int claimed = claim(fd, 1, &reply);
	bool refused = (claimed == -EBUSY || claimed == -EINTR) &&
		       call(fd, ACLHOST_IOCTL_RELEASE, NULL) == -EPERM &&
		       call(fd, ACLHOST_IOCTL_PROGRAM, &image) == -EPERM &&
		       call(fd, ACLHOST_IOCTL_BEGIN_JTAG, &jtag) == -EPERM &&
		       to_board(fd, 0, &word, 4) == -EPERM &&
		       from_board(fd, 0, &word, 4) == -EPERM &&
		       write_kernel(fd, 0, &word, 4) == -EPERM && wait_kernel(fd, 1) == -EPERM;

	call(fd, ACLHOST_IOCTL_GET_TEMPERATURE, &temperature);
	close(fd);
	return refused;
}

TEST_F_TIMEOUT(guard, others_can_neither_stall_nor_release_the_holder, TIMEOUT)
{
	atomic_uint *rounds = map_shared(sizeof(*rounds));
	struct aclhost_claim reply;
	pid_t waiter, pest;

	waiter = fork_member();
	if (!waiter)
		_exit(claim(open_board(), ACLHOST_MAX_TIMEOUT_MS, &reply));
	pest = fork_member();
	if (!pest) {
		while (pester())
			++*rounds;
		_exit(1);
	}

	/* Programming needs the board to itself. Every other round, the pest is frozen. */
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	for (int i = 0; i < 20 || *rounds < 20; i++) {
		kill(pest, i % 2 ? SIGSTOP : SIGCONT);
		ASSERT_TRUE(round_trip(self->fd));
		ASSERT_TRUE(kernel_works(self->fd));
	}
	kill(pest, SIGCONT);
	EXPECT_TRUE(kill_and_wait(pest));
	EXPECT_TRUE(kill_and_wait(waiter));
	EXPECT_EQ(getpid(), info_of(self->fd).holder.pid);
	EXPECT_TRUE(round_trip(self->fd));
}

TEST_HARNESS_MAIN
