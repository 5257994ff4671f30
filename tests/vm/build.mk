# SPDX-License-Identifier: MIT
# Downloads. tests/vm/deps decides whether one is due, and leaves the stamp alone if not.

QEMU_INCLUDES := generated source source/include source/linux-headers
QEMU_CFLAGS = $(addprefix -isystem build/deps/qemu/,$(QEMU_INCLUDES)) \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags glib-2.0 pixman-1))
KSELFTEST_CFLAGS = -isystem build/deps/kselftest

.PHONY: FORCE
build/deps/qemu/stamp build/deps/kselftest/stamp: build/deps/%/stamp: FORCE
	@tests/vm/deps $*

build/deps/linux-%/stamp: FORCE
	@tests/vm/deps kernel $*
