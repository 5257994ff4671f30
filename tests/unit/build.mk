# SPDX-License-Identifier: MIT

UNIT_SOURCES := $(wildcard tests/unit/*.c)
UNIT_PROGRAMS := $(UNIT_SOURCES:%.c=build/%)
TEST_PROGRAMS += $(UNIT_PROGRAMS)

$(call objects,$(UNIT_SOURCES)): build/deps/kselftest/stamp
$(call objects,$(UNIT_SOURCES)): ALL_CPPFLAGS += $(KSELFTEST_CFLAGS)

$(UNIT_PROGRAMS): build/%: build/obj/%.o $(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)
