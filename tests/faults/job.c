// SPDX-License-Identifier: MIT
/*
 * A user's job for the scripts here to disturb: job ROLE, with the variables of tests/mmd.
 * A role that pauses prints a line, and goes on when it reads one or its input ends.
 */
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/faults/streams.h"

#define ITEMS 10000
#define ROUND_GAP_MS 200
#define STATUS_RUNNING 0x8000U
#define START_TRIES 6000
#define CANARY_SIZE (64 * MIB)
#define CANARY 0xa5
/* Either DMA mode moves this much with one interrupt. */
#define ONE_BATCH (16 * KIB)

static struct subject subject;
static struct client *const board = &subject.board;

static void announce(void)
{
	puts("ready");
	fflush(stdout);
}

/* False once the input has ended. */
static bool pause_here(void)
{
	announce();
	return getchar() != EOF;
}

/* The board keeps its image from job to job, unless it has lost power or its clock. */
static bool start(void)
{
	struct aocx aocx;

	if (!subject_open(&subject))
		return false;
	if (!find_image(board, true, "vector_add.aocx", &aocx) ||
	    (!client_is_loaded(board, &aocx) && !client_program(board, &aocx)))
		return failure("cannot load vector_add");
	return client_vector_add(board, ITEMS, (uint32_t)getpid());
}

static bool work(void)
{
	return start() && client_close(board);
}

/* Works from before the pause until after it. */
static bool bystander(void)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
	bool last = false, ok = start();

	announce();
	for (uint32_t round = 0; ok && !last; round++) {
		last = poll(&input, 1, ROUND_GAP_MS) > 0;
		ok = client_vector_add(board, ITEMS, round);
	}
	return ok && client_close(board);
}

/* The read comes first: a write to a register cannot tell that the link is dead. */
static bool all_calls_fail(void)
{
	unsigned char *data = pattern(STREAM_SIZE, 3);
	const struct mmd *mmd = board->mmd;

	return (read_memory(board, STREAM_SOURCE, data, STREAM_SIZE) < 0 &&
		write_memory(board, STREAM_SOURCE, data, STREAM_SIZE) < 0 &&
		write_memory(board, 1, data, 1) < 0 &&
		mmd->read(board->handle, NULL, 4, data, board->kernel, KERNEL_VERSION) < 0 &&
		mmd->write(board->handle, NULL, 4, data, board->kernel, KERNEL_SEGMENT) < 0) ||
	       failure("a call succeeded after the fault");
}

static bool claimed(void)
{
	if (!start() || !streams_prepare(board) || !pause_here() || !all_calls_fail())
		return false;
	streams_start();
	return streams_await_failure() && client_close(board) && streams_add_up(0);
}

static bool launch(void)
{
	static const uint64_t buffers[] = { KIB, 2 * KIB, 3 * KIB };

	return client_launch(board, buffers, 1);
}

static void *launch_in_thread(void *result)
{
	*(bool *)result = launch();
	return NULL;
}

static bool kernel_has_started(void)
{
	uint32_t status = 0;

	for (int i = 0; i < START_TRIES && !(status & STATUS_RUNNING); i++) {
		usleep(10000);
		if (board->mmd->read(board->handle, NULL, 4, &status, board->kernel, board->csr))
			break;
	}
	return status & STATUS_RUNNING || failure("the kernel does not run");
}

/* The script holds the kernel up during the first pause, and causes the fault in the second. */
static bool busy(void)
{
	static bool kernel_ended;
	pthread_t launcher;

	if (!start() || !streams_prepare(board) || !pause_here() ||
	    pthread_create(&launcher, NULL, launch_in_thread, &kernel_ended) ||
	    !kernel_has_started())
		return false;
	streams_start();
	if (!pause_here() || !streams_await_failure() || !streams_await_lost_kernel() ||
	    pthread_join(launcher, NULL))
		return false;
	if (kernel_ended)
		return failure("the kernel was reported to have ended");
	return all_calls_fail() && client_close(board) && streams_add_up(1);
}

/* One read for each line of input. */
static bool reads(void)
{
	unsigned char *sent = pattern(ONE_BATCH, 1), *back = pattern(ONE_BATCH, 2);
	bool ok = start() && !write_memory(board, MIB, sent, ONE_BATCH);

	while (ok && pause_here()) {
		memset(back, 0, ONE_BATCH);
		ok = !read_memory(board, MIB, back, ONE_BATCH) && !memcmp(sent, back, ONE_BATCH);
	}
	return ok && client_close(board);
}

/* One kernel for each line of input. */
static bool kernels(void)
{
	bool ok = start();

	while (ok && pause_here())
		ok = launch();
	return ok && client_close(board);
}

/* Takes the pages that were freed last, and sees whether anything writes to them. */
static bool canary(void)
{
	unsigned char *memory = shared_zeros(CANARY_SIZE);

	memset(memory, CANARY, CANARY_SIZE);
	pause_here();
	return (*memory == CANARY && !memcmp(memory, memory + 1, CANARY_SIZE - 1)) ||
	       failure("the board wrote to memory that was not its own");
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		bool (*play)(void);
	} roles[] = {
		{ "work", work },     { "bystander", bystander }, { "claimed", claimed },
		{ "busy", busy },     { "reads", reads },	  { "kernels", kernels },
		{ "canary", canary },
	};

	for (size_t i = 0; argc == 2 && i < sizeof(roles) / sizeof(*roles); i++)
		if (!strcmp(argv[1], roles[i].name))
			return roles[i].play() ? EXIT_SUCCESS : EXIT_FAILURE;
	fputs("usage: job work|bystander|claimed|busy|reads|kernels|canary\n", stderr);
	return 2;
}
