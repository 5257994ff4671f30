// SPDX-License-Identifier: MIT
/* How this library uses the driver, seen through its ioctls. For an Arria 10 and one more board. */
#include "kselftest_harness.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "driver/uapi/aclhost.h"
#include "mmd/aocl_mmd.h"
#include "tests/lib/mmd.h"

#define BOARD "acla10_ref0"

static enum {
	AS_IT_IS,
	OLDER,
	INCOMPATIBLE,
} module;
static atomic_int waits, waits_in_progress;

static long get_info(int fd, struct aclhost_info *info)
{
	long result;

	if (module == INCOMPATIBLE) {
		errno = EINVAL;
		return -1;
	}
	result = syscall(SYS_ioctl, fd, ACLHOST_IOCTL_GET_INFO, info);
	info->interface_version -= module == OLDER;
	return result;
}

/* The library is linked into this program, and so calls this. */
int ioctl(int fd, unsigned long request, ...)
{
	bool is_wait = request == ACLHOST_IOCTL_WAIT_KERNEL;
	void *argument;
	va_list args;
	long result;

	va_start(args, request);
	argument = va_arg(args, void *);
	va_end(args);
	if (request == ACLHOST_IOCTL_GET_INFO)
		return (int)get_info(fd, argument);

	waits_in_progress += is_wait;
	waits += is_wait;
	result = syscall(SYS_ioctl, fd, request, argument);
	waits_in_progress -= is_wait;
	return (int)result;
}

static void ignore_interrupt(int handle, void *data)
{
	(void)handle;
	(void)data;
}

static bool closes_with_a_listener(void)
{
	int handle = aocl_mmd_open(BOARD);

	if (handle < 0 || aocl_mmd_set_interrupt_handler(handle, ignore_interrupt, NULL))
		return false;
	while (!waits)
		usleep(1000);
	return !aocl_mmd_close(handle);
}

TEST(a_close_ends_the_listeners_wait_in_silence)
{
	capture_output();
	EXPECT_TRUE(closes_with_a_listener());
	EXPECT_EQ(0, (int)waits_in_progress);
	EXPECT_TRUE(output_was(0));
}

static bool is_named_and_not_used(void)
{
	int count = -1, result;

	capture_output();
	result = aocl_mmd_get_offline_info(AOCL_MMD_NUM_BOARDS, sizeof(count), &count, NULL);
	return output_was(2) && !result && !count &&
	       strstr(captured_errors(), BOARD ": the loaded module does not understand");
}

TEST(a_module_that_does_not_match_is_refused)
{
	module = INCOMPATIBLE;
	EXPECT_TRUE(is_named_and_not_used());
}

TEST(an_older_module_is_refused)
{
	module = OLDER;
	EXPECT_TRUE(is_named_and_not_used());
}

TEST_HARNESS_MAIN
