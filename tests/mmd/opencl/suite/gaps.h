/* SPDX-License-Identifier: MIT */
/* What some of Intel's runtimes lack, or get wrong in a way that no MMD can mend. */
#ifndef TESTS_MMD_OPENCL_SUITE_GAPS_H
#define TESTS_MMD_OPENCL_SUITE_GAPS_H

enum gap {
	GAP_USM,
	GAP_BUFFER_PROPERTIES,
	GAP_COPY_WITHIN,
	GAP_UNEQUAL_PITCHES,
	GAP_HOST_SUB_BUFFER,
	GAP_IMAGE_REFERENCES,
	GAP_COMMAND_FROM_CALLBACK,
	GAP_QUERY_FROM_CALLBACK,
	GAP_OUT_OF_ORDER,
	GAP_WAITING_FILL,
	GAP_FILL_REFERENCES,
	GAP_PROGRAM_REFERENCE,
	GAPS
};

/* Why the runtime at hand cannot do it, or NULL if it can. */
const char *gap_reason(enum gap gap);

/* A step that random sequences leave out has a test of its own with this, which names it. */
#define SKIP_FOR(gap)                                        \
	do {                                                 \
		if (gap_reason(gap))                         \
			SKIP(return, "%s", gap_reason(gap)); \
	} while (0)

#endif
