# SPDX-License-Identifier: MIT

CHAOS_SUPPORT := tests/chaos/support.c tests/driver/support.c tests/model/control.c
CHAOS_SUITES := $(filter-out $(CHAOS_SUPPORT),$(wildcard tests/chaos/*.c))
CHAOS_PROGRAMS := $(CHAOS_SUITES:%.c=build/%)
TEST_PROGRAMS += $(CHAOS_PROGRAMS)

$(call objects,$(CHAOS_SUITES)): build/deps/kselftest/stamp
$(call objects,$(CHAOS_SUITES)): ALL_CPPFLAGS += $(KSELFTEST_CFLAGS)

$(CHAOS_PROGRAMS): build/%: build/obj/%.o $(CORE_OBJECTS) \
		$(call objects,$(CHAOS_SUPPORT) tests/driver/design.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)
