# SPDX-License-Identifier: MIT
.PHONY: model

MODEL_CORE := $(call objects,$(addprefix tests/model/,bar4.c board.c bodies.c channel.c chips.c dma.c \
	irq.c kernel.c knobs.c launch.c like.c link.c mailbox.c memory.c mover.c pll.c pr.c printer.c \
	profile.c profiler.c trace.c unit.c violation.c wiring.c) \
	$(addprefix mmd/core/,error.c image/autodiscovery.c image/container.c image/kinds.c line.c span.c))

MODEL_GLUE := $(call objects,tests/model/port.c tests/model/qemu.c)

model: build/tests/model.so build/tests/modelctl build/tests/mkaocx

$(MODEL_GLUE): build/deps/qemu/stamp
$(MODEL_GLUE): private ALL_CPPFLAGS += $(QEMU_CFLAGS)
# QEMU's property macros mix signs.
$(MODEL_GLUE): private WARNINGS += -Wno-sign-conversion

# It exports nothing, or its names would replace those of QEMU.
build/tests/model.so: $(MODEL_CORE) $(MODEL_GLUE) tests/model/model.map
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -Wl,--version-script=$(filter %.map,$^) -o $@ \
		$(filter %.o,$^) -lelf -ldl

build/tests/modelctl: $(call objects,tests/model/modelctl.c tests/model/control.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^

TEST_PROGRAMS += build/tests/modelctl

$(filter build/tests/model/selftest/%,$(PLAIN_PROGRAMS)): $(MODEL_CORE) \
	build/obj/tests/model/description.o build/obj/tests/model/selftest/rig.o
