# SPDX-License-Identifier: MIT

DRIVER_SUPPORT := tests/driver/support.c tests/model/control.c
DRIVER_SUITES := $(filter-out $(DRIVER_SUPPORT) tests/driver/design.c,$(wildcard tests/driver/*.c))
DRIVER_PROGRAMS := $(DRIVER_SUITES:%.c=build/%)
TEST_PROGRAMS += $(DRIVER_PROGRAMS) build/tests/driver/abi32

$(call objects,$(DRIVER_SUITES)): build/deps/kselftest/stamp
$(call objects,$(DRIVER_SUITES)): ALL_CPPFLAGS += $(KSELFTEST_CFLAGS)

$(DRIVER_PROGRAMS): build/%: build/obj/%.o $(CORE_OBJECTS) \
		$(call objects,$(DRIVER_SUPPORT) tests/driver/design.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

build/tests/driver/%32: tests/driver/%.c $(DRIVER_SUPPORT) tests/driver/support.h \
		driver/uapi/aclhost.h build/deps/kselftest/stamp
	@mkdir -p $(@D)
	$(CC) -m32 $(ALL_CPPFLAGS) $(KSELFTEST_CFLAGS) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^)
