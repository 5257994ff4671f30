// SPDX-License-Identifier: MIT
/*
 * Calls in random order, from several threads and from callbacks. ORDERS_SEED picks the calls, and
 * ORDERS_STEPS says how many each thread makes. Every write sends what the board already holds, so
 * every read has one right result.
 */
#include "kselftest_harness.h"

#include <pthread.h>

#include "mmd/core/span.h"
#include "tests/lib/mmd.h"

#define THREADS 4
#define AREA (2 * QUEUED)
#define BASE MIB
#define MAX_PENDING 32
#define STATUS_START 1U

struct op {
	unsigned char *buffer; /* NULL unless it is a read */
	size_t offset, length;
	int handle;
};

static struct subject s;
static const unsigned char *truth;
static struct span image;
static int memory;
static unsigned int seed;
static unsigned long steps;
static atomic_int current, closed, pending, wrong, next_stream;
static atomic_int statuses, interrupts, programmings, closes;
static _Thread_local bool in_callback;

static size_t pick(size_t count)
{
	static _Thread_local unsigned int state;

	state = state ?: seed * 1000 + (unsigned int)++next_stream;
	return (size_t)rand_r(&state) % count;
}

/* Any call may meet a close, and a callback's calls may be refused. */
static void judge(const char *what, int result, int handle)
{
	bool excused = in_callback ? result == -EDEADLK || result == -ESHUTDOWN
				   : result == -EBADF && closed >= handle;

	if (result < 0 && !excused)
		wrong += !failure("WRONG: %s(%d) gave %d", what, handle, result);
}

static void finish(struct op *op, int result)
{
	if (!result && op->buffer && memcmp(op->buffer, truth + op->offset, op->length) != 0)
		wrong += !failure("WRONG: %zu bytes at %zu differ", op->length, op->offset);
	free(op->buffer);
	free(op);
	pending--;
}

static void transfer(int handle)
{
	struct op *op = calloc(1, sizeof(*op));
	aocl_mmd_op_t tag = ++pending < MAX_PENDING && pick(3) ? op : NULL;
	size_t length = pick(pick(2) ? 256 : AREA / 2), offset = pick(AREA / 2), kind = pick(5);
	int result;

	*op = (struct op){ kind < 2 ? malloc(length + 1) : NULL, offset, length, handle };
	if (kind < 2)
		result = s.mmd.read(handle, tag, length, op->buffer, memory, BASE + offset);
	else if (kind < 4)
		result = s.mmd.write(handle, tag, length, truth + offset, memory, BASE + offset);
	else
		result = s.mmd.copy(handle, tag, length, memory, BASE + offset, BASE + offset);
	judge("a transfer", result, handle);
	if (!tag || result)
		finish(op, result);
}

static void step(int handle);

static void step_in_callback(int handle)
{
	if (in_callback)
		wrong += !failure("WRONG: callbacks nest");
	in_callback = true;
	step(handle);
	in_callback = false;
}

static void on_status(int handle, void *unused __attribute__((unused)), aocl_mmd_op_t tag,
		      int status)
{
	struct op *op = tag;

	if (status || handle != op->handle)
		wrong += !failure("WRONG: status %d on handle %d", status, handle);
	statuses++;
	finish(op, status);
	if (pick(2))
		step_in_callback(handle);
}

/* It never clears the interrupt, and so comes again and again. */
static void on_interrupt(int handle, void *unused __attribute__((unused)))
{
	interrupts++;
	step_in_callback(handle);
	usleep(5000);
}

static bool open_and_interrupt(void)
{
	const uint64_t buffers[] = { KIB, KIB, 2 * KIB };
	const uint32_t start = STATUS_START;
	struct client *board = &s.board;

	free(board->rom);
	if (!client_open(board, &s.mmd, s.name) || !client_launch(board, buffers, 1) ||
	    s.mmd.set_interrupt_handler(board->handle, NULL, NULL) ||
	    s.mmd.set_status_handler(board->handle, on_status, NULL) ||
	    s.mmd.write(board->handle, NULL, sizeof(start), &start, board->kernel, board->csr) ||
	    s.mmd.set_interrupt_handler(board->handle, on_interrupt, NULL))
		return false;
	current = board->handle;
	return true;
}

/* Of several threads that close at once one succeeds, and that one opens the board again. */
static void close_and_open(int handle)
{
	int result;

	for (int known = closed; !in_callback && known < handle;)
		atomic_compare_exchange_weak(&closed, &known, handle);
	result = s.mmd.close(handle);
	judge("close", result, handle);
	closes += !result;
	if (!result && !open_and_interrupt())
		wrong += !failure("WRONG: the board does not open again");
}

static void program(int handle)
{
	int result = mmd_program(&s.mmd, handle, (void *)image.data, image.size);

	judge("program", result, handle);
	programmings += result == handle;
}

static void fork_and_call(int handle)
{
	pid_t child = fork();

	if (!child)
		_exit(s.mmd.yield(handle) != -EBADF);
	wrong += child < 0 || !child_passed(child);
}

static void step(int handle)
{
	size_t choice = pick(100);
	char name[MMD_TEXT_SIZE];

	if (choice < 2)
		close_and_open(handle);
	else if (choice < 3)
		program(handle);
	else if (choice < 4)
		fork_and_call(handle);
	else if (choice < 10)
		judge("set_interrupt_handler",
		      s.mmd.set_interrupt_handler(handle, pick(3) ? on_interrupt : NULL, NULL),
		      handle);
	else if (choice < 15)
		judge("set_status_handler",
		      s.mmd.set_status_handler(handle, on_status, pick(2) ? &s : NULL), handle);
	else if (choice < 25)
		judge("get_info",
		      s.mmd.get_info(handle, AOCL_MMD_BOARD_NAME, sizeof(name), name, NULL),
		      handle);
	else if (choice < 30)
		judge("yield", s.mmd.yield(handle), handle);
	else
		transfer(handle);
}

static void *run_steps(void *unused)
{
	for (unsigned long i = 0; i < steps && !wrong; i++) {
		/* A few calls meet the close. The rest are not spent on a board that is shut. */
		while (closed == current && pick(20) && !wrong)
			usleep(5000);
		step(current);
	}
	return unused;
}

TEST(random_calls_work_or_fail_with_a_cause)
{
	pthread_t threads[THREADS];
	struct aocx aocx;

	seed = (unsigned int)strtoul(getenv("ORDERS_SEED") ?: "1", NULL, 10);
	steps = strtoul(getenv("ORDERS_STEPS") ?: "200", NULL, 10);
	truth = pattern(AREA, seed);
	ASSERT_TRUE(subject_open(&s));
	ASSERT_TRUE(find_image(&s.board, true, "vector_add.aocx", &aocx));
	image.data = elf_rawfile(aocx.elf, &image.size);
	memory = s.board.memory;
	ASSERT_TRUE(client_program(&s.board, &aocx));
	ASSERT_EQ(0, write_memory(&s.board, BASE, truth, AREA));
	ASSERT_TRUE(client_close(&s.board));
	ASSERT_TRUE(open_and_interrupt());

	for (int i = 0; i < THREADS; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, run_steps, NULL));
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	EXPECT_TRUE(client_close(&s.board));
	TH_LOG("seed %u: %d status callbacks, %d interrupts, %d programmings, %d closes", seed,
	       statuses, interrupts, programmings, closes);
	EXPECT_EQ(0, (int)wrong);
	EXPECT_EQ(0, (int)pending);
	EXPECT_TRUE(statuses && interrupts && programmings && closes);
}

TEST_HARNESS_MAIN
