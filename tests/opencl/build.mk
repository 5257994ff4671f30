# SPDX-License-Identifier: MIT

TEST_PROGRAMS += build/tests/opencl/meter

build/tests/opencl/meter: $(call objects,tests/opencl/meter.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lOpenCL
