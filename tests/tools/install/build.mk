# SPDX-License-Identifier: MIT

VENDOR_STANDIN := build/guest/vendor/aclpci_a10_ref_drv.ko
TEST_PROGRAMS += $(VENDOR_STANDIN)

$(VENDOR_STANDIN): $(wildcard tests/tools/install/vendor/*) build/deps/linux-6.1/stamp
	@mkdir -p $(@D)
	@cp -sf $(abspath $(filter tests/%,$^)) $(@D)
	$(MAKE) -C build/deps/linux-6.1/headers M=$(abspath $(@D)) modules

# The module of release 0.2.0, which today's library refuses. It needs the git history.
OLD_RELEASE := 44a43ac
OLD_MODULE := build/guest/released/driver/aclhost.ko
test-all-parts: $(OLD_MODULE)

$(OLD_MODULE): build/deps/linux-6.1/stamp
	@mkdir -p $(@D)
	if git cat-file -e $(OLD_RELEASE) 2>/dev/null; then \
		git archive $(OLD_RELEASE) Kbuild dkms.conf driver | tar -x -C $(@D)/.. && \
		$(MAKE) -C build/deps/linux-6.1/headers M=$(abspath $(@D)/..) modules; \
	fi
