# SPDX-License-Identifier: MIT
# FILES="a.c b.h" narrows lint-format and lint-tidy. Warnings are errors with CI=true.

.PHONY: lint lint-circles lint-driver lint-fallbacks lint-oldest lint-format lint-tidy lint-shell lint-python \
	tidy-files

LINT_TREE = $(shell find . -name build -prune -o -name .git -prune -o -type f -printf '%P\n')
FILES = $(filter-out .ci/% driver/% tests/driver/debug/planted/% tests/tools/install/vendor/% \
	tests/tools/adopt/vendor/%,$(filter %.c %.cpp %.h,$(LINT_TREE)))
SCRIPTS = $(shell grep -lIE '^\#(!/.*sh\b| shellcheck shell=)' $(filter-out %.md,$(LINT_TREE)))

lint:
	@tests/vm/deps packages build vm test lint
	@$(MAKE) -k -Otarget $(SUBMAKE_FLAGS) lint-format lint-shell lint-python lint-tidy lint-driver \
		lint-fallbacks lint-oldest lint-circles

# Sparse never fails a build, so any diagnostic in the log counts.
lint-driver: build/deps/kselftest/stamp build/deps/linux-6.1/stamp
	perl build/deps/kselftest/checkpatch.pl --strict --no-tree --terse --show-types \
		-f $(filter driver/%.c driver/%.h,$(LINT_TREE)) \
		$(if $(CI),,|| true)
	@mkdir -p build/lint
	$(MAKE) -s module KDIR=$(CURDIR)/build/deps/linux-6.1/headers MODULE_DIR=build/lint/module \
		W=1 C=2 >build/lint/driver.log 2>&1 || \
		{ cat build/lint/driver.log; false; }
	! grep -E '(warning|error):' build/lint/driver.log $(if $(CI),,|| true)

# The driver as if the kernel lacked everything. A fallback that is a function gets another name,
# since this kernel has the real one.
build/lint/lacks.h: driver/compat.h .ci/old-kernel.h
	@mkdir -p $(@D)
	@{ cat .ci/old-kernel.h; grep -o 'LACKS_[A-Z0-9_]\+' $< | sort -u | sed 's/^/#define /'; \
		sed -n 's/^static inline [^(]*\b\([a-z0-9_]\+\)(.*/#define \1 fallback_\1/p' $<; } >$@

lint-fallbacks: build/lint/lacks.h build/deps/linux-6.1/stamp
	@$(RM) build/lint/fallbacks/driver/lacks.h
	$(MAKE) -s module KDIR=$(CURDIR)/build/deps/linux-6.1/headers MODULE_DIR=build/lint/fallbacks \
		cmd_features='cp $(abspath $<) $$@' W=1
	cmp $< build/lint/fallbacks/driver/lacks.h

# Debian 11's headers are the oldest in Debian's archive.
lint-oldest: build/guest/5.10/driver/aclhost.ko

lint-circles: lint-driver $(MMD_OBJECTS) $(CORE_OBJECTS) $(TOOL_OBJECTS)
	@.ci/circles $(filter %.o,$^)
	@.ci/circles $(patsubst %.c,build/lint/module/%.o,$(filter-out %/features.c,$(wildcard driver/*.c)))

lint-format:
	@clang-format --dry-run $(if $(CI),--Werror) $(FILES)

lint-shell:
	@shellcheck -x $(SCRIPTS) $(if $(CI),,|| true)

lint-python:
	@pyflakes3 $(filter %.py,$(LINT_TREE)) $(if $(CI),,|| true)

lint-tidy:
	@$(MAKE) -k -Otarget $(SUBMAKE_FLAGS) tidy-files

tidy-files: $(addprefix tidy/,$(filter %.c,$(FILES)))
	@:

# Only the tests wait for the downloaded headers.
$(addprefix tidy/,$(filter tests/%.c,$(FILES))): build/deps/kselftest/stamp build/deps/qemu/stamp

# QEMU's headers hide some of the system's, so only the files that use them get its flags.
# The path analyzer spares the suites: it spends nine tenths of their time in the harness's macros.
tidy/%: %
	@clang-tidy --quiet $(if $(CI),--warnings-as-errors='*') \
		$(if $(shell grep -l TEST_HARNESS_MAIN $<),--checks='-clang-analyzer-*') \
		$< -- -fno-caret-diagnostics $(ALL_CPPFLAGS) $(GLIB_CPPFLAGS) -std=gnu11 -pthread $(KSELFTEST_CFLAGS) \
		$(if $(shell grep -l qemu/osdep.h $<),$(QEMU_CFLAGS))
