# SPDX-License-Identifier: MIT
# Downloads, and the driver for each guest kernel.

QEMU_INCLUDES := generated source source/include source/linux-headers
QEMU_CFLAGS = $(addprefix -isystem build/deps/qemu/,$(QEMU_INCLUDES)) \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags glib-2.0 pixman-1))

build/deps/qemu/stamp build/deps/kselftest/stamp: build/deps/%/stamp:
	@tests/vm/deps $*

# The model must be built from the headers of the very QEMU that loads it.
QEMU_VERSION := $(shell dpkg-query -W -f '$${source:Version}' qemu-system-x86 2>/dev/null)
ifneq ($(QEMU_VERSION),$(shell cat build/deps/qemu/stamp 2>/dev/null))
.PHONY: build/deps/qemu/stamp
endif

build/deps/linux-%/stamp:
	@tests/vm/deps kernel $*

build/deps/linux-debug/stamp: tests/vm/debug.config
	@tests/vm/deps kernel debug
	@touch $@

# Kbuild takes seconds to find that there is nothing to do, so ask it only after a change.
build/guest/%/driver/aclhost.ko: build/deps/linux-%/stamp Kbuild $(shell find driver)
	$(if $(filter newest,$*),tests/vm/build-module $*,\
		$(MAKE) module KDIR=$(CURDIR)/build/deps/linux-$*/headers MODULE_DIR=build/guest/$* \
		$(if $(filter 5.10,$*),CC=gcc W=1))
	@touch -c $@

model: build/tests/tsc-khz
build/tests/tsc-khz: $(call objects,tests/vm/tsc-khz.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^
