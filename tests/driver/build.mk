# SPDX-License-Identifier: MIT

SUPPORT_32 := tests/lib/driver.c tests/lib/seeded.c tests/model/control.c
TEST_PROGRAMS += build/tests/driver/abi32 build/tests/driver/ioctls32

build/tests/driver/%32: tests/driver/%.c $(SUPPORT_32) $(SUPPORT_32:.c=.h) driver/uapi/aclhost.h \
		build/deps/kselftest/stamp
	@mkdir -p $(@D)
	$(CC) -m32 $(ALL_CPPFLAGS) $(KSELFTEST_CFLAGS) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^)

build/guest/planted/planted.ko: $(wildcard tests/driver/debug/planted/*) build/deps/linux-debug/stamp
	@mkdir -p $(@D)
	@cp -sf $(abspath $(filter tests/%,$^)) $(@D)
	$(MAKE) -C build/deps/linux-debug/headers M=$(abspath $(@D)) modules
