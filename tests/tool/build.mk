# SPDX-License-Identifier: MIT

TOOL_TEST_PROGRAMS := build/tests/tool/holder build/tests/tool/library
TEST_PROGRAMS += $(TOOL_TEST_PROGRAMS)

build/obj/tests/tool/library.o: build/deps/kselftest/stamp
build/obj/tests/tool/library.o: ALL_CPPFLAGS += $(KSELFTEST_CFLAGS)
build/tests/tool/library: $(MMD_OBJECTS) $(call objects,mmd/version.c tests/model/control.c)

$(TOOL_TEST_PROGRAMS): build/%: build/obj/%.o $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)
