# SPDX-License-Identifier: MIT
# The entry points first get a test bed, and only then build, in a make of their own.

.PHONY: packages demo demo-here demo-parts test-programs
.PHONY: test test-parts test-all test-all-parts test-release test-release-parts
.PHONY: test-here test-all-here test-release-here

GUEST := model images build/guest/6.1/driver/aclhost.ko
# A job for each CPU, unless the caller has chosen.
SUBMAKE_FLAGS = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
# The limit for a job of make test. The longest needs under two minutes on two busy CPUs.
JOB_SECONDS ?= 300

include tests/lib/build.mk
include $(filter-out tests/lib/%,$(sort $(shell find tests/*/ -name build.mk)))

packages:
	@tests/vm/deps packages build vm test lint

demo-parts: $(GUEST) all examples
demo:
	+@tests/vm/host 'build vm' make --no-print-directory demo-here
demo-here:
	@$(MAKE) -s $(SUBMAKE_FLAGS) demo-parts
	tests/vm/run --board a10 --board 520n --fast -- examples/demo

test-parts: $(GUEST) all examples test-programs sanitized-asan sanitized-tsan
test-all-parts: test-parts build/guest/debug/driver/aclhost.ko
test-release-parts: test-all-parts build/guest/planted/planted.ko

test test-all test-release:
	+@tests/vm/host 'build vm test' make --no-print-directory $@-here

test-here: RUN_FLAGS = --limit $(JOB_SECONDS)
test-all-here: RUN_FLAGS = --all
test-release-here: RUN_FLAGS = --release
# tests/vm/run would get 6.12 by itself, but the download would count against a job's limit.
test-here test-all-here test-release-here:
	@$(MAKE) -s $(SUBMAKE_FLAGS) build/guest/6.12/driver/aclhost.ko $(@:here=parts)
	@ACLHOST_VM_NO_BUILD=1 tests/run $(RUN_FLAGS) $(if $(SKIPS),--skips $(SKIPS)) $(TESTS)

# For a build with other flags: a tree of links to the sources, with a build folder of its own.
LINK_TREES := $(patsubst %,build/%/links,asan tsan gcc7)
.PHONY: $(LINK_TREES)
$(LINK_TREES):
	@mkdir -p $(@D)/build
	@ln -sfr -t $(@D) .ci $(filter-out build,$(wildcard *))
	@ln -sfr -t $(@D)/build build/deps
