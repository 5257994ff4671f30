# SPDX-License-Identifier: MIT
# make fuzz runs libFuzzer on the readers. make test has their seeded property tests.

.PHONY: fuzz

FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang

READER_SOURCES := tests/unit/fuzz/readers.c $(addprefix mmd/core/,error.c line.c span.c) \
	tools/cmd/inspect/argument_names.c tools/lib/embedded.c tools/lib/xml.c tests/unit/fuzz/bsp.c \
	$(addprefix tools/bsp/,compare.c header.c variant.c) \
	$(wildcard mmd/core/image/*.c)
READER_HEADERS := $(wildcard $(READER_SOURCES:.c=.h))
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

build/tests/unit/fuzz/fuzzer: $(READER_SOURCES) $(READER_HEADERS)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(ALL_CPPFLAGS) $(GLIB_CPPFLAGS) $(ALL_CFLAGS) $(SANITIZE) -fsanitize=fuzzer -o $@ $(READER_SOURCES) -lelf -lexpat -lglib-2.0

build/tests/unit/fuzz/properties: tests/unit/fuzz/properties.c tests/unit/fuzz/generator.c tests/unit/fuzz/generator.h \
		$(READER_SOURCES) $(READER_HEADERS) build/deps/kselftest/stamp
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(GLIB_CPPFLAGS) $(KSELFTEST_CFLAGS) $(ALL_CFLAGS) $(SANITIZE) -o $@ $(filter %.c,$^) -lelf -lexpat -lglib-2.0

# An object file with two images, as small as a SYCL program can be.
SYCL_SEED := build/tests/unit/fuzz/sycl.o
$(SYCL_SEED): build/images/samples/plain.aocx build/images/samples/simulator.aocx
	@mkdir -p $(@D)
	{ echo '.section "__CLANG_OFFLOAD_BUNDLE__sycl-spir64_fpga"'; printf '.incbin "%s"\n' $^; } | $(AS) -o $@

TEST_PROGRAMS += build/tests/unit/fuzz/properties $(SYCL_SEED)

# The limits make a slow or greedy input a finding too. Findings are left in build/fuzz/.
fuzz:
	@tests/vm/deps packages build fuzz
	@$(MAKE) -s $(SUBMAKE_FLAGS) images build/tests/unit/fuzz/fuzzer $(SYCL_SEED)
	@mkdir -p build/fuzz/corpus
	cp tests/model/images/*.autodiscovery tests/model/images/*.xml tests/unit/fuzz/seeds/* $(SYCL_SEED) \
		build/fuzz/corpus/
	build/tests/unit/fuzz/fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=10 \
		-malloc_limit_mb=16 -print_final_stats=1 -artifact_prefix=build/fuzz/ \
		build/fuzz/corpus build/images/samples
