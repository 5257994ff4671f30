// SPDX-License-Identifier: MIT
/* An Arria 10 and a Stratix 10 in one context. They are the model's boards 0 and 2. */
#include "tests/mmd/opencl/suite/fixture.h"

/* Each image has a clock of its own, and the model objects to a launch on any other. */
static void use_both(const char *order)
{
	const uint64_t violations = knob(0, "violations") + knob(2, "violations");

	OK(setenv("ACLHOST_VISIBLE_BOARDS", order, 1));
	rig_open(0, BOARDS);
	for (unsigned int device = 0; device < BOARDS; device++) {
		add_once(device);
		OK(clReleaseProgram(rig.program[device]));
		rig.program[device] = rig_program(device, "vector_add-2");
		add_once(device);
	}
	rig_close();
	GIVES(violations, knob(0, "violations") + knob(2, "violations"));
}

TEST(share_a_context)
{
	use_both("0,2");
}

TEST(share_a_context_in_the_other_order)
{
	use_both("2,0");
}

TEST_HARNESS_MAIN
