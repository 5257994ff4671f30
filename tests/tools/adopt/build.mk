# SPDX-License-Identifier: MIT

ACME_STANDIN := build/guest/acme/aclpci_acme_a10_drv.ko
TEST_PROGRAMS += $(ACME_STANDIN)

$(ACME_STANDIN): $(wildcard tests/tools/adopt/vendor/*) build/deps/linux-6.1/stamp
	@mkdir -p $(@D)
	@cp -sf $(abspath $(filter tests/%,$^)) $(@D)
	$(MAKE) -C build/deps/linux-6.1/headers M=$(abspath $(@D)) modules

build/tests/unit/header: $(call objects,tools/bsp/header.c)
