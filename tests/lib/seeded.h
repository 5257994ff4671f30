/* SPDX-License-Identifier: MIT */
/* What the seeded tests share. The scripts that run them list their settings. */
#ifndef TESTS_LIB_SEEDED_H
#define TESTS_LIB_SEEDED_H

#include "tests/lib/driver.h"

/* The number in an environment variable. */
uint64_t setting(const char *name, uint64_t otherwise);
/* Differs between boards, so that they do not all meet the same cases. */
uint64_t board_seed(void);
uint64_t random_below(uint64_t *state, uint64_t limit);
/* From 1 to the limit, with each order of magnitude about as likely. */
uint64_t random_size(uint64_t *state, uint64_t limit);

void set_attribute(const char *path, const char *text);
void set_fast_dma(bool fast);
/* Pins taken and not given back, by anybody, since boot. */
uint64_t pinned_pages(void);
/* The child's wait status. */
int wait_for(pid_t child);
/* Whether SIGKILL is what ended the child. */
bool kill_and_wait(pid_t child);
/* Like fork(), but the child is an ordinary user whose group may open the board. */
pid_t fork_member(void);
/* Zeroed memory that children share with their parent. */
void *map_shared(size_t size);

/* Expects that nothing is pinned, and that the board serves a new holder. */
#define EXPECT_CLEAN_BOARD()                             \
	do {                                             \
		int next_fd = claim_board();             \
                                                         \
		ASSERT_GE(next_fd, 0);                   \
		ASSERT_EQ(0, statistic("pinned_bytes")); \
		ASSERT_EQ(0, pinned_pages());            \
		ASSERT_TRUE(round_trip(next_fd));        \
		close(next_fd);                          \
	} while (0)

/* Declares a fixture that serves only to give its tests a longer timeout. */
#define EMPTY_FIXTURE(name)    \
	FIXTURE(name){};       \
	FIXTURE_SETUP(name)    \
	{                      \
	}                      \
	FIXTURE_TEARDOWN(name) \
	{                      \
	}

#define HOURS 3600

#endif
