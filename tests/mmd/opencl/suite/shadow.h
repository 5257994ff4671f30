/* SPDX-License-Identifier: MIT */
/*
 * Buffers with a copy on the host of what they should hold. Each command changes that shadow when
 * it is enqueued, and each read is compared with the shadow as it was then.
 */
#ifndef TESTS_MMD_OPENCL_SUITE_SHADOW_H
#define TESTS_MMD_OPENCL_SUITE_SHADOW_H

#include "tests/mmd/opencl/suite/rig.h"

struct buffer {
	cl_mem mem;
	size_t size;
	unsigned char *shadow;
	void *host; /* what was given as the host pointer */
};

/* An in-order queue with what one thread needs to use it. */
struct lane {
	cl_command_queue queue;
	cl_kernel kernel;
	struct buffer *addend; /* finite floats, since the sum of two NaNs may be either */
	uint64_t random;
	struct pending *pending;
};

/* The most that lane_add() covers. */
#define ADDEND_SIZE (64 * KIB)

struct lane *lane_new(unsigned int board, uint64_t seed);
void lane_free(struct lane *lane);
/* Later launches use this program, so the runtime loads it. */
void lane_use(struct lane *lane, cl_program program);
/* Waits for the queue, and compares all that was read. */
void lane_finish(struct lane *lane);
/* Makes the later commands of NEXT wait for the earlier ones of LANE. */
void lane_hand_over(struct lane *lane, struct lane *next);

size_t lane_below(struct lane *lane, size_t limit);
/* Random bytes at any alignment, which last until lane_finish(). */
unsigned char *lane_bytes(struct lane *lane, size_t size);
/* Room for a read. lane_finish() compares it with what WANTED holds now. */
unsigned char *lane_expect(struct lane *lane, const void *wanted, size_t size, const char *what);

void require_same(const void *wanted, const void *got, size_t size, const char *what);

/* Gives the buffer random contents: through the host pointer if FLAGS ask for one. */
struct buffer *buffer_new(struct lane *lane, cl_mem_flags flags, size_t size);
/*
 * Uses a host pointer that is also a board address, 1 MiB. The static arrays of a program that is
 * not position-independent have such addresses. A process can have one such buffer.
 */
struct buffer *buffer_new_low(struct lane *lane, size_t size);
/* Compares the whole buffer first. */
void buffer_free(struct lane *lane, struct buffer *buffer);

/* None of these waits. EVENT may be NULL. */
void lane_write(struct lane *lane, struct buffer *to, size_t offset, size_t size, cl_event *event);
void lane_read(struct lane *lane, const struct buffer *from, size_t offset, size_t size,
	       cl_event *event);
void lane_copy(struct lane *lane, const struct buffer *from, size_t from_offset, struct buffer *to,
	       size_t to_offset, size_t size);
void lane_add(struct lane *lane, const struct buffer *from, struct buffer *to, cl_event *event);

/* What the kernel does to that many bytes. */
void shadow_add(const struct lane *lane, const unsigned char *from, unsigned char *to, size_t size);

#endif
