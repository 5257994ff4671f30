# SPDX-License-Identifier: MIT

TOOL_TEST_PROGRAMS := build/tests/tool/holder build/tests/tool/library build/tests/tool/placement
TOOL_TEST_LIBRARIES := build/tests/tool/fake_mmd.so build/tests/tool/on_fast.so
TEST_PROGRAMS += $(TOOL_TEST_PROGRAMS) $(TOOL_TEST_LIBRARIES)

build/obj/tests/tool/library.o build/obj/tests/tool/placement.o: build/deps/kselftest/stamp
build/obj/tests/tool/%.o: ALL_CPPFLAGS += $(KSELFTEST_CFLAGS)
build/tests/tool/library: $(MMD_OBJECTS) $(call objects,mmd/version.c tests/model/control.c)
build/tests/tool/placement: $(MMD_OBJECTS) $(call objects,mmd/version.c)

$(TOOL_TEST_PROGRAMS): build/%: build/obj/%.o $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

$(TOOL_TEST_LIBRARIES): build/%.so: build/obj/%.o
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -o $@ $^
