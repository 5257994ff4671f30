# SPDX-License-Identifier: MIT
# BENCH="words" picks rows. PEER_A10 and PEER_S10 name another stack; see docs/dev/benchmark.md.

.PHONY: bench bench-doc bench-calibrate bench-parts

BENCH_PROGRAMS := $(patsubst %.c,build/%,$(wildcard tests/bench/alone/*.c))
BENCH_IMAGES := $(foreach board,a10 s10,$(addprefix build/images/bench/$(board)/,empty.aocx large.aocx))

build/tests/bench/measure: $(call objects,$(wildcard tests/bench/*.c)) $(SUPPORT)
	$(link_test)

$(BENCH_PROGRAMS): build/%: build/obj/%.o $(SUPPORT)
	$(link_test)

BENCH_IMAGE_empty := --design tests/bench/empty.design
BENCH_IMAGE_large := --large
$(BENCH_IMAGES): build/images/bench/%.aocx: build/tests/mkaocx tests/bench/empty.design
	@mkdir -p $(@D)
	$< $(BENCH_IMAGE_$(*F)) $(*D) $@

bench-parts: $(GUEST) all build/tests/bench/measure $(BENCH_PROGRAMS) $(BENCH_IMAGES)
bench: private BENCH_SCRIPT := run $(BENCH)
bench-doc: private BENCH_SCRIPT := update-doc
bench-calibrate: private BENCH_SCRIPT := calibrate
bench bench-doc bench-calibrate:
	@tests/vm/deps packages build vm test
	@$(MAKE) -s $(SUBMAKE_FLAGS) bench-parts
	@tests/bench/$(BENCH_SCRIPT)
