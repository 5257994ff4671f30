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
