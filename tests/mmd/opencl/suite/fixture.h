/* SPDX-License-Identifier: MIT */
#ifndef TESTS_MMD_OPENCL_SUITE_FIXTURE_H
#define TESTS_MMD_OPENCL_SUITE_FIXTURE_H

#include "kselftest_harness.h"

#include "tests/mmd/opencl/suite/gaps.h"
#include "tests/mmd/opencl/suite/steps.h"

#define BUFFER_SIZE (384 * KIB) /* too much for a transfer that ends within its call */

/*
 * Gives each test two lanes, on board 0 and on the last of the boards, and a buffer that each has
 * written. Both buffers are compared with their shadows afterwards.
 */
#define LANES_FIXTURE(name, boards)                                 \
	FIXTURE(name)                                               \
	{                                                           \
		struct lane *lane, *second;                         \
		struct buffer *a, *b;                               \
	};                                                          \
	FIXTURE_SETUP(name)                                         \
	{                                                           \
		rig_open(0, boards);                                \
		self->lane = lane_new(0, 1);                        \
		self->second = lane_new((boards)-1, 2);             \
		self->a = buffer_new(self->lane, 0, BUFFER_SIZE);   \
		self->b = buffer_new(self->second, 0, BUFFER_SIZE); \
		lane_finish(self->lane);                            \
		lane_finish(self->second);                          \
	}                                                           \
	FIXTURE_TEARDOWN(name)                                      \
	{                                                           \
		lane_finish(self->second);                          \
		buffer_free(self->lane, self->a);                   \
		buffer_free(self->second, self->b);                 \
		lane_free(self->lane);                              \
		lane_free(self->second);                            \
		rig_close();                                        \
	}

#endif
