# SPDX-License-Identifier: MIT

SUITE_SUPPORT := $(addprefix tests/mmd/opencl/suite/,gaps.c rig.c shadow.c steps.c)
$(filter build/tests/mmd/opencl/suite/%,$(PLAIN_PROGRAMS)): $(call objects,$(SUITE_SUPPORT))
