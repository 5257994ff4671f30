# SPDX-License-Identifier: MIT
# What the installation tests take into the guest.

INSTALL_PARTS := build/tests/install
PACKAGED := Makefile Kbuild dkms.conf $(shell find debian driver mmd packaging tools udev -type f)

.PHONY: install-test-parts
test-all-parts: install-test-parts
install-test-parts: build/deps/dkms/dkms.deb build/guest/vendor/aclpci_a10_ref_drv.ko \
	$(addprefix $(INSTALL_PARTS)/,$(VERSION)/stamp $(VERSION).1/stamp linux-6.1.tar linux-6.12.tar)

# Only the guest installs it: on the host, it would hook into every kernel upgrade.
build/deps/dkms/dkms.deb:
	mkdir -p $(@D)
	cd $(@D) && apt-get -qq -o APT::Sandbox::User="$$(id -un)" download dkms && mv dkms_*.deb $(@F)

$(INSTALL_PARTS)/%/stamp: $(PACKAGED)
	@mkdir -p $(@D)
	$(MAKE) deb VERSION=$* PACKAGE_DIR=$(@D) >$(@D)/log 2>&1 || { cat $(@D)/log; false; }
	@touch $@

# The headers as one file, because the guest is slow to open each of the host's files.
$(INSTALL_PARTS)/linux-%.tar: build/deps/linux-%/stamp
	@mkdir -p $(@D)
	cd $(<D)/root && tar -cf $(abspath $@) boot/config-* usr/src/* usr/lib/linux-kbuild-* \
		lib/modules/*/build lib/modules/*/source lib/modules/*/modules.builtin \
		lib/modules/*/modules.builtin.modinfo lib/modules/*/modules.order
