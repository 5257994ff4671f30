// SPDX-License-Identifier: MIT
/* Reads, writes and copies move the bytes that they were asked to, and no others. */
#include "kselftest_harness.h"

#include <sys/mman.h>
#include <unistd.h>

#include "tests/lib/mmd.h"
#include "tests/model/control.h"

#define GUARD ((size_t)128)
#define BASE (64 * KIB)
#define ARENA (4 * MIB)

/* The shadow is what board memory from BASE on should hold. */
struct arena {
	struct client *board;
	unsigned char *shadow, *source, *scratch;
	size_t round;
};

static bool arena_init(struct arena *a, struct client *board)
{
	*a = (struct arena){ board, pattern(ARENA, 1), pattern(ARENA, 2), pattern(ARENA, 3), 0 };
	return !write_memory(board, BASE, a->shadow, ARENA);
}

static bool board_matches(const struct arena *a, size_t offset, size_t size)
{
	return !read_memory(a->board, BASE + offset, a->scratch, size) &&
	       !memcmp(a->scratch, a->shadow + offset, size);
}

static bool write_is_exact(struct arena *a, size_t skew, size_t offset, size_t size)
{
	const unsigned char *from = a->source + 4 * KIB * (++a->round % 251) + skew;

	memcpy(a->shadow + offset, from, size);
	return client_write(a->board, BASE + offset, from, size) &&
	       board_matches(a, offset - GUARD, size + 2 * GUARD);
}

static bool read_is_exact(const struct arena *a, size_t skew, size_t offset, size_t size)
{
	unsigned char *to = a->scratch + 4 * KIB + skew;

	memcpy(to - GUARD, a->source, size + 2 * GUARD);
	return client_read(a->board, BASE + offset, to, size) &&
	       !memcmp(to, a->shadow + offset, size) && !memcmp(to - GUARD, a->source, GUARD) &&
	       !memcmp(to + size, a->source + GUARD + size, GUARD);
}

OPEN_BOARD_FIXTURE(transfer)

TEST_F_TIMEOUT(transfer, any_pointer_offset_and_length_spares_the_neighbours, 120)
{
	/* Host pointer and board offset, each from a page boundary. */
	static const size_t skews[][2] = { { 0, 0 },  { 0, 1 },	   { 1, 0 },	 { 3, 3 },
					   { 4, 60 }, { 64, 128 }, { 4095, 63 }, { 16, 4093 } };
	static const size_t sizes[] = { 1,   2,	   3,	 5,    63,   64,	   65,
					127, 1024, 4095, 4096, 4097, 64 * KIB + 1, MIB + 67 };
	struct arena a;

	ASSERT_TRUE(arena_init(&a, self->board));
	for (size_t i = 0; i < ARRAY_SIZE(skews) * ARRAY_SIZE(sizes); i++) {
		const size_t *skew = skews[i % ARRAY_SIZE(skews)];
		const size_t size = sizes[i / ARRAY_SIZE(skews)];

		ASSERT_TRUE(write_is_exact(&a, skew[0], 4 * KIB + skew[1], size))
		TH_LOG("%zu bytes from pointer +%zu to offset +%zu", size, skew[0], skew[1]);
		ASSERT_TRUE(read_is_exact(&a, skew[0], 4 * KIB + skew[1], size))
		TH_LOG("%zu bytes from offset +%zu to pointer +%zu", size, skew[1], skew[0]);
	}
	EXPECT_TRUE(board_matches(&a, 0, ARENA));
}

/* The register window, which is slow, may serve only the ragged ends. */
TEST_F(transfer, unaligned_ones_go_by_dma_in_silence)
{
	const unsigned int index = self->subject.index;
	unsigned char *sent = pattern(2 * MIB, 1) + 3, *back = pattern(2 * MIB, 2) + 5;
	uint64_t by_window;
	bool moved;

	if (!model_present() || geteuid())
		SKIP(return, "needs the model and root");
	ASSERT_EQ(0, model_set(index, "window_bytes", 0));
	capture_output();
	moved = !write_memory(self->board, BASE + 7, sent, MIB + 11) &&
		!read_memory(self->board, BASE + 7, back, MIB + 11);
	EXPECT_TRUE(output_was(0));
	EXPECT_TRUE(moved && !memcmp(sent, back, MIB + 11));
	ASSERT_EQ(0, model_get(index, "window_bytes", &by_window));
	EXPECT_GE(KIB, by_window);
}

TEST_F(transfer, source_may_be_read_only_and_end_at_a_hole)
{
	const size_t size = 256 * KIB;
	unsigned char *source = pattern(size + 4 * KIB, 1), *back = pattern(size, 2);

	ASSERT_EQ(0, mprotect(source, size, PROT_READ));
	ASSERT_EQ(0, mprotect(source + size, 4 * KIB, PROT_NONE));
	for (size_t skew = 0; skew < 2; skew++) {
		ASSERT_EQ(0, write_memory(self->board, BASE, source + skew, size - skew));
		ASSERT_EQ(0, read_memory(self->board, BASE, back, size - skew));
		EXPECT_EQ(0, memcmp(source + skew, back, size - skew));
	}
}

static void post_op(int handle, void *board, aocl_mmd_op_t op, int status)
{
	(void)handle;
	if (status)
		((struct client *)board)->callback_failed = true;
	sem_post(op);
}

/* Their addresses do not show that they overlap. */
TEST_F(transfer, queued_reads_into_two_mappings_of_the_same_pages_end_in_order)
{
	const size_t size = 64 * KIB, rounds = 8;
	struct client *board = self->board;
	int file = memfd_create("pages", MFD_CLOEXEC);
	unsigned char *views[2];
	struct arena a;

	ASSERT_TRUE(arena_init(&a, board));
	ASSERT_EQ(0, ftruncate(file, (off_t)size));
	for (size_t i = 0; i < 2; i++) {
		views[i] = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
		ASSERT_NE(MAP_FAILED, views[i]);
	}
	ASSERT_EQ(0, self->mmd->set_status_handler(board->handle, post_op, board));
	for (size_t i = 0; i < rounds; i++) {
		static sem_t ops[3];
		const size_t last = MIB + size * i;

		for (size_t j = 0; j < 3; j++)
			ASSERT_EQ(0, sem_init(&ops[j], 0, 0));
		/* A long read keeps the others waiting. A short one is copied, and so is late. */
		ASSERT_EQ(0, self->mmd->read(board->handle, &ops[0], ARENA, a.scratch,
					     board->memory, BASE));
		ASSERT_EQ(0, self->mmd->read(board->handle, &ops[1], 4 * KIB, views[0],
					     board->memory, BASE));
		ASSERT_EQ(0, self->mmd->read(board->handle, &ops[2], size, views[1], board->memory,
					     BASE + last));
		for (size_t j = 0; j < 3; j++)
			ASSERT_TRUE(client_await(&ops[j], "status callback"));
		ASSERT_EQ(0, memcmp(a.shadow + last, views[0], size));
	}
	EXPECT_FALSE((bool)board->callback_failed);
}

TEST_F(transfer, copy_acts_like_memmove)
{
	static const struct {
		size_t from, to, size;
	} copies[] = {
		{ 0, 2 * MIB, MIB },   { 1, 8 * KIB + 2, 1 },	    { 4099, 61, 1001 },
		{ 0, 64, 3 * MIB },    { 4 * KIB, 1, 3 * MIB + 5 }, { 7, 8, 100 },
		{ 640, 640, 4 * KIB },
	};
	struct client *board = self->board;
	struct arena a;

	ASSERT_TRUE(arena_init(&a, board));
	for (size_t i = 0; i < ARRAY_SIZE(copies); i++) {
		aocl_mmd_op_t op = i % 2 ? board : NULL;

		ASSERT_EQ(0, self->mmd->copy(board->handle, op, copies[i].size, board->memory,
					     BASE + copies[i].from, BASE + copies[i].to));
		ASSERT_TRUE(!op || client_await(&board->transfer_ended, "status callback"));
		memmove(a.shadow + copies[i].to, a.shadow + copies[i].from, copies[i].size);
		ASSERT_TRUE(board_matches(&a, 0, ARENA))
		TH_LOG("copy %zu", i);
	}
	EXPECT_FALSE((bool)board->callback_failed);
}

TEST_F(transfer, memory_ends_where_the_rom_says)
{
	const size_t end = memory_size(self->board), size = 4 * KIB + 3;
	const struct client *board = self->board;
	unsigned char *sent = pattern(size, 1), *back = pattern(size + 1, 2);

	if (!end)
		SKIP(return, "needs a version 23 autodiscovery string");
	ASSERT_EQ(0, write_memory(board, end - size, sent, size));
	EXPECT_REFUSED(write_memory(board, end - size, back, size + 1));
	EXPECT_REFUSED(read_memory(board, end, back, 1));
	EXPECT_REFUSED(
		self->mmd->copy(board->handle, NULL, size + 1, board->memory, 0, end - size));
	EXPECT_REFUSED(
		self->mmd->copy(board->handle, NULL, size + 1, board->memory, end - size, 0));
	ASSERT_EQ(0, read_memory(board, end - size, back, size));
	EXPECT_EQ(0, memcmp(sent, back, size));
}

TEST_F(transfer, ranges_do_not_wrap)
{
	static const size_t ranges[][2] = {
		{ SIZE_MAX, 2 }, { SIZE_MAX - 63, 128 }, { 64, SIZE_MAX }, { SIZE_MAX / 2 + 1, 4 }
	};
	const int interfaces[] = { self->board->memory, self->board->kernel, self->board->pll };
	const int handle = self->board->handle;
	char data[128] = "";

	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++) {
		const size_t offset = ranges[i][0], size = ranges[i][1];

		for (size_t j = 0; j < ARRAY_SIZE(interfaces); j++) {
			EXPECT_REFUSED(
				self->mmd->read(handle, NULL, size, data, interfaces[j], offset));
			EXPECT_REFUSED(
				self->mmd->write(handle, NULL, size, data, interfaces[j], offset));
		}
		EXPECT_REFUSED(self->mmd->copy(handle, NULL, size, interfaces[0], offset, 0));
		EXPECT_REFUSED(self->mmd->copy(handle, NULL, size, interfaces[0], 0, offset));
	}
	EXPECT_TRUE(board_works(self->board));
}

TEST_F(transfer, bad_interface_or_buffer_is_refused)
{
	const int handle = self->board->handle, kernel = self->board->kernel;
	char data[4] = "";

	EXPECT_REFUSED(self->mmd->read(handle, NULL, sizeof(data), data, -1, 0));
	EXPECT_REFUSED(self->mmd->write(handle, NULL, sizeof(data), data, 99, 0));
	EXPECT_REFUSED(self->mmd->copy(handle, NULL, sizeof(data), 99, 0, 64));
	EXPECT_REFUSED(self->mmd->read(handle, NULL, sizeof(data), data, kernel, 16 * MIB));
	EXPECT_REFUSED(self->mmd->read(handle, NULL, sizeof(data), NULL, kernel, 0));
	EXPECT_REFUSED(read_memory(self->board, BASE, NULL, 64));
	EXPECT_REFUSED(write_memory(self->board, BASE, NULL, MIB));
	EXPECT_TRUE(board_works(self->board));
}

TEST_HARNESS_MAIN
