# SPDX-License-Identifier: MIT

TOOL_OBJECTS := $(call objects,tools/command.c tools/command_list.c $(wildcard tools/*/*.c tools/*/*/*.c))

# GLib 2.56 is that of RHEL 8. The library never uses it.
GLIB_CPPFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags glib-2.0 2>/dev/null)) \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56
$(foreach top,tools packaging tests,build/obj/$(top)/%.o): ALL_CPPFLAGS += $(GLIB_CPPFLAGS)

all: build/bin/aclhost build/share/aclhost.1 build/share/aclhost.bash

build/bin/aclhost: build/obj/tools/main.o
build/obj/packaging/describe: build/obj/packaging/describe.o
build/bin/aclhost build/obj/packaging/describe: $(TOOL_OBJECTS) $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS) -ldl -lexpat -lglib-2.0 -lkmod -lpci

build/share/%: packaging/%.in build/obj/packaging/describe
	@mkdir -p $(@D)
	build/obj/packaging/describe <$< >$@

include packaging/board-package.mk

# These two print the version.
$(call objects,tools/main.c tools/cmd/report/report.c): dkms.conf

# gcc 7 does not know their #pragma GCC unroll, which is only a hint.
$(call objects,tools/cmd/scrub.c tools/lib/memtest.c): ALL_CFLAGS += -Wno-unknown-pragmas
