/* SPDX-License-Identifier: MIT */
/* Every command that acts on a buffer, each with a random place and size. */
#ifndef TESTS_MMD_OPENCL_SUITE_STEPS_H
#define TESTS_MMD_OPENCL_SUITE_STEPS_H

#include "tests/mmd/opencl/suite/shadow.h"

/* OTHER is the source or the target, for the commands that need two buffers. */
typedef void step_fn(struct lane *lane, struct buffer *buffer, struct buffer *other);

/* The steps that launch a kernel come last. */
#define TRANSFER_STEP_COUNT 13
#define STEP_COUNT 15
extern step_fn *const steps[STEP_COUNT];

void random_step(struct lane *lane, struct buffer *const *buffers, size_t count);

/* Rows of WIDTH bytes with gaps between them, over as much of the buffer as they fit in. */
void write_rect(struct lane *lane, struct buffer *to, size_t width);
void read_rect(struct lane *lane, const struct buffer *from, size_t width);
void copy_rect(struct lane *lane, const struct buffer *from, struct buffer *to, size_t width);

/* Fills a random range with a pattern of UNIT bytes. */
void fill_range(struct lane *lane, struct buffer *buffer, size_t unit);

/* Maps a range, compares it, changes it if FLAGS allow that, and unmaps it. */
void map_range(struct lane *lane, struct buffer *buffer, cl_map_flags flags, size_t offset,
	       size_t size);

/* Runs the kernel on a new buffer, and checks the sums. */
void add_once(unsigned int board);

#endif
