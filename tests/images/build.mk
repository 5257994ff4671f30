# SPDX-License-Identifier: MIT
.PHONY: images

IMAGES := $(foreach board,a10 s10 520n,$(addprefix build/images/$(board)/vector_add,\
	.aocx -newbase.aocx -2.aocx -corrupt.aocx))

# Each has its own hash, or the runtime would take it for loaded and skip programming.
image_hash = --rand-hash $(subst x,$(1),xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx)
IMAGE_vector_add-2 := $(call image_hash,2)
IMAGE_vector_add-newbase := $(call image_hash,3) --base-id 0x600dba5e
IMAGE_vector_add-corrupt := $(call image_hash,4) --corrupt

images: $(IMAGES)

$(IMAGES): build/images/%.aocx: build/tests/mkaocx
	@mkdir -p $(@D)
	$< $(IMAGE_$(*F)) $(*D) $@

build/tests/mkaocx: $(call objects,tests/images/mkaocx.c tests/model/profile.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lelf

TEST_PROGRAMS += build/tests/mkaocx
