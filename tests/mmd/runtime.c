// SPDX-License-Identifier: MIT
/*
 * The faults of Intel's runtimes, replayed by the stand-in that MMD_RUNTIME names. It needs an
 * Arria 10 with 4 of 8 GiB fitted, and a Stratix 10, of the model.
 */
#include "kselftest_harness.h"

#include <locale.h>
#include <sys/mman.h>

#include "tests/lib/client/buffers.h"
#include "tests/lib/mmd.h"
#include "tests/model/control.h"

#define ROWS 6
#define SEGMENT 0x20
#define LOW (16 * MIB) /* an address on both the host and the board */

FIXTURE(runtime)
{
	struct subject subject;
	struct client other;
	struct client *board;
	unsigned int other_index;
};

FIXTURE_SETUP(runtime)
{
	struct subject *subject = &self->subject;

	ASSERT_TRUE(subject_open(subject));
	ASSERT_TRUE(standin);
	ASSERT_EQ(2, subject->names.count);
	self->board = &subject->board;
	self->other_index = !subject->index;
	ASSERT_TRUE(client_open(&self->other, &subject->mmd, subject->names.name[!subject->index]));
}

FIXTURE_TEARDOWN(runtime)
{
	EXPECT_TRUE(client_close(self->board));
	EXPECT_TRUE(client_close(&self->other));
}

static bool holds(const struct client *board, size_t offset, const void *wanted, size_t size)
{
	unsigned char *back = shared_zeros(size);

	return !read_memory(board, offset, back, size) && !memcmp(wanted, back, size);
}

/* Takes the place of yield, in which the runtime spins while its handlers are swapped. */
static struct {
	typeof(aocl_mmd_yield) *yield;
	unsigned int board;
} held;

static int release_and_yield(int handle)
{
	model_set(held.board, "dma_hold", 0);
	return held.yield(handle);
}

TEST_F(runtime, transfer_ends_during_a_copy_between_boards)
{
	const size_t size = COPY_BLOCK + 100 * KIB + 1, aside = 2 * COPY_BLOCK;
	unsigned char *sent = pattern(size, 1), *back = pattern(QUEUED, 2);
	struct client *to = &self->other;
	struct mmd *mmd = &self->subject.mmd;

	ASSERT_EQ(0, write_memory(self->board, FIRST_BUFFER, sent, size));
	ASSERT_EQ(0, write_memory(to, aside, sent, QUEUED));
	held.board = self->other_index;
	held.yield = mmd->yield;
	mmd->yield = release_and_yield;
	ASSERT_EQ(0, model_set(held.board, "dma_hold", 1));
	EXPECT_EQ(0, mmd->read(to->handle, to, QUEUED, back, to->memory, aside));
	ASSERT_TRUE(client_copy_between(self->board, FIRST_BUFFER, to, 3, size));
	ASSERT_TRUE(client_await(&to->transfer_ended, "status callback"));
	EXPECT_EQ(0, memcmp(sent, back, QUEUED));
	EXPECT_TRUE(holds(to, 3, sent, size));
}

static bool copy_to_a_dead_board(void *unused __attribute__((unused)))
{
	struct client other;
	struct subject s;

	if (subject_open(&s) && client_open(&other, &s.mmd, s.names.name[!s.index]) &&
	    !model_set(!s.index, "all_ones", 1))
		client_copy_between(&s.board, FIRST_BUFFER, &other, FIRST_BUFFER, 64 * KIB);
	return true;
}

static bool load_without_quartus(void *unused __attribute__((unused)))
{
	struct subject s;
	struct aocx aocx;

	unsetenv("PATH");
	if (subject_open(&s) && find_image(&s.board, true, "vector_add-newbase.aocx", &aocx))
		client_switch_image(&s.board, &aocx, FIRST_BUFFER, KIB);
	return true;
}

/* The function returns only if the library lets it go on. */
static bool stops_with(bool (*function)(void *), const char *cause)
{
	int status = 0;

	capture_output();
	waitpid(start_child(function, NULL), &status, 0);
	end_output_capture();
	return strstr(captured_errors(), cause) && WIFEXITED(status) &&
	       WEXITSTATUS(status) == EXIT_FAILURE;
}

TEST(failed_copy_between_boards_stops_the_job)
{
	struct subject s;

	EXPECT_TRUE(stops_with(copy_to_a_dead_board, "link is down"));
	ASSERT_TRUE(subject_load(&s));
	ASSERT_EQ(0, model_set(!s.index, "all_ones", 0));
}

TEST(failed_programming_stops_the_job_and_frees_the_board)
{
	struct subject s;

	EXPECT_TRUE(stops_with(load_without_quartus, "needs JTAG"));
	ASSERT_TRUE(subject_open(&s));
	EXPECT_TRUE(board_works(&s.board));
}

/* Writes rows, copies them and reads them back. The gaps between them must stay as they are. */
static bool rows_come_back(struct client *board, size_t width, bool dawdles)
{
	const size_t pitch = width + 100, size = ROWS * pitch;
	unsigned char *sent = pattern(size, 1), *back = pattern(size, 2),
		      *wanted = pattern(size, 2);
	const struct rect rects[] = {
		{ RECT_WRITE, FIRST_BUFFER, sent, 0, width, pitch, ROWS, dawdles },
		{ RECT_COPY, 4 * MIB, NULL, FIRST_BUFFER, width, pitch, ROWS, dawdles },
		{ RECT_READ, 4 * MIB, back, 0, width, pitch, ROWS, dawdles },
	};

	for (size_t at = 0; at < size; at += pitch)
		memcpy(wanted + at, sent + at, width);
	for (size_t i = 0; i < ARRAY_SIZE(rects); i++)
		if (!client_move_rect(board, &rects[i]))
			return false;
	return !memcmp(wanted, back, size);
}

TEST_F(runtime, rectangle_has_ended_when_its_last_call_returns)
{
	ASSERT_TRUE(rows_come_back(self->board, 500, false));
	ASSERT_TRUE(rows_come_back(self->board, 128 * KIB, false));
	ASSERT_TRUE(rows_come_back(self->board, 128 * KIB, true));
}

/* With the board held up, a write that blocks would never return. */
static bool chunks_do_not_block(struct subject *s)
{
	unsigned char *sent = pattern(3 * QUEUED, 1);
	struct client *board = &s->board;

	for (size_t at = 0; at < 3 * QUEUED; at += QUEUED) {
		if (standin)
			client_begin_command(board);
		if (model_set(s->index, "dma_hold", 1) ||
		    s->mmd.write(board->handle, board, QUEUED, sent + at, board->memory,
				 MIB + at) ||
		    !sem_trywait(&board->transfer_ended) || model_set(s->index, "dma_hold", 0) ||
		    !client_await(&board->transfer_ended, "status callback"))
			return false;
	}
	return !board->callback_failed && holds(board, MIB, sent, 3 * QUEUED);
}

TEST_F(runtime, rising_chunks_with_a_recycled_event_do_not_block)
{
	EXPECT_TRUE(chunks_do_not_block(&self->subject));
}

TEST_F(runtime, fill_ends_within_its_call_where_it_must)
{
	const bool must = strcmp(getenv("MMD_RUNTIME"), "2025.0") != 0;
	unsigned char *fill = memset(pattern(8 * MIB, 1), 7, 8 * MIB);
	struct client *board = self->board;

	ASSERT_EQ(0, model_set(self->subject.index, "dma_hold", !must));
	ASSERT_EQ(0, board->mmd->write(board->handle, board, 8 * MIB, fill, board->memory, MIB));
	EXPECT_EQ(must, !sem_trywait(&board->transfer_ended));
	ASSERT_EQ(0, model_set(self->subject.index, "dma_hold", 0));
}

/* As a static array of a program that is not position-independent. */
static unsigned char *low_pattern(uint32_t seed)
{
	void *low = mmap((void *)LOW, QUEUED, PROT_READ | PROT_WRITE,
			 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);

	return memcpy(low, pattern(QUEUED, seed), QUEUED);
}

TEST_F(runtime, false_unmap_changes_nothing_and_is_silent)
{
	unsigned char *bystander = pattern(QUEUED, 1), *low = low_pattern(2);
	bool ok;

	ASSERT_TRUE(client_write(self->board, LOW, bystander, QUEUED));
	capture_output();
	/* The last is that of a sub-buffer. */
	ok = client_unmap_host_pointer(self->board, pattern(QUEUED, 3), QUEUED) &&
	     client_unmap_host_pointer(self->board, low, QUEUED) &&
	     !write_memory(self->board, LOW, low, QUEUED);
	EXPECT_TRUE(output_was(0));
	EXPECT_TRUE(ok);
	EXPECT_TRUE(holds(self->board, LOW, bystander, QUEUED));
}

TEST_F(runtime, buffer_that_lies_at_its_host_address_is_written_and_unmapped)
{
	ASSERT_TRUE(client_write(self->board, LOW, low_pattern(1), QUEUED));
	EXPECT_TRUE(holds(self->board, LOW, (void *)LOW, QUEUED));
	ASSERT_TRUE(client_unmap_host_pointer(self->board, low_pattern(2), QUEUED));
	EXPECT_TRUE(holds(self->board, LOW, (void *)LOW, QUEUED));
}

TEST_F(runtime, copied_buffer_that_lies_at_its_host_address_is_uploaded)
{
	ASSERT_EQ(0, standin->migrate(self->board->handle, NULL, QUEUED, low_pattern(1),
				      self->board->memory, LOW));
	EXPECT_TRUE(holds(self->board, LOW, (void *)LOW, QUEUED));
}

TEST(false_unmap_may_go_to_the_first_board_after_its_close)
{
	struct client first;
	struct subject s;

	ASSERT_TRUE(subject_load(&s));
	ASSERT_TRUE(client_open(&first, &s.mmd, s.names.name[0]));
	ASSERT_TRUE(client_close(&first));
	EXPECT_TRUE(client_unmap_host_pointer(&first, low_pattern(1), QUEUED));
	EXPECT_REFUSED(write_memory(&first, 0, pattern(KIB, 1), KIB));
}

/* The model reports a kernel that starts on a wrong clock. */
TEST(both_families_get_their_clocks_in_either_order)
{
	static const char *const images[] = { "vector_add.aocx", "vector_add-2.aocx" };
	struct client boards[2];
	struct subject s;
	struct aocx aocx;

	ASSERT_TRUE(subject_load(&s));
	for (int first = 0; first < 2; first++) {
		for (int i = 0; i < 2; i++)
			ASSERT_TRUE(client_open(&boards[i], &s.mmd, s.names.name[i ^ first]));
		for (int i = 0; i < 2; i++) {
			ASSERT_TRUE(find_image(&boards[i], true, images[first], &aocx));
			ASSERT_TRUE(client_switch_image(&boards[i], &aocx, 0, 0));
			EXPECT_TRUE(client_vector_add(&boards[i], 1000, 1));
		}
		for (int i = 0; i < 2; i++)
			ASSERT_TRUE(client_close(&boards[i]));
	}
}

TEST(decimal_comma_hides_no_programming_call_and_stays_in_force)
{
	struct subject s;

	setenv("LOCPATH", "build/tests/locales", 1);
	ASSERT_TRUE(setlocale(LC_ALL, "de_DE"));
	ASSERT_TRUE(subject_load(&s));
	EXPECT_EQ(!strcmp(s.mmd.version, "18.1"), s.mmd.keeps_memory);
	EXPECT_STREQ(",", localeconv()->decimal_point);
}

static atomic_int handler_calls, unlocked_calls;

static void count_calls(int handle __attribute__((unused)), void *board)
{
	unlocked_calls += !standin->is_locked();
	handler_calls++;
	sem_post(&((struct client *)board)->kernel_ended);
}

/* Leaves the lock held, and a kernel whose interrupt the library is about to deliver. */
static bool end_a_kernel_under_the_lock(struct subject *s)
{
	struct client *board = &s->board;
	uint32_t status;
	struct aocx aocx;

	if (!subject_open(s) || !find_image(board, true, "vector_add.aocx", &aocx) ||
	    !client_program(board, &aocx) || !client_vector_add(board, 1000, 1))
		return false;
	standin->lock();
	if (s->mmd.set_interrupt_handler(board->handle, count_calls, board) ||
	    s->mmd.read(board->handle, NULL, 4, &status, board->kernel, board->csr))
		return false;
	status |= 1;
	if (s->mmd.write(board->handle, NULL, 4, &status, board->kernel, board->csr))
		return false;
	while (!standin->lock_waiters && !handler_calls)
		usleep(1000);
	return true;
}

/* The runtime's handler moves the register window, and takes no lock itself. */
TEST(interrupt_handler_runs_under_the_runtimes_lock)
{
	struct subject s;

	ASSERT_TRUE(end_a_kernel_under_the_lock(&s));
	EXPECT_EQ(0, (int)handler_calls);
	standin->unlock();
	ASSERT_TRUE(client_await(&s.board.kernel_ended, "kernel interrupt"));
	EXPECT_EQ(0, (int)unlocked_calls);
}

TEST(close_under_the_lock_does_not_wait_for_an_interrupt)
{
	struct subject s;

	ASSERT_TRUE(end_a_kernel_under_the_lock(&s));
	EXPECT_TRUE(client_close(&s.board));
	standin->unlock();
	while (standin->lock_waiters)
		usleep(1000);
	standin->lock();
	EXPECT_EQ(0, (int)handler_calls);
	standin->unlock();
	ASSERT_TRUE(client_open(&s.board, &s.mmd, s.name));
	EXPECT_TRUE(client_vector_add(&s.board, 1000, 2));
}

/* Gives the window's place, and how many reads of the board that took. */
static uint64_t reads_for_segment(const struct subject *s, uint32_t *segment)
{
	uint64_t before = 0, after = UINT32_MAX;

	if (!model_get(s->index, "register_reads", &before) &&
	    !s->mmd.read(s->board.handle, NULL, 4, segment, s->board.kernel, SEGMENT))
		model_get(s->index, "register_reads", &after);
	return after - before;
}

TEST(the_windows_place_is_read_once_after_each_change)
{
	struct client *board;
	struct subject s;
	struct aocx aocx;
	uint32_t found;

	ASSERT_TRUE(subject_open(&s));
	board = &s.board;
	ASSERT_TRUE(find_image(board, true, "vector_add.aocx", &aocx));
	for (uint32_t place = 0x1000; place <= 0x2000; place += 0x1000) {
		ASSERT_EQ(0, s.mmd.write(board->handle, NULL, 4, &place, board->kernel, SEGMENT));
		EXPECT_LE(1, reads_for_segment(&s, &found));
		EXPECT_EQ(place, found);
		found = 0;
		EXPECT_EQ(0, reads_for_segment(&s, &found));
		EXPECT_EQ(place, found);
	}
	ASSERT_LE(0, mmd_program(&s.mmd, board->handle, aocx.fpga_bin, aocx.fpga_bin_size));
	EXPECT_LE(1, reads_for_segment(&s, &found));
}

TEST(other_programs_get_none_of_this)
{
	struct aocx other_base, good;
	struct subject s;

	unsetenv("MMD_RUNTIME");
	unsetenv("PATH"); /* no Quartus */
	ASSERT_TRUE(subject_open(&s));
	EXPECT_TRUE(chunks_do_not_block(&s));
	ASSERT_EQ(0, write_memory(&s.board, LOW, low_pattern(1), QUEUED));
	ASSERT_TRUE(find_image(&s.board, true, "vector_add-newbase.aocx", &other_base));
	ASSERT_TRUE(find_image(&s.board, true, "vector_add-2.aocx", &good));
	ASSERT_FALSE(client_switch_image(&s.board, &other_base, 0, 0));
	ASSERT_TRUE(client_switch_image(&s.board, &good, 0, 0));
	EXPECT_TRUE(holds(&s.board, LOW, (void *)LOW, QUEUED));
	EXPECT_TRUE(client_vector_add(&s.board, 1000, 1));
}

static bool write_across_the_end_of_fitted_memory(void *unused __attribute__((unused)))
{
	const size_t end = 4096UL * MIB;
	struct subject s;
	struct aocx aocx;

	setenv("ACLHOST_TEST_BOARD", "acla10_ref0", 1);
	if (!subject_open(&s) || !find_image(&s.board, true, "vector_add-8gib.aocx", &aocx) ||
	    !client_switch_image(&s.board, &aocx, 0, 0) ||
	    write_memory(&s.board, end - KIB, pattern(KIB, 1), KIB))
		return true;
	fprintf(stderr, "the last KiB is fine\n");
	write_memory(&s.board, end - KIB, pattern(2 * KIB, 2), 2 * KIB);
	return true;
}

TEST(memory_that_is_declared_and_not_fitted_stops_the_job)
{
	EXPECT_TRUE(stops_with(write_across_the_end_of_fitted_memory, "repeat from 4 GiB on"));
	EXPECT_NE(NULL, strstr(captured_errors(), "the last KiB is fine"));
}

TEST_HARNESS_MAIN
