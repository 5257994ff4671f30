# SPDX-License-Identifier: MIT
# A C file under tests/ that has a main function becomes the program of the same path under build/,
# and the other C files in tests/lib are its support. So a new C test needs no rule.

KSELFTEST_CFLAGS := -isystem build/deps/kselftest
TEST_SOURCES := $(shell find tests/ -name '*.c')
MAIN_SOURCES := $(shell grep -lE '^(int main\b|TEST_HARNESS_MAIN)' $(TEST_SOURCES))
# These have rules of their own, in their folders.
SPECIAL_SOURCES := tests/bench/% tests/lib/client/% tests/model/images/% tests/model/modelctl.c \
	tests/tools/doctor/fakes/% tests/unit/fuzz/% tests/vm/%
PLAIN_PROGRAMS := $(patsubst %.c,build/%,$(filter-out $(SPECIAL_SOURCES),$(MAIN_SOURCES)))
TEST_PROGRAMS += $(PLAIN_PROGRAMS)

build/obj/tests/%.o: ALL_CPPFLAGS += $(KSELFTEST_CFLAGS)
$(call objects,$(shell grep -lE "harness\.h|TEST_HARNESS_MAIN" $(TEST_SOURCES))): build/deps/kselftest/stamp

# A closed release, an open one, and one that the library cannot know. Without optimisation, each
# call leaves a frame.
STANDIN_SOURCE := tests/lib/client/standin.c
STANDINS := $(patsubst %,build/tests/runtimes/%/libalteracl.so,19.1 2025.0 2099.0)
TEST_PROGRAMS += $(STANDINS) build/tests/locales/de_DE
$(STANDINS): build/tests/runtimes/%/libalteracl.so: $(STANDIN_SOURCE) tests/lib/client/standin.h
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) -DRELEASE='"$*"' -DMAJOR=$(basename $*) $(ALL_CFLAGS) -O0 $(LDFLAGS) \
		-shared -o $@ $<

# It has a decimal comma.
build/tests/locales/de_DE:
	@mkdir -p $(@D)
	localedef -i de_DE -f ISO-8859-1 $@

# The product's objects are in the archive too. A program takes only what it calls.
SUPPORT := build/tests/lib/support.a
OPENCL_LIBS := -lOpenCL
SUPPORT_LIBS = -Wl,--as-needed $(CORE_LIBS) -ldl -lexpat -lglib-2.0 $(OPENCL_LIBS)
$(SUPPORT): $(CORE_OBJECTS) $(MMD_OBJECTS) $(call objects,mmd/api_version.c tools/lib/mmd_loader.c \
		tools/cmd/inspect/argument_names.c tools/lib/xml.c \
		$(filter-out $(MAIN_SOURCES) $(STANDIN_SOURCE),$(filter tests/lib/%,$(TEST_SOURCES))) \
		tests/model/control.c tests/model/profile.c examples/vectors.c)
	@mkdir -p $(@D)
	@$(RM) $@
	$(AR) qcs $@ $^

define link_test
@mkdir -p $(@D)
$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(LDLIBS) $(SUPPORT) $(SUPPORT_LIBS)
endef

$(PLAIN_PROGRAMS): build/%: build/obj/%.o $(SUPPORT)
	$(link_test)

examples: build/examples/mmd_vector_add
build/examples/mmd_vector_add: build/obj/tests/lib/client/mmd_vector_add.o $(SUPPORT)
	$(link_test)

# Libraries that tests preload, or load in place of an MMD.
PLAIN_LIBRARIES := $(addprefix build/tests/tools/,bench/fake_mmd.so tune/on_fast.so \
	diagnose/dead_line.so inspect/rewrite.so install/interrupt.so \
	list/other_module.so)
TEST_PROGRAMS += $(PLAIN_LIBRARIES)
$(PLAIN_LIBRARIES): build/%.so: build/obj/%.o
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -o $@ $^
