# SPDX-License-Identifier: MIT

DOCTOR_TESTS := build/tests/doctor
PADDING_MMD := $(DOCTOR_TESTS)/libaltera_a10_ref_mmd.so
TEST_PROGRAMS += $(addprefix $(DOCTOR_TESTS)/,load_rom from_source linked_vector_add)

$(DOCTOR_TESTS)/load_rom: $(call objects,tests/doctor/load_rom.c tests/model/profile.c) \
		$(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)

$(DOCTOR_TESTS)/from_source: $(call objects,tests/doctor/from_source.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lOpenCL

$(PADDING_MMD): $(call objects,tests/doctor/padding_mmd.c) build/lib/libaclhost_mmd.so
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F),-rpath,'$$ORIGIN/../../lib' \
		-Wl,--no-as-needed -o $@ $^ -ldl

# As 'aocl link-config' of the older SDKs has it.
$(DOCTOR_TESTS)/linked_vector_add: $(call objects,examples/vector_add.c examples/vectors.c) \
		$(PADDING_MMD)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -Wl,--no-as-needed -o $@ $^ -lOpenCL
