# SPDX-License-Identifier: MIT
# What the installation tests take into the guest.

INSTALL_PARTS := build/tests/packaging
PACKAGED := Makefile Kbuild dkms.conf $(shell find debian driver mmd packaging tools udev -type f)

.PHONY: install-test-parts
test-all-parts: install-test-parts
install-test-parts: build/guest/vendor/aclpci_a10_ref_drv.ko \
	$(addprefix $(INSTALL_PARTS)/,$(VERSION)/stamp $(VERSION).1/stamp $(VERSION)/rpms $(VERSION).1/rpms \
		linux-6.1.tar linux-6.12.tar \
		dpkg/status dkms.deb hot)

# Only the guest installs it: on the host, it would hook into every kernel upgrade.
build/deps/dkms/dkms.deb:
	mkdir -p $(@D)
	cd $(@D) && apt-get -qq -o APT::Sandbox::User="$$(id -un)" download dkms && mv dkms_*.deb $(@F)

$(INSTALL_PARTS)/%/stamp: $(PACKAGED)
	@mkdir -p $(@D)
	$(MAKE) deb VERSION=$* PACKAGE_DIR=$(@D) >$(@D)/log 2>&1 || { cat $(@D)/log; false; }
	@touch $@

$(INSTALL_PARTS)/%/rpms: $(PACKAGED) $(INSTALL_PARTS)/%/stamp
	tests/packaging/make-rpm VERSION=$* PACKAGE_DIR=$(@D) >$@.log 2>&1 || { cat $@.log; false; }
	@touch $@

# The headers as one file, because the guest is slow to open each of the host's files.
$(INSTALL_PARTS)/linux-%.tar: build/deps/linux-%/stamp
	@mkdir -p $(@D)
	cd $(<D)/root && tar -cf $(abspath $@) boot/config-* usr/src/* usr/lib/linux-kbuild-* \
		lib/modules/*/build lib/modules/*/source lib/modules/*/modules.builtin \
		lib/modules/*/modules.builtin.modinfo lib/modules/*/modules.order

# The host's package database, cut down to what ours and DKMS depend on: the guest would spend a
# minute reading the whole of it.
NEEDED := base-files dpkg-dev gcc kmod libc6:amd64 libelf1:amd64 libkmod2:amd64 libpci3:amd64 \
	libexpat1:amd64 libglib2.0-0:amd64 libudev1:amd64 lsb-release make passwd patch udev
$(INSTALL_PARTS)/dpkg/status: /var/lib/dpkg/status
	mkdir -p $(@D)/info $(@D)/updates
	cp -t $(@D)/info $(addprefix $(<D)/info/,format $(NEEDED:=.list))
	dpkg-query --status $(NEEDED) >$@

# Its scripts only clear up after older versions, which takes the guest a minute.
$(INSTALL_PARTS)/dkms.deb: build/deps/dkms/dkms.deb
	@mkdir -p $(@D)
	dpkg-deb --raw-extract $< $@.d
	$(RM) $@.d/DEBIAN/p*
	dpkg-deb --root-owner-group --build $@.d $@ >/dev/null
	$(RM) -r $@.d

$(INSTALL_PARTS)/hot: tests/packaging/hot-files /var/lib/dpkg/status
	@mkdir -p $(@D)
	$< >$@
