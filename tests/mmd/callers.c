// SPDX-License-Identifier: MIT
/* The rules of docs/library.md on who may call what, and when. Needs the model. */
#include "kselftest_harness.h"

#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <sys/resource.h>

#include "tests/lib/mmd.h"
#include "tests/model/control.h"

#define OPS 8
#define RETRIES 100

static struct subject s;
static struct client *const board = &s.board;
static unsigned char *data;
static sem_t entered, may_return, ended;
static atomic_int calls, failures, depth, deepest;

static int queue_write(size_t offset)
{
	return s.mmd.write(board->handle, board, QUEUED, data, board->memory, offset);
}

static bool open_with(aocl_mmd_status_handler_fn handler)
{
	data = pattern(QUEUED, 1);
	return !sem_init(&entered, 0, 0) && !sem_init(&may_return, 0, 0) &&
	       !sem_init(&ended, 0, 0) && subject_open(&s) &&
	       (!handler || !s.mmd.set_status_handler(board->handle, handler, NULL));
}

static bool reopens(void)
{
	return client_open(board, &s.mmd, s.name) && board_works(board) && client_close(board);
}

/* The harness's timeout bounds this. */
static void await_knob(const char *name)
{
	uint64_t value = 0;

	while (!model_get(s.index, name, &value) && !value)
		usleep(1000);
}

#define HANDLER(name)                                                                        \
	static void name(                                                                    \
		int handle __attribute__((unused)), void *user_data __attribute__((unused)), \
		aocl_mmd_op_t op __attribute__((unused)), int status __attribute__((unused)))

HANDLER(chain_for_ever)
{
	calls++;
	sem_post(&entered);
	failures += status || queue_write(0);
}

TEST(programming_gets_its_turn_in_an_endless_chain)
{
	struct aocx aocx;
	int before;

	ASSERT_TRUE(open_with(chain_for_ever));
	ASSERT_TRUE(find_image(board, true, "vector_add.aocx", &aocx));
	ASSERT_EQ(0, queue_write(0));
	ASSERT_TRUE(client_await(&entered, "status callback"));
	EXPECT_EQ(board->handle,
		  mmd_program(&s.mmd, board->handle, aocx.fpga_bin, aocx.fpga_bin_size));
	for (before = calls; calls < before + 2 && !failures;)
		ASSERT_TRUE(client_await(&entered, "status callback"));
	EXPECT_EQ(0, (int)failures);

	capture_output();
	EXPECT_TRUE(client_close(board));
	EXPECT_TRUE(output_was(1));
	EXPECT_TRUE(strstr(captured_errors(), "takes no more queued transfers"));
	EXPECT_EQ(1, (int)failures);
	ASSERT_TRUE(client_open(board, &s.mmd, s.name));
	EXPECT_TRUE(client_program(board, &aocx));
}

HANDLER(retry)
{
	if (++depth > deepest)
		deepest = depth;
	if (status && ++calls < RETRIES)
		failures += !!queue_write(SIZE_MAX / 2);
	else
		sem_post(&ended);
	depth--;
}

TEST(retries_of_a_refused_op_do_not_pile_up)
{
	ASSERT_TRUE(open_with(retry));
	capture_output();
	queue_write(SIZE_MAX / 2);
	client_await(&ended, "last retry");
	EXPECT_TRUE(output_was(RETRIES));
	EXPECT_TRUE(client_close(board));
	EXPECT_EQ(0, (int)failures);
	/* The first runs on the caller's thread, beside the worker's. */
	EXPECT_GE(2, (int)deepest);
}

/* Waits until a close has begun, which is when the handle fails other threads. */
static void *await_close(void *unused)
{
	while (!s.mmd.yield(board->handle))
		usleep(1000);
	sem_post(&may_return);
	return unused;
}

HANDLER(read_back)
{
	if (++calls == 1)
		client_await(&may_return, "close");
	failures += status || !board_works(board) || (calls <= OPS && queue_write(MIB));
}

TEST(callbacks_use_the_board_during_a_close)
{
	pthread_t watcher;

	ASSERT_TRUE(open_with(read_back));
	for (int i = 0; i < OPS; i++)
		ASSERT_EQ(0, queue_write(MIB));
	ASSERT_EQ(0, pthread_create(&watcher, NULL, await_close, NULL));
	EXPECT_TRUE(client_close(board));
	pthread_join(watcher, NULL);
	EXPECT_EQ(0, (int)failures);
	EXPECT_EQ(2 * OPS, (int)calls);
}

HANDLER(block)
{
	sem_post(&entered);
	client_await(&may_return, "leave to return");
	calls++;
}

TEST(a_stuck_callback_fails_the_close_and_no_more)
{
	ASSERT_TRUE(open_with(block));
	ASSERT_EQ(0, queue_write(0));
	ASSERT_TRUE(client_await(&entered, "status callback"));
	EXPECT_REFUSED(s.mmd.close(board->handle));
	EXPECT_TRUE(strstr(captured_errors(), "a callback has not returned"));
	sem_post(&may_return);
	EXPECT_TRUE(board_works(board));
	EXPECT_TRUE(client_close(board));
}

/* An op without a handler gives its failure to the caller, which shows that the handler is gone. */
static void *release_once_removed(void *unused)
{
	char byte;

	while (!s.mmd.read(board->handle, &byte, 1, &byte, board->memory, SIZE_MAX / 2))
		usleep(1000);
	sem_post(&may_return);
	sem_post(&may_return);
	return unused;
}

HANDLER(block_if_ours)
{
	if (op == board)
		block(handle, user_data, op, status);
}

TEST(removing_the_handler_waits_for_its_callbacks)
{
	pthread_t releaser;

	ASSERT_TRUE(open_with(block_if_ours));
	ASSERT_EQ(0, queue_write(0));
	ASSERT_EQ(0, queue_write(0));
	ASSERT_EQ(0, pthread_create(&releaser, NULL, release_once_removed, NULL));
	EXPECT_EQ(0, s.mmd.set_status_handler(board->handle, NULL, NULL));
	EXPECT_EQ(2, (int)calls);
	pthread_join(releaser, NULL);
}

static void close_at_exit(void)
{
	s.mmd.close(board->handle);
}

static bool write_until_interrupted(void *ready)
{
	signal(SIGINT, exit); /* NOLINT(bugprone-signal-handler,cert-sig30-c): programs do this */
	return open_with(NULL) && !atexit(close_at_exit) && !model_set(s.index, "dma_hold", 1) &&
	       !sem_post(ready) && !write_memory(board, 0, data, QUEUED) && !pause();
}

TEST(a_signal_handler_that_exits_and_closes_ends_the_program)
{
	sem_t *ready = shared_zeros(sizeof(*ready));
	int status = 0;
	pid_t child;

	ASSERT_EQ(0, sem_init(ready, 1, 0));
	ASSERT_TRUE(subject_load(&s));
	child = start_child(write_until_interrupted, ready);
	ASSERT_TRUE(client_await(ready, "child"));
	await_knob("dma_held");
	kill(child, SIGINT);
	ASSERT_EQ(0, model_set(s.index, "dma_hold", 0));
	waitpid(child, &status, 0);
	EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == SIGINT);
	EXPECT_TRUE(reopens());
}

/* The cancellation is pending all along, so any cancellation point in the library would act. */
static void *work_while_cancelled(void *aocx)
{
	const struct aocx *image = aocx;

	pthread_cancel(pthread_self());
	failures += mmd_program(&s.mmd, board->handle, image->fpga_bin, image->fpga_bin_size) < 0;
	failures += queue_write(0) || s.mmd.close(board->handle);
	board->handle = s.mmd.open(s.name);
	calls++;
	pthread_testcancel();
	return NULL;
}

TEST(cancellation_waits_for_the_end_of_a_call)
{
	struct aocx aocx;
	pthread_t thread;
	void *result;

	ASSERT_TRUE(open_with(NULL));
	ASSERT_TRUE(find_image(board, true, "vector_add.aocx", &aocx));
	ASSERT_EQ(0, pthread_create(&thread, NULL, work_while_cancelled, &aocx));
	ASSERT_EQ(0, pthread_join(thread, &result));
	EXPECT_TRUE(result == PTHREAD_CANCELED);
	ASSERT_EQ(1, (int)calls);
	EXPECT_EQ(0, (int)failures);
	ASSERT_TRUE(client_close(board));
	ASSERT_TRUE(client_open(board, &s.mmd, s.name));
	EXPECT_TRUE(client_program(board, &aocx));
}

static bool has_no_node(void *unused __attribute__((unused)))
{
	glob_t files = { 0 };
	bool found = false;

	glob("/proc/self/fd/*", 0, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		char target[PATH_MAX];

		found |= realpath(files.gl_pathv[i], target) && !strncmp(target, "/dev/acl", 8);
	}
	globfree(&files);
	return !found;
}

static void *open_board(void *unused)
{
	board->handle = s.mmd.open(s.name);
	return unused;
}

/* Such a child would keep the board claimed after its parent had been killed. */
TEST(a_fork_during_an_open_inherits_no_node)
{
	pthread_t opener;

	ASSERT_TRUE(subject_load(&s));
	ASSERT_EQ(0, model_set(s.index, "kernel_stuck_in_reset", 1));
	ASSERT_EQ(0, pthread_create(&opener, NULL, open_board, NULL));
	while (has_no_node(NULL))
		usleep(1000);
	EXPECT_TRUE(child_passed(start_child(has_no_node, NULL)));
	ASSERT_EQ(0, model_set(s.index, "kernel_stuck_in_reset", 0));
	pthread_join(opener, NULL);
}

static pid_t forked;

HANDLER(fork_and_return)
{
	if (++calls == 1 && (forked = fork()))
		sem_post(&ended);
	else if (!forked && calls > 1)
		_exit(EXIT_FAILURE);
}

TEST(a_child_that_returns_from_a_callback_ends_without_more_of_them)
{
	ASSERT_TRUE(open_with(fork_and_return));
	ASSERT_EQ(0, model_set(s.index, "dma_hold", 1));
	ASSERT_EQ(0, queue_write(0));
	ASSERT_EQ(0, queue_write(0));
	fflush(NULL);
	ASSERT_EQ(0, model_set(s.index, "dma_hold", 0));
	ASSERT_TRUE(client_await(&ended, "fork"));
	EXPECT_TRUE(child_passed(forked));
	EXPECT_TRUE(client_close(board));
	EXPECT_EQ(2, (int)calls);
}

static bool is_told_of_the_fork(void *unused)
{
	(void)unused;
	capture_output();
	return queue_write(0) < 0 && output_was(1) && strstr(captured_errors(), "parent process");
}

TEST(a_child_is_told_that_a_handle_is_its_parents)
{
	ASSERT_TRUE(open_with(fork_and_return));
	EXPECT_TRUE(child_passed(start_child(is_told_of_the_fork, NULL)));
	EXPECT_TRUE(client_close(board));
}

TEST(the_result_of_failed_programming_can_be_programmed_and_closed)
{
	struct aocx aocx;
	int result;

	ASSERT_TRUE(open_with(NULL));
	ASSERT_TRUE(find_image(board, true, "vector_add.aocx", &aocx));
	EXPECT_REFUSED(result = mmd_program(&s.mmd, board->handle, data, QUEUED));
	ASSERT_EQ(~board->handle, result);
	EXPECT_REFUSED(s.mmd.write(result, NULL, 1, data, board->memory, 0));
	EXPECT_TRUE(strstr(captured_errors(), "because programming it failed"));
	board->handle = result;
	EXPECT_TRUE(client_program(board, &aocx));
	board->handle = result;
	EXPECT_TRUE(client_close(board));
	EXPECT_TRUE(reopens());
}

static bool lists_after_a_shortage(void *spare)
{
	struct rlimit limit, tight;
	int first, second, lowest;

	if (!mmd_load(&s.mmd, library_path()) || getrlimit(RLIMIT_NOFILE, &limit))
		return false;
	lowest = dup(STDIN_FILENO);
	close(lowest);
	tight = (struct rlimit){ (rlim_t)(lowest + *(int *)spare), limit.rlim_max };
	return !setrlimit(RLIMIT_NOFILE, &tight) &&
	       !s.mmd.get_offline_info(AOCL_MMD_NUM_BOARDS, sizeof(first), &first, NULL) &&
	       !setrlimit(RLIMIT_NOFILE, &limit) &&
	       !s.mmd.get_offline_info(AOCL_MMD_NUM_BOARDS, sizeof(second), &second, NULL) &&
	       second > 0 && (!first || first == second);
}

TEST(a_shortage_of_descriptors_hides_the_boards_only_while_it_lasts)
{
	for (int spare = 0; spare <= 5; spare++)
		EXPECT_TRUE(child_passed(start_child(lists_after_a_shortage, &spare)));
}

static bool logs_calls(void *setting)
{
	char line[128];
	bool ok;

	putenv(setting);
	if (!open_with(NULL))
		return false;
	capture_output();
	ok = client_write(board, 0x400, data, 4);
	snprintf(line, sizeof(line),
		 "] write(%d, op %p, 4 bytes, host %p, interface 1, at 0x400) = 0 in ",
		 board->handle, (void *)board, data);
	if (strstr(setting, "=off"))
		return output_was(0) && ok;
	return output_was(2) && ok && strstr(captured_errors(), line) &&
	       strstr(captured_errors(), "] status callback(");
}

static bool logs_calls_unseen(void *setting)
{
	return freopen("/dev/null", "w", stderr) && logs_calls(setting);
}

TEST(either_variable_logs_each_call)
{
	static char settings[][32] = { "ACLHOST_DEBUG=1", "ACL_PCIE_DEBUG= 1\r",
				       "ACLHOST_DEBUG=Yes", "ACLHOST_DEBUG=off" };

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		EXPECT_TRUE(child_passed(start_child(logs_calls_unseen, settings[i])))
		TH_LOG("%s", settings[i]);
	}
}

TEST_HARNESS_MAIN
