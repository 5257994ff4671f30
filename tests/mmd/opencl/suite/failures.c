// SPDX-License-Identifier: MIT
/*
 * Programming that fails, and a board that dies. The runtime would go on, so the library ends the
 * job. The last test leaves board 1 without a link.
 */
#include "tests/mmd/opencl/suite/fixture.h"

#include <err.h>
#include <sys/mman.h>

/* Runs a job in a process of its own, which must end with status 1 and the library's CAUSE. */
static void require_end(void (*job)(void), const char *cause)
{
	int messages = memfd_create("messages", 0), status;
	char text[4096] = "";
	const char *ours;
	pid_t child = fork();

	if (!child) {
		GIVES(STDERR_FILENO, dup2(messages, STDERR_FILENO));
		job();
		_exit(EXIT_SUCCESS);
	}
	GIVES(child, waitpid(child, &status, 0));
	GIVES(true, pread(messages, text, sizeof(text) - 1, 0) >= 0);
	ours = strstr(text, "aclhost: ");
	/* A failed check of the suite's has that status too, and names its source file. */
	if (status != W_EXITCODE(1, 0) || !ours || !strstr(ours, cause) || strstr(text, "suite/"))
		errx(EXIT_FAILURE, "the job has wait status %#x, and said: %s", status, text);
}

static void load_corrupt_image(void)
{
	rig_claim(0, 1);
	rig_program(0, "vector_add-corrupt");
}

static void load_image_of_another_base(void)
{
	rig_claim(0, 1);
	rig_program(0, "vector_add-newbase");
}

static void require_working_board(void)
{
	rig_open(0, 1);
	add_once(0);
	rig_close();
}

TEST(corrupt_image_ends_the_job_and_frees_the_board)
{
	require_end(load_corrupt_image, "partial reconfiguration");
	rig_repair();
	require_working_board();
}

TEST(image_that_needs_jtag_ends_the_job_and_frees_the_board)
{
	require_end(load_image_of_another_base, "JTAG");
	require_working_board();
}

static void copy_to_a_dead_board(void)
{
	struct lane *lanes[BOARDS];
	struct buffer *buffers[BOARDS];

	rig_open(0, BOARDS);
	for (unsigned int i = 0; i < BOARDS; i++) {
		lanes[i] = lane_new(i, i);
		buffers[i] = buffer_new(lanes[i], 0, BUFFER_SIZE);
		lane_finish(lanes[i]);
	}
	set_knob(1, "all_ones", 1);
	lane_copy(lanes[0], buffers[0], 0, buffers[1], 0, BUFFER_SIZE);
	lane_finish(lanes[0]);
}

TEST(failed_copy_between_boards_ends_the_job_and_frees_the_other_board)
{
	require_end(copy_to_a_dead_board, "link");
	OK(setenv("ACLHOST_VISIBLE_BOARDS", "0", 1));
	require_working_board();
}

TEST_HARNESS_MAIN
