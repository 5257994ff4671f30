/* SPDX-License-Identifier: MIT */
/* What the seeded tests need beyond the driver's own. tests/chaos/run lists their settings. */
#ifndef TESTS_CHAOS_SUPPORT_H
#define TESTS_CHAOS_SUPPORT_H

#include "tests/driver/support.h"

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

#endif
