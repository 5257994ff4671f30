// SPDX-License-Identifier: MIT
/* Where the library's threads run. Needs an a10, an s10, --numa and two CPUs. */
#include "kselftest_harness.h"

#include <glob.h>
#include <sched.h>

#include "mmd/aocl_mmd.h"

#define MEMORY 1
#define LIBRARY_THREADS 3

FIXTURE(placement)
{
	int handle;
};

/* CPUs are given as masks. */
FIXTURE_VARIANT(placement)
{
	const char *board;
	int caller, threads;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(placement, on_the_node) { "acls10_ref0", .caller = 3, .threads = 2 };
FIXTURE_VARIANT_ADD(placement, node_not_allowed) { "acls10_ref0", .caller = 1, .threads = 1 };
FIXTURE_VARIANT_ADD(placement, board_without_node) { "acla10_ref0", .caller = 3, .threads = 3 };
/* clang-format on */

FIXTURE_SETUP(placement)
{
	cpu_set_t cpus = { { (unsigned long)variant->caller } };

	ASSERT_EQ(0, sched_setaffinity(0, sizeof(cpus), &cpus));
	self->handle = aocl_mmd_open(variant->board);
	ASSERT_LT(0, self->handle);
}

FIXTURE_TEARDOWN(placement)
{
	EXPECT_EQ(0, aocl_mmd_close(self->handle));
}

static int cpus_of(pid_t thread)
{
	cpu_set_t cpus;

	if (sched_getaffinity(thread, sizeof(cpus), &cpus))
		return -1;
	return CPU_ISSET(0, &cpus) | CPU_ISSET(1, &cpus) << 1;
}

static void on_interrupt(int handle, void *data)
{
	(void)handle, (void)data;
}

TEST_F(placement, only_the_librarys_threads_move)
{
	static char out[1 << 20], in[1 << 20];
	glob_t tasks;

	ASSERT_EQ(0, aocl_mmd_set_interrupt_handler(self->handle, on_interrupt, NULL));
	ASSERT_EQ(0, aocl_mmd_write(self->handle, out, sizeof(out), out, MEMORY, 0));
	ASSERT_EQ(0, aocl_mmd_read(self->handle, in, sizeof(in), in, MEMORY, sizeof(out)));

	ASSERT_EQ(0, glob("/proc/self/task/*", 0, NULL, &tasks));
	EXPECT_EQ(1 + LIBRARY_THREADS, (int)tasks.gl_pathc);
	for (size_t i = 0; i < tasks.gl_pathc; i++) {
		pid_t thread = (pid_t)strtol(basename(tasks.gl_pathv[i]), NULL, 10);

		EXPECT_EQ(thread == getpid() ? variant->caller : variant->threads, cpus_of(thread));
	}
	globfree(&tasks);
}

TEST_HARNESS_MAIN
