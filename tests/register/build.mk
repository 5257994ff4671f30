# SPDX-License-Identifier: MIT

VENDOR_STANDIN := build/guest/vendor/aclpci_a10_ref_drv.ko
TEST_PROGRAMS += $(VENDOR_STANDIN)

$(VENDOR_STANDIN): $(wildcard tests/register/vendor/*) build/deps/linux-6.1/stamp
	@mkdir -p $(@D)
	@cp -su $(abspath $(filter tests/%,$^)) $(@D)
	$(MAKE) -C build/deps/linux-6.1/headers M=$(abspath $(@D)) modules

TEST_PROGRAMS += build/tests/register/interrupt.so

build/tests/register/interrupt.so: $(call objects,tests/register/interrupt.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -o $@ $^
