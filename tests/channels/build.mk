# SPDX-License-Identifier: MIT

CHANNEL_PROGRAMS := $(addprefix build/tests/channels/,driver library pipes)
CHANNEL_SUITES := $(call objects,tests/channels/driver.c tests/channels/library.c)
TEST_PROGRAMS += $(CHANNEL_PROGRAMS)

$(CHANNEL_SUITES): build/deps/kselftest/stamp
$(CHANNEL_SUITES): ALL_CPPFLAGS += $(KSELFTEST_CFLAGS)

build/tests/channels/driver: $(CORE_OBJECTS) \
	$(call objects,tests/driver/support.c tests/driver/design.c tests/model/control.c)
build/tests/channels/library: $(MMD_CLIENT) $(call objects,tests/mmd/support.c tests/model/control.c)
build/tests/channels/pipes: $(CORE_OBJECTS)
build/tests/channels/pipes: LDLIBS += -lOpenCL

$(CHANNEL_PROGRAMS): build/%: build/obj/%.o
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) $(CORE_LIBS) $(MMD_CLIENT_LIBS)
