# SPDX-License-Identifier: MIT

DEBUG_SUITES := $(wildcard tests/debug/*.c)
DEBUG_PROGRAMS := $(DEBUG_SUITES:%.c=build/%)
TEST_PROGRAMS += $(DEBUG_PROGRAMS)

$(call objects,$(DEBUG_SUITES)): build/deps/kselftest/stamp
$(call objects,$(DEBUG_SUITES)): ALL_CPPFLAGS += $(KSELFTEST_CFLAGS)

$(DEBUG_PROGRAMS): build/%: build/obj/%.o $(CORE_OBJECTS) \
		$(call objects,tests/driver/support.c tests/driver/design.c tests/model/control.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

build/guest/planted/planted.ko: $(wildcard tests/debug/planted/*) build/deps/linux-debug/stamp
	@mkdir -p $(@D)
	@cp -su $(abspath $(filter tests/%,$^)) $(@D)
	$(MAKE) -C build/deps/linux-debug/headers M=$(abspath $(@D)) modules

# The library and the conformance programs once more, by the same rules. They get a tree of links
# to the sources, with a build folder of its own.
SANITIZE_asan := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_tsan := -fsanitize=thread

.PHONY: sanitized-asan sanitized-tsan conformance-parts
sanitized-asan sanitized-tsan: sanitized-%: build/deps/kselftest/stamp
	@mkdir -p build/$*/build
	@ln -sfr -t build/$* $(filter-out build,$(wildcard *))
	@ln -sfr -t build/$*/build build/deps
	$(MAKE) -C build/$* CFLAGS='-O1 -g $(SANITIZE_$*)' conformance-parts

conformance-parts: $(MMD_LIBRARIES) $(patsubst %.c,build/%,$(filter-out %/support.c,$(wildcard tests/mmd/*.c)))
