// SPDX-License-Identifier: MIT
#include "tests/mmd/opencl/suite/gaps.h"

#include <stdlib.h>
#include <string.h>

#include "mmd/runtime/release.h"
#include "tests/mmd/opencl/suite/rig.h"

/* The first and the last release in which each was seen. */
static const struct {
	uint32_t first, last;
	const char *reason;
} gaps[GAPS] = {
	[GAP_USM] = { RELEASE(19, 1), RELEASE(19, 1), "the runtime has no USM" },
	[GAP_BUFFER_PROPERTIES] = { RELEASE(19, 1), RELEASE(19, 1),
				    "the runtime lacks clCreateBufferWithPropertiesINTEL" },
	[GAP_COPY_WITHIN] = { RELEASE(19, 1), RELEASE(19, 1),
			      "the runtime's copy within one buffer does nothing, so random sequences leave it out too" },
	[GAP_UNEQUAL_PITCHES] = { RELEASE(19, 1), RELEASE(19, 1),
				  "the runtime checks a target's slices against the source's rows, so random rectangles have equal pitches too" },
	[GAP_HOST_SUB_BUFFER] = { RELEASE(19, 1), RELEASE(19, 1),
				  "the runtime gives kernels a sub-buffer of a host pointer without its data" },
	[GAP_IMAGE_REFERENCES] = { RELEASE(19, 1), RELEASE(19, 1),
				   "the runtime keeps a reference to each image that it fills or copies, and so never closes the board" },
	[GAP_COMMAND_FROM_CALLBACK] = { RELEASE(19, 1), RELEASE(19, 1),
					"the runtime loses a command that an event's callback starts" },
	[GAP_QUERY_FROM_CALLBACK] = { RELEASE(19, 1), RELEASE(19, 1),
				      "the runtime crashes if an event ends while its callback calls the runtime" },
	[GAP_OUT_OF_ORDER] = { RELEASE(19, 1), RELEASE(19, 1),
			       "the runtime has no out-of-order queues" },
	[GAP_WAITING_FILL] = { RELEASE(19, 1), RELEASE(19, 1),
			       "the runtime crashes if a fill has to wait, so random sequences leave fills out too" },
	[GAP_FILL_REFERENCES] = { RELEASE(19, 1), RELEASE(19, 1),
				  "the runtime never closes the board after a fill" },
	[GAP_PROGRAM_REFERENCE] = { RELEASE(2022, 1), RELEASE(2025, 0),
				    "the runtime drops a reference to a program that it loads at once" },
};

static uint32_t release(void)
{
	cl_platform_id platform;
	const char *number;
	char text[256];

	OK(clGetPlatformIDs(1, &platform, NULL));
	OK(clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof(text), text, NULL));
	number = strrchr(text, ' ');
	return number ? runtime_release_number(span_of(number + 1)) : 0;
}

const char *gap_reason(enum gap gap)
{
	uint32_t number = release();

	if (!strcmp(getenv("SUITE_GAPS") ?: "", "try"))
		return NULL;
	return number >= gaps[gap].first && number <= gaps[gap].last ? gaps[gap].reason : NULL;
}
