/* SPDX-License-Identifier: MIT */
/*
 * Shared by the conformance programs, which take their subject from the environment:
 *   MMD_LIBRARY         the path of the library
 *   ACLHOST_TEST_BOARD  the board's name (default the first in the library's list)
 *   MMD_IMAGES          a folder with a folder of images per board type (default build/images)
 * The tests overwrite the board's memory and reprogram it.
 */
#ifndef TESTS_LIB_MMD_H
#define TESTS_LIB_MMD_H

#include "tests/lib/client/client.h"
#include "tests/lib/patience.h"

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)
#define QUEUED (512 * KIB) /* too much to end within the call */

struct subject {
	struct mmd mmd;
	struct mmd_names names;
	unsigned int index;
	const char *name;
	struct client board;
};

const char *library_path(void);
bool subject_load(struct subject *subject);
bool subject_open(struct subject *subject);

/* Opens FILE from the folder whose vector_add.aocx fits the board, or from one that does not. */
bool find_image(const struct client *board, bool fitting, const char *file, struct aocx *aocx);

/* The end of the last bank, from the board's autodiscovery string; 0 if that is not version 23. */
size_t memory_size(const struct client *board);

/* Blocking calls on board memory. They return what the library does. */
int read_memory(const struct client *board, size_t offset, void *data, size_t size);
int write_memory(const struct client *board, size_t offset, const void *data, size_t size);

/* A page-aligned buffer of bytes that depend on the seed. It lasts as long as the test. */
unsigned char *pattern(size_t size, uint32_t seed);

/* Whether a short write and read still work. */
bool board_works(const struct client *board);

/* Runs the function in a child process, which then exits. True if that all went well. */
pid_t start_child(bool (*function)(void *), void *argument);
bool child_passed(pid_t child);

/* Memory that children share with their parent. */
void *shared_zeros(size_t size);

/* Ends a capture: true if stdout got nothing, and stderr that many clean lines. */
void capture_output(void);
bool output_was(int lines);
/* Ends it whatever came. */
void end_output_capture(void);
/* What stderr got in the last capture. */
const char *captured_errors(void);

/* The call must fail and say why in one line. */
#define EXPECT_REFUSED(call) EXPECT_TRUE((capture_output(), was_refused(call)))
bool was_refused(int result);

/* Declares a fixture that gives each test an open board. */
#define OPEN_BOARD_FIXTURE(name)                           \
	FIXTURE(name)                                      \
	{                                                  \
		struct subject subject;                    \
		const struct mmd *mmd;                     \
		struct client *board;                      \
	};                                                 \
	FIXTURE_SETUP(name)                                \
	{                                                  \
		ASSERT_TRUE(subject_open(&self->subject)); \
		self->mmd = &self->subject.mmd;            \
		self->board = &self->subject.board;        \
	}                                                  \
	FIXTURE_TEARDOWN(name)                             \
	{                                                  \
		EXPECT_TRUE(client_close(self->board));    \
	}

#endif
