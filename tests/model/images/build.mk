# SPDX-License-Identifier: MIT
.PHONY: images

IMAGES := $(foreach board,a10 s10 520n,$(addprefix build/images/$(board)/vector_add,\
	.aocx -newbase.aocx -2.aocx -corrupt.aocx)) \
	$(addprefix build/images/a10/,loopback.aocx vector_add-sdk18.aocx vector_add-noclock.aocx) \
	build/images/a10/vector_add-8gib.aocx build/images/s10/vector_add-32gib.aocx
# For the closed runtime of SDK 19.1, which reads no later version, and takes what it knows of
# arguments from the XML.
IMAGES += $(foreach board,a10 s10 520n,$(addprefix build/images/v19/$(board)/vector_add,\
	.aocx -newbase.aocx -2.aocx -corrupt.aocx))

# Each has its own hash, or the runtime would take it for loaded and skip programming.
image_hash = --rand-hash $(subst x,$(1),xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx)
IMAGE_vector_add-2 := $(call image_hash,2)
IMAGE_vector_add-newbase := $(call image_hash,3) --base-id 0x600dba5e
IMAGE_vector_add-corrupt := $(call image_hash,4) --corrupt
IMAGE_loopback := $(call image_hash,5) --loopback
IMAGE_vector_add-sdk18 := $(call image_hash,6) --sdk-18 --board-name other_card \
	--base-id 0x12345678 --quartus '18.1.2 277'
IMAGE_vector_add-noclock := $(call image_hash,7) --no-clock
IMAGE_vector_add-8gib := $(call image_hash,8) --memory-gib 8
IMAGE_vector_add-32gib := $(call image_hash,9) --memory-gib 32

# The arguments that the folder stands for, which is TYPE or vVERSION/TYPE.
image_folder = $(patsubst v%,--rom-version %,$(subst /, ,$(patsubst build/images/%,%,$(@D))))

images: $(IMAGES)

$(IMAGES): build/images/%.aocx: build/tests/mkaocx tests/model/images/vector_add.xml
	@mkdir -p $(@D)
	$< $(IMAGE_$(*F)) $(if $(filter v%,$*),$(sample_xml)) $(image_folder) $@

build/tests/mkaocx: $(call objects,tests/model/images/mkaocx.c tests/model/description.c \
		tests/model/profile.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lelf

TEST_PROGRAMS += build/tests/mkaocx

# Small files of each kind, for the readers' tests and as the fuzzer's seeds.
sample_xml = --section ".acl.kernel_arg_info.xml=$$(cat tests/model/images/vector_add.xml)"
SAMPLE_plain.aocx = $(sample_xml) a10
SAMPLE_fast.aocx := --fast-compile 520n
SAMPLE_fpga.bin := --fpga-bin s10
SAMPLE_filter.aocx := --section ".acl.autodiscovery=$$(cat tests/model/images/filter.autodiscovery)" a10
SAMPLE_old.aocx = --section '.acl.autodiscovery=14 a10gx 0 0 1 0 2147483648 0 0' $(sample_xml) a10
SAMPLE_rtl.aocr := --no-fpga-bin a10
SAMPLE_emulator.aocx := --no-fpga-bin --section .acl.emulator_object.linux=x a10
SAMPLE_simulator.aocx := --section .acl.simulator_object=x a10
SAMPLES := $(addprefix build/images/samples/,plain.aocx fast.aocx fpga.bin filter.aocx old.aocx \
	rtl.aocr emulator.aocx simulator.aocx)

images: $(SAMPLES)

$(SAMPLES): build/images/samples/%: build/tests/mkaocx tests/model/images/filter.autodiscovery \
		tests/model/images/vector_add.xml
	@mkdir -p $(@D)
	$< --stub $(SAMPLE_$*) $@

# Described designs, and the plug-ins that hold their bodies.
PLUG_INS := build/examples/design/bodies.so build/tests/model/images/many.so
DESIGNS := build/examples/design/smooth.aocx build/images/a10/many.aocx build/images/520n/many.aocx \
	$(foreach board,a10 s10 520n,build/images/$(board)/forty.aocx build/images/v19/$(board)/forty.aocx)

images: $(DESIGNS) $(PLUG_INS)

build/examples/design/smooth.aocx: examples/design/smooth.design build/tests/mkaocx
	@mkdir -p $(@D)
	build/tests/mkaocx --design $< a10 $@

build/images/%/many.aocx: tests/model/images/many.design build/tests/mkaocx
	@mkdir -p $(@D)
	build/tests/mkaocx --design $< $(image_folder) $@

build/images/%/forty.aocx: tests/model/images/forty.design build/tests/mkaocx
	@mkdir -p $(@D)
	build/tests/mkaocx --design $< $(image_folder) $@

$(PLUG_INS): build/%.so: build/obj/%.o
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -o $@ $^

examples: build/examples/design/host
build/examples/design/host: build/obj/examples/design/host.o
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lOpenCL
