# SPDX-License-Identifier: MIT
# BENCH="words" picks rows. PEER_A10 and PEER_S10 name another stack; see docs/dev/benchmark.md.

.PHONY: bench bench-doc bench-calibrate bench-parts

BENCH_MEASURERS := build/tests/bench/direct/measure build/tests/bench/opencl/measure
BENCH_IMAGES := $(foreach board,a10 s10,\
	$(addprefix build/images/bench/$(board)/,empty.aocx empty-v19.aocx large.aocx))

build/tests/bench/direct/measure: $(call objects,$(wildcard tests/bench/direct/*.c))
build/tests/bench/opencl/measure: $(call objects,$(wildcard tests/bench/opencl/*.c))
$(BENCH_MEASURERS): $(call objects,$(wildcard tests/bench/lib/*.c)) $(SUPPORT)
	$(link_test)

build/tests/bench/cpu: build/obj/tests/bench/cpu.o $(SUPPORT)
	$(link_test)

BENCH_IMAGE_empty := --design tests/bench/empty.design
BENCH_IMAGE_empty-v19 := $(BENCH_IMAGE_empty) --rom-version 19
BENCH_IMAGE_large := --large
$(BENCH_IMAGES): build/images/bench/%.aocx: build/tests/mkaocx tests/bench/empty.design
	@mkdir -p $(@D)
	$< $(BENCH_IMAGE_$(*F)) $(*D) $@

bench-parts: $(GUEST) all examples $(BENCH_MEASURERS) build/tests/bench/cpu $(BENCH_IMAGES)
bench: private BENCH_SCRIPT := run $(BENCH)
bench-doc: private BENCH_SCRIPT := update-doc
bench-calibrate: private BENCH_SCRIPT := calibrate
bench bench-doc bench-calibrate:
	@tests/vm/deps packages build vm test
	@$(MAKE) -s $(SUBMAKE_FLAGS) bench-parts
	@tests/bench/$(BENCH_SCRIPT)
