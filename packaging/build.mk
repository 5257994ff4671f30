# SPDX-License-Identifier: MIT
# Installing, and the packages. With DESTDIR, files are copied and nothing else happens.

PREFIX ?= /usr/local
UDEVDIR ?= $(if $(filter /usr /usr/,$(PREFIX)),/usr/lib,/etc)/udev/rules.d
# DKMS looks nowhere else, whatever the prefix.
DKMS_SOURCE = /usr/src/aclhost-$(VERSION)
COMPLETION := share/bash-completion/completions/aclhost
PACKAGE_DIR ?= build/packages

ifneq ($(filter install% uninstall,$(MAKECMDGOALS)),)
ifneq ($(words $(PREFIX)) $(filter /%,$(PREFIX)),1 $(PREFIX))
$(error PREFIX must be an absolute path without blanks, not '$(PREFIX)')
endif
endif

.PHONY: install install-user install-check install-files install-source uninstall dist deb srpm rpm

install: install-files install-source
	$(if $(DESTDIR),,packaging/setup driver $(VERSION))
	$(if $(DESTDIR),,packaging/setup register '$(PREFIX)')

install-user: install-files
	$(if $(DESTDIR),,packaging/setup register '$(PREFIX)' --no-module)

install-check:
	$(if $(DESTDIR),,packaging/setup check $(MAKECMDGOALS))

# install(1) unlinks first, so a running job keeps the library that it has mapped.
install-files: install-check all
	install -D -t '$(DESTDIR)$(PREFIX)/bin' build/bin/aclhost
	packaging/copy-tree build/lib/aclhost '$(DESTDIR)$(PREFIX)/lib/aclhost'
	install -D -m 644 -t '$(DESTDIR)$(UDEVDIR)' $(UDEV_RULES)
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man1' build/share/aclhost.1
	install -D -m 644 build/share/aclhost.bash '$(DESTDIR)$(PREFIX)/$(COMPLETION)'
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/aclhost' README.md
	$(RM) -r '$(DESTDIR)$(PREFIX)/share/doc/aclhost/docs'
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/aclhost/docs' docs/*.*
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/doc/aclhost/docs/dev' docs/dev/*
	$(RM) -r '$(DESTDIR)$(PREFIX)/share/doc/aclhost/examples'
	$(foreach folder,metrics slurm slurm-23.02,packaging/copy-tree examples/$(folder) \
		'$(DESTDIR)$(PREFIX)/share/doc/aclhost/examples/$(folder)' &&) true

install-source: install-check
	$(RM) -r '$(DESTDIR)$(DKMS_SOURCE)'
	packaging/copy-tree driver '$(DESTDIR)$(DKMS_SOURCE)/driver'
	$(RM) '$(DESTDIR)$(DKMS_SOURCE)/driver/build.mk'
	install -m 644 -t '$(DESTDIR)$(DKMS_SOURCE)' Kbuild dkms.conf
	sed -i '/^PACKAGE_VERSION=/s/".*"/"$(VERSION)"/' '$(DESTDIR)$(DKMS_SOURCE)/dkms.conf'

uninstall: install-check
	$(if $(DESTDIR),,packaging/setup remove '$(PREFIX)' $(if $(PURGE),--purge))
	$(RM) -r '$(DESTDIR)$(DKMS_SOURCE)' \
		$(foreach path,bin/aclhost lib/aclhost share/man/man1/aclhost.1 share/doc/aclhost \
			$(COMPLETION),'$(DESTDIR)$(PREFIX)/$(path)') \
		$(foreach file,$(notdir $(UDEV_RULES)),'$(DESTDIR)$(UDEVDIR)/$(file)')

# The packages are built from this archive, so their tools never write in the checkout.
ARCHIVE = $(PACKAGE_DIR)/aclhost-$(VERSION).tar.gz
dist:
	@mkdir -p $(PACKAGE_DIR)
	tar -czf $(ARCHIVE) --sort=name --owner=0 --group=0 --mode=go=u-w \
		--transform 's,^,aclhost-$(VERSION)/,S' $(filter-out build,$(wildcard *))

deb: STAGE = $(PACKAGE_DIR)/aclhost-$(VERSION)
deb: dist
	$(RM) -r $(STAGE)
	tar -xzf $(ARCHIVE) -C $(PACKAGE_DIR)
	sed -i '1s/(.*)/($(VERSION))/' $(STAGE)/debian/changelog
	cd $(STAGE) && MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign --no-pre-clean
	$(RM) -r $(STAGE)

srpm: dist
	sed 's/@VERSION@/$(VERSION)/' packaging/aclhost.spec.in >$(PACKAGE_DIR)/aclhost.spec
	rpmbuild -bs --define '_topdir $(abspath $(PACKAGE_DIR))/rpm' \
		--define '_sourcedir %{_topdir}/..' --define '_srcrpmdir %{_topdir}/..' \
		$(PACKAGE_DIR)/aclhost.spec
	$(RM) -r $(PACKAGE_DIR)/rpm

rpm: srpm
	MAKEFLAGS= rpmbuild --rebuild $(RPMFLAGS) --define '_topdir $(abspath $(PACKAGE_DIR))/rpm' \
		--define 'debug_package %{nil}' $(PACKAGE_DIR)/aclhost-$(VERSION)-*.src.rpm
	mv $(PACKAGE_DIR)/rpm/RPMS/*/*.rpm $(PACKAGE_DIR)
	$(RM) -r $(PACKAGE_DIR)/rpm $(PACKAGE_DIR)/aclhost-$(VERSION)-*.src.rpm
