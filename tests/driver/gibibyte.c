// SPDX-License-Identifier: MIT
/* A large transfer needs neither privilege nor lockable memory. tests/driver/confined runs
 * this. */
#include <linux/capability.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "kselftest_harness.h"
#include "tests/lib/driver.h"

#define GIB (1024 * MIB)

static bool has_no_capability(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = { 0 };

	return !syscall(SYS_capget, &header, sets) && !sets[0].permitted && !sets[1].permitted;
}

CLAIMED_FIXTURE(ordinary_user)

TEST_F_TIMEOUT(ordinary_user, moves_1_gib_with_64_kib_of_lockable_memory, 500)
{
	unsigned char *data = map_huge_pages(GIB), *expected = map_small_pages(MIB);
	struct rlimit lockable;

	ASSERT_NE(0, geteuid());
	ASSERT_TRUE(has_no_capability());
	ASSERT_EQ(0, getrlimit(RLIMIT_MEMLOCK, &lockable));
	ASSERT_EQ(64 * KIB, lockable.rlim_max);

	for (size_t at = 0; at < GIB; at += MIB)
		fill_random(data + at, MIB, test_seed() + at);
	ASSERT_EQ(0, to_board(self->fd, 0, data, GIB));
	memset(data, 0, GIB);
	ASSERT_EQ(0, from_board(self->fd, 0, data, GIB));
	for (size_t at = 0; at < GIB; at += MIB) {
		fill_random(expected, MIB, test_seed() + at);
		ASSERT_EQ(0, memcmp(expected, data + at, MIB));
	}
	EXPECT_EQ(0, statistic("pinned_bytes"));
}

TEST_HARNESS_MAIN
