// SPDX-License-Identifier: MIT
/* A lost status callback hangs the runtime, and a second one corrupts it. */
#include "kselftest_harness.h"

#include <pthread.h>

#include "tests/lib/mmd.h"

#define OPS 256
#define BLOCK (16 * KIB)

struct op {
	atomic_int calls;
	int handle, status;
	void *user_data;
};

static struct op ops[OPS];
static sem_t ended, entered, may_return;

static void record(int handle, void *user_data, aocl_mmd_op_t tag, int status)
{
	struct op *op = tag;

	op->handle = handle;
	op->status = status;
	op->user_data = user_data;
	op->calls++;
	sem_post(&ended);
}

static bool start_recording(const struct client *board, aocl_mmd_status_handler_fn handler)
{
	return !sem_init(&ended, 0, 0) && !sem_init(&entered, 0, 0) &&
	       !sem_init(&may_return, 0, 0) &&
	       !board->mmd->set_status_handler(board->handle, handler, ops);
}

static int start_write(const struct client *board, size_t op, size_t offset, const void *data,
		       size_t size)
{
	return board->mmd->write(board->handle, &ops[op], size, data, board->memory, offset);
}

static int start_read(const struct client *board, size_t op, size_t offset, void *data, size_t size)
{
	return board->mmd->read(board->handle, &ops[op], size, data, board->memory, offset);
}

static bool await_ops(size_t count)
{
	while (count && client_await(&ended, "status callback"))
		count--;
	return !count;
}

/* No callback can follow a close, so the counts are final after this. */
static bool reopen(struct client *board)
{
	return client_close(board) && client_open(board, board->mmd, board->name);
}

static void expect_one_call_each(struct __test_metadata *_metadata, struct client *board,
				 size_t count)
{
	const int handle = board->handle;

	ASSERT_TRUE(reopen(board));
	for (size_t i = 0; i < count; i++) {
		ASSERT_EQ(1, (int)ops[i].calls)
		TH_LOG("op %zu", i);
		ASSERT_EQ(0, ops[i].status);
		ASSERT_EQ(handle, ops[i].handle);
		ASSERT_TRUE(ops[i].user_data == ops);
	}
}

OPEN_BOARD_FIXTURE(callback)

TEST_F(callback, comes_once_for_each_kind_of_op)
{
	struct client *board = self->board;
	unsigned char *data = pattern(BLOCK, 1);
	uint32_t version;

	ASSERT_TRUE(start_recording(board, record));
	ASSERT_EQ(0, start_write(board, 0, 0, data, BLOCK));
	ASSERT_EQ(0, start_write(board, 1, 0, data, 0));
	ASSERT_TRUE(await_ops(2));
	ASSERT_EQ(0, start_read(board, 2, 1, data, 1));
	ASSERT_EQ(0, self->mmd->copy(board->handle, &ops[3], BLOCK, board->memory, 0, BLOCK));
	ASSERT_EQ(0, self->mmd->read(board->handle, &ops[4], sizeof(version), &version,
				     board->kernel, KERNEL_VERSION));
	ASSERT_TRUE(await_ops(3));
	expect_one_call_each(_metadata, board, 5);
}

TEST_F(callback, does_not_come_without_an_op)
{
	ASSERT_TRUE(board_works(self->board));
	ASSERT_EQ(0, self->mmd->copy(self->board->handle, NULL, 64, self->board->memory, 0, 64));
	ASSERT_TRUE(client_write(self->board, 0, "", 1));
	EXPECT_EQ(-1, sem_trywait(&self->board->transfer_ended));
}

TEST_F(callback, comes_once_with_an_error_for_a_bad_op)
{
	char data[64];

	ASSERT_TRUE(start_recording(self->board, record));
	capture_output();
	start_read(self->board, 0, SIZE_MAX / 2, data, sizeof(data));
	await_ops(1);
	EXPECT_TRUE(output_was(1));
	ASSERT_TRUE(reopen(self->board));
	EXPECT_EQ(1, (int)ops[0].calls);
	EXPECT_NE(0, ops[0].status);
}

TEST_F(callback, many_ops_queue_in_both_directions)
{
	const size_t half = OPS / 2 * BLOCK;
	unsigned char *old = pattern(half, 1), *new = pattern(half, 2), *back = pattern(half, 3);

	ASSERT_EQ(0, write_memory(self->board, 0, old, half));
	ASSERT_TRUE(start_recording(self->board, record));
	for (size_t op = 0, at = 0; op < OPS; op += 2, at += BLOCK) {
		ASSERT_EQ(0, start_read(self->board, op, at, back + at, BLOCK));
		ASSERT_EQ(0, start_write(self->board, op + 1, half + at, new + at, BLOCK));
	}
	ASSERT_TRUE(await_ops(OPS));
	EXPECT_EQ(0, memcmp(old, back, half));
	ASSERT_EQ(0, read_memory(self->board, half, back, half));
	EXPECT_EQ(0, memcmp(new, back, half));
	expect_one_call_each(_metadata, self->board, OPS);
}

TEST_F(callback, a_short_transfer_ends_within_its_call)
{
	unsigned char *data = pattern(256 * KIB, 1);

	ASSERT_TRUE(start_recording(self->board, record));
	ASSERT_EQ(0, start_write(self->board, 0, 0, data, 256 * KIB));
	EXPECT_EQ(1, (int)ops[0].calls);
	ASSERT_EQ(0, start_read(self->board, 1, 0, data, 256 * KIB));
	EXPECT_EQ(1, (int)ops[1].calls);
}

TEST_F(callback, queued_writes_keep_their_order_and_fail_alone)
{
	const size_t count = 40, size = 2 * BLOCK, bad = 35;
	unsigned char *data = pattern(count * size, 1), *back = pattern(size, 2);

	ASSERT_TRUE(start_recording(self->board, record));
	capture_output();
	for (size_t op = 0; op < count; op++)
		start_write(self->board, op, op < 32 ? 0 : op * size,
			    op == bad ? NULL : data + op * size, size);
	await_ops(count);
	EXPECT_TRUE(output_was(1));
	for (size_t op = 0; op < count; op++) {
		EXPECT_EQ(op == bad, ops[op].status != 0);
		if (op < 31 || op == bad)
			continue;
		ASSERT_EQ(0, read_memory(self->board, op < 32 ? 0 : op * size, back, size));
		EXPECT_EQ(0, memcmp(data + op * size, back, size));
	}
}

TEST_F(callback, close_drops_no_op)
{
	const unsigned char *data = pattern(MIB, 1);

	ASSERT_TRUE(start_recording(self->board, record));
	for (size_t op = 0; op < 8; op++)
		ASSERT_EQ(0, start_write(self->board, op, 0, data, MIB));
	ASSERT_TRUE(reopen(self->board));
	for (size_t op = 0; op < 8; op++)
		EXPECT_EQ(1, (int)ops[op].calls);
}

static pthread_t caller;

/* Holds up the library's thread, so that the next op in its queue cannot end. */
static void hold_up(int handle, void *user_data, aocl_mmd_op_t op, int status)
{
	record(handle, user_data, op, status);
	if (pthread_equal(pthread_self(), caller))
		return;
	sem_post(&entered);
	client_await(&may_return, "leave to return");
}

/* For a copy between boards, the runtime swaps the handler while ops are under way. */
TEST_F(callback, goes_to_the_handler_that_was_set_at_submission)
{
	const unsigned char *data = pattern(MIB, 1);
	int other_user_data;

	caller = pthread_self();
	ASSERT_TRUE(start_recording(self->board, hold_up));
	ASSERT_EQ(0, start_write(self->board, 0, 0, data, MIB));
	ASSERT_EQ(0, start_write(self->board, 1, 0, data, MIB));
	/* The interface allows a library to do the work at once, but ours promises to queue it. */
	if (ops[1].calls && !strstr(library_path(), "/libaclhost_mmd"))
		SKIP(return, "the library does not queue ops");
	ASSERT_EQ(0, (int)ops[1].calls);
	ASSERT_TRUE(client_await(&entered, "status callback"));
	EXPECT_EQ(0, self->mmd->set_status_handler(self->board->handle, record, &other_user_data));
	ASSERT_EQ(0, start_write(self->board, 2, 0, data, MIB));
	sem_post(&may_return);
	sem_post(&may_return);
	ASSERT_TRUE(await_ops(3));
	EXPECT_TRUE(ops[0].user_data == ops);
	EXPECT_TRUE(ops[1].user_data == ops);
	EXPECT_TRUE(ops[2].user_data == &other_user_data);
}

TEST_HARNESS_MAIN
