# SPDX-License-Identifier: MIT

TEST_PROGRAMS += build/tests/program/client build/tests/program/buffers

build/tests/program/client: $(call objects,tests/program/client.c) $(MMD_CLIENT)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(MMD_CLIENT_LIBS)

build/tests/program/buffers: $(call objects,tests/program/buffers.c) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lOpenCL $(CORE_LIBS)
