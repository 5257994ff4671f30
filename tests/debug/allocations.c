// SPDX-License-Identifier: MIT
/* Fails each allocation of a call in turn. It needs the debug kernel's fault injection. */
#include <err.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "kselftest_harness.h"
#include "tests/driver/design.h"

#define DRIVER "/sys/bus/pci/drivers/aclhost/"
#define SECONDS 2700
#define SIZE (64 * KIB)

/* Opened beforehand, so that only the call under test allocates. */
static int countdown;
static bool injected;

static void __attribute__((constructor)) let_every_allocation_fail(void)
{
	static const char *const settings[] = {
		"failslab/ignore-gfp-wait",	   "failslab/verbose",
		"fail_page_alloc/ignore-gfp-wait", "fail_page_alloc/ignore-gfp-highmem",
		"fail_page_alloc/min-order",	   "fail_page_alloc/verbose",
	};
	char path[128];

	for (size_t i = 0; i < ARRAY_LENGTH(settings); i++) {
		snprintf(path, sizeof(path), "/sys/kernel/debug/%s", settings[i]);
		if (write_attribute(path, "0"))
			errx(1, "cannot write %s; use tests/vm/run --kernel debug", path);
	}
}

static void arm(unsigned int nth)
{
	char text[16];

	countdown = open("/proc/thread-self/fail-nth", O_RDWR | O_CLOEXEC);
	if (write(countdown, text, (size_t)snprintf(text, sizeof(text), "%u", nth)) < 0)
		err(1, "fail-nth");
}

static int disarm(int result)
{
	char left;

	if (pread(countdown, &left, 1, 0) != 1 || write(countdown, "0", 1) != 1)
		err(1, "fail-nth");
	close(countdown);
	injected = left == '0';
	return result;
}

/* The result of the call, with its nth allocation failed. */
#define FAILING(nth, call) (arm(nth), disarm(call))

/* Counts nth up from 1, until the call makes fewer allocations than that. */
#define FOR_EACH_ALLOCATION() \
	for (unsigned int nth = 1; nth == 1 || goes_on(_metadata, nth - 1); nth++)

static bool goes_on(struct __test_metadata *_metadata, unsigned int rounds)
{
	if (injected)
		return _metadata->passed;
	TH_LOG("failed %u allocations in turn", rounds - 1);
	EXPECT_GT(rounds, 1);
	return false;
}

static bool is_clean(int result)
{
	if (result >= 0 || (injected && result == -ENOMEM))
		return true;
	warnx("unexpected result: %s", strerror(-result));
	return false;
}

static bool board_works(int fd)
{
	return !info_of(fd).fault && round_trip(fd) && !statistic("pinned_bytes");
}

static bool next_claim_works(void)
{
	int fd = claim_board();
	bool works = fd >= 0 && board_works(fd);

	close(fd);
	return works;
}

TEST(opening_and_claiming)
{
	FOR_EACH_ALLOCATION() {
		struct aclhost_claim reply;
		int fd = -1;

		EXPECT_TRUE(is_clean(
			FAILING(nth, (fd = open_board()) < 0 ? fd : claim(fd, 0, &reply))));
		close(fd);
		ASSERT_TRUE(next_claim_works());
	}
}

CLAIMED_FIXTURE(claimed)

/* The file's pages have no page tables yet, so pinning or copying them has to allocate. */
static unsigned char *map_untouched(int file)
{
	unsigned char *data = mmap(map_small_pages(SIZE), SIZE, PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_FIXED, file, 0);

	if (data == MAP_FAILED)
		err(1, "mmap");
	return data;
}

/* A page that cannot be faulted in looks to the driver like a bad address. */
static bool transfer_is_clean(int result)
{
	return (injected && result == -EFAULT) || is_clean(result);
}

/* At board address 0 the user's pages are pinned; at 1 they are copied. */
TEST_F_TIMEOUT(claimed, writing, SECONDS)
{
	static unsigned char sent[SIZE], received[SIZE];
	int file = memfd_create("data", MFD_CLOEXEC);

	for (size_t offset = 0; offset < 2; offset++) {
		FOR_EACH_ALLOCATION() {
			unsigned char *data = map_untouched(file);
			int result;

			fill_random(sent, SIZE, nth);
			ASSERT_EQ(SIZE, pwrite(file, sent, SIZE, 0));
			result = FAILING(nth, to_board(self->fd, offset, data, SIZE));
			EXPECT_TRUE(transfer_is_clean(result));
			ASSERT_EQ(0, from_board(self->fd, offset, received, SIZE));
			EXPECT_TRUE(result || memcmp(sent, received, SIZE) == 0);
			ASSERT_TRUE(board_works(self->fd));
		}
	}
}

TEST_F_TIMEOUT(claimed, reading, SECONDS)
{
	static unsigned char sent[SIZE];

	for (size_t offset = 0; offset < 2; offset++) {
		FOR_EACH_ALLOCATION() {
			unsigned char *data = map_small_pages(SIZE);
			int result;

			fill_random(sent, SIZE, nth);
			ASSERT_EQ(0, to_board(self->fd, offset, sent, SIZE));
			result = FAILING(nth, from_board(self->fd, offset, data, SIZE));
			EXPECT_TRUE(transfer_is_clean(result));
			EXPECT_TRUE(result || memcmp(sent, data, SIZE) == 0);
			ASSERT_TRUE(board_works(self->fd));
		}
	}
}

TEST_F_TIMEOUT(claimed, programming, SECONDS)
{
	struct aclhost_program request = program_request(self->fd, "vector_add.aocx");

	ASSERT_EQ(0, call(self->fd, ACLHOST_IOCTL_PROGRAM, &request));
	FOR_EACH_ALLOCATION() {
		EXPECT_TRUE(
			is_clean(FAILING(nth, call(self->fd, ACLHOST_IOCTL_PROGRAM, &request))));
		ASSERT_TRUE(kernel_works(self->fd));
	}
}

static int begin_and_end_jtag(int fd)
{
	struct aclhost_jtag request = { .size = sizeof(request) };
	int guard = ioctl(fd, ACLHOST_IOCTL_BEGIN_JTAG, &request), result;

	if (guard < 0)
		return -errno;
	result = call(guard, ACLHOST_IOCTL_END_JTAG, NULL);
	close(guard);
	return result;
}

TEST_F_TIMEOUT(claimed, guarding_jtag, SECONDS)
{
	FOR_EACH_ALLOCATION() {
		EXPECT_TRUE(is_clean(FAILING(nth, begin_and_end_jtag(self->fd))));
		ASSERT_TRUE(board_works(self->fd));
	}
}

/* The driver core and the interrupt code have their own errors for a lack of memory. */
TEST_F_TIMEOUT(claimed, probing, SECONDS)
{
	bool bound = true;
	char address[32];

	snprintf(address, sizeof(address), "%04x:%02x:00.0", self->info.pci_domain,
		 self->info.pci_bus);
	ASSERT_EQ(0, call(self->fd, ACLHOST_IOCTL_RELEASE, NULL));
	FOR_EACH_ALLOCATION() {
		if (bound)
			ASSERT_EQ(0, write_attribute(DRIVER "unbind", address));
		bound = !FAILING(nth, write_attribute(DRIVER "bind", address));
		ASSERT_TRUE(bound ? next_claim_works() : injected && open_board() == -ENOENT);
	}
}

TEST_HARNESS_MAIN
