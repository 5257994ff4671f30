# SPDX-License-Identifier: MIT

UDEV_TEST_PROGRAMS := build/tests/udev/allow_device build/tests/udev/open_name
TEST_PROGRAMS += $(UDEV_TEST_PROGRAMS)

build/tests/udev/open_name: $(call objects,mmd/loader/loader.c mmd/core/error.c)

$(UDEV_TEST_PROGRAMS): build/%: build/obj/%.o
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -ldl
