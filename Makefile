# SPDX-License-Identifier: MIT
# Each folder's build.mk adds its own targets. All output goes under build/.

ifneq ($(filter 3.% 4.0 4.0.%,$(MAKE_VERSION)),)
$(error aclhost needs GNU make 4.1 or later, and this is $(MAKE_VERSION))
endif

VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' dkms.conf)

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion $(if $(CI),-Werror)
ALL_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DACLHOST_VERSION='"$(VERSION)"' -I. $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 -pthread -fPIC $(WARNINGS) $(CFLAGS)

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean

all:

# The objects of the given sources.
objects = $(patsubst %.c,build/obj/%.o,$(1))

build/obj/checked:
	@packaging/check-toolchain $(CC) $(ALL_CPPFLAGS)
	@mkdir -p $(@D) && touch $@

build/obj/%.o: %.c | build/obj/checked
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

include $(filter-out tests/%,$(sort $(wildcard */build.mk))) tests/build.mk
# The source archive leaves it out.
-include .ci/lint.mk
-include $(shell find build/obj -name '*.d' 2>/dev/null)

# After the includes, because each of them adds to the list.
test-programs: $(TEST_PROGRAMS)

# build/deps holds downloads, which are slow to get again.
clean:
	$(RM) -r $(filter-out build/deps,$(wildcard build/*))
