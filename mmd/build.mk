# SPDX-License-Identifier: MIT

CORE_OBJECTS := $(call objects,$(wildcard mmd/core/*.c mmd/core/*/*.c) mmd/runtime/release.c)
CORE_LIBS := -ludev -lelf
MMD_OBJECTS := $(call objects,$(filter-out mmd/api_version.c mmd/runtime/release.c,\
	$(wildcard mmd/*.c mmd/runtime/*.c)))
MMD_LIBRARIES := build/lib/libaclhost_mmd.so build/lib/libaclhost_mmd_14.so

all: $(MMD_LIBRARIES)

# So that the libraries leave out the calls of the core that only the tool makes.
$(CORE_OBJECTS): ALL_CFLAGS += -ffunction-sections -fdata-sections
# Only the aocl_mmd_* calls are exported, so the compiler may inline the rest.
$(CORE_OBJECTS) $(MMD_OBJECTS): ALL_CFLAGS += -fno-semantic-interposition

# The script as a C string. The assembler's .incbin does not survive link-time optimisation.
build/obj/mmd/core/program/cable.o tidy/mmd/core/program/cable.c: build/obj/mmd/core/program/find_cable.h
build/obj/%.h: %.tcl
	@mkdir -p $(@D)
	sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/' $< >$@

build/lib/libaclhost_mmd.so: build/obj/mmd/api_version.o
build/lib/libaclhost_mmd_14.so: build/obj/mmd/api_version_14.o

build/obj/mmd/api_version_14.o: mmd/api_version.c | build/obj/checked
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) -DMMD_14 $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# nodelete: the runtime unloads the library during exit, while our threads may still run.
$(MMD_LIBRARIES): $(MMD_OBJECTS) $(CORE_OBJECTS) mmd/exports.map
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F),--version-script=mmd/exports.map \
		-Wl,--gc-sections,-z,nodelete,-z,defs -o $@ $(filter %.o,$^) -ludev -ldl
