# SPDX-License-Identifier: MIT
# The conformance programs link no MMD: they load the one that they are given.

CONFORMANCE_SUITES := $(filter-out tests/mmd/support.c,$(wildcard tests/mmd/*.c))
CONFORMANCE_PROGRAMS := $(CONFORMANCE_SUITES:%.c=build/%)
TEST_PROGRAMS += $(CONFORMANCE_PROGRAMS)

$(call objects,$(CONFORMANCE_SUITES)): build/deps/kselftest/stamp
$(call objects,$(CONFORMANCE_SUITES)): ALL_CPPFLAGS += $(KSELFTEST_CFLAGS)

$(CONFORMANCE_PROGRAMS): build/%: build/obj/%.o $(MMD_CLIENT) \
		$(call objects,tests/mmd/support.c tests/model/control.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(MMD_CLIENT_LIBS)

# This one does, by the name that BittWare's customers have in their build files.
TEST_PROGRAMS += build/tests/mmd/linked/bittware

build/obj/tests/mmd/linked/bittware.o: build/deps/kselftest/stamp
build/obj/tests/mmd/linked/bittware.o: ALL_CPPFLAGS += $(KSELFTEST_CFLAGS)

build/tests/mmd/linked/bittware: $(call objects,tests/mmd/linked/bittware.c tests/mmd/support.c) \
		$(MMD_CLIENT) | build/lib/aclhost/linux64/lib/libbitt_s10_pcie_mmd.so
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(MMD_CLIENT_LIBS) -L$(dir $|) -lbitt_s10_pcie_mmd \
		-Wl,-rpath,$(abspath $(dir $|))
