# SPDX-License-Identifier: MIT

TEST_PROGRAMS += build/tests/tool/holder

build/tests/tool/holder: $(call objects,tests/tool/holder.c) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)
