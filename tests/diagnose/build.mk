# SPDX-License-Identifier: MIT

TEST_PROGRAMS += build/tests/diagnose/dead_line.so

build/tests/diagnose/dead_line.so: build/obj/tests/diagnose/dead_line.o
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -o $@ $^
