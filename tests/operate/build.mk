# SPDX-License-Identifier: MIT

TEST_PROGRAMS += build/tests/operate/marks

build/tests/operate/marks: $(call objects,tests/operate/marks.c) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)
