# SPDX-License-Identifier: MIT

CHAOS_SUPPORT := tests/chaos/support.c tests/driver/support.c tests/model/control.c
CHAOS_SUITES := $(filter-out $(CHAOS_SUPPORT),$(wildcard tests/chaos/*.c))
CHAOS_PROGRAMS := $(filter-out %/signals,$(CHAOS_SUITES:%.c=build/%))
TEST_PROGRAMS += $(CHAOS_PROGRAMS) build/tests/chaos/signals build/tests/chaos/ioctls32

$(call objects,$(CHAOS_SUITES)): build/deps/kselftest/stamp
$(call objects,$(CHAOS_SUITES)): ALL_CPPFLAGS += $(KSELFTEST_CFLAGS)

$(CHAOS_PROGRAMS): build/%: build/obj/%.o $(CORE_OBJECTS) \
		$(call objects,$(CHAOS_SUPPORT) tests/driver/design.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

build/tests/chaos/signals: $(MMD_CLIENT) $(call objects,tests/chaos/signals.c tests/mmd/support.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(MMD_CLIENT_LIBS)

build/tests/chaos/ioctls32: tests/chaos/ioctls.c $(CHAOS_SUPPORT) $(CHAOS_SUPPORT:.c=.h) \
		driver/uapi/aclhost.h build/deps/kselftest/stamp
	@mkdir -p $(@D)
	$(CC) -m32 $(ALL_CPPFLAGS) $(KSELFTEST_CFLAGS) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^)
