# SPDX-License-Identifier: MIT

TEST_PROGRAMS += build/tests/tools/list/unkillable.so
build/tests/tools/list/unkillable.so: build/obj/tests/tools/list/unkillable.o
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -o $@ $^
