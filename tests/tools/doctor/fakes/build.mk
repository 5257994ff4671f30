# SPDX-License-Identifier: MIT
# Stand-ins for other people's software. Each is a variant of one of four sources.

FAKES := build/tests/tools/doctor/fakes
FAKE_VENDOR := $(FAKES)/vendor/libaltera_a10_ref_mmd.so
FAKE_MMDS := $(FAKE_VENDOR) $(addprefix $(FAKES)/,own/libaclhost_mmd.so libother_mmd.so \
	old/libaclhost_mmd.so libno_yield.so libneedy_mmd.so libunlinked_mmd.so)
FAKE_ICDS := $(addprefix $(FAKES)/,libalteracl.so libemulator.so libcpu.so)
FAKE_SUPPORT := $(FAKES)/support/libsupport.so
FAKE_PROGRAMS := $(addprefix $(FAKES)/,plain linked linked-rpath linked-needy direct from-source \
	built-in from-il from-both sycl-spir)
TEST_PROGRAMS += fakes

.PHONY: fakes
fakes: $(FAKE_MMDS) $(FAKE_ICDS) $(FAKE_SUPPORT) $(FAKE_PROGRAMS) $(FAKES)/static

$(FAKES)/own/libaclhost_mmd.so: private VARIANT = -DSETTING='"FAKE_OWN"' -DBOARDS='"1"'
$(FAKES)/old/libaclhost_mmd.so: private VARIANT = -DNO_SHARED_FREE -DBOARDS='"1"'
$(FAKE_VENDOR): private VARIANT = -DSETTING='"FAKE_VENDOR"'
$(FAKES)/libother_mmd.so: private VARIANT = -DBOARDS='"other0"'
$(FAKES)/libno_yield.so: private VARIANT = -DNO_YIELD
$(FAKES)/libneedy_mmd.so $(FAKES)/libunlinked_mmd.so: \
	private VARIANT = -DBOARDS='"needy0"' -DNEEDS_SUPPORT
$(FAKES)/libneedy_mmd.so: $(FAKES)/support/libsupport.so
$(FAKES)/libemulator.so: private VARIANT = \
	-DPLATFORM='"Intel(R) FPGA Emulation Platform for OpenCL(TM)"'
$(FAKES)/libcpu.so: private VARIANT = -DPLATFORM='"Some CPU"'

$(FAKE_MMDS): tests/tools/doctor/fakes/fake_mmd.c
$(FAKE_ICDS): tests/tools/doctor/fakes/fake_icd.c
$(FAKE_SUPPORT): tests/tools/doctor/fakes/support.c
$(FAKE_MMDS) $(FAKE_ICDS) $(FAKE_SUPPORT):
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) $(VARIANT) -o $@ \
		$(filter %.c,$^) $(filter %.so,$^)

# linked finds the vendor's library by a RUNPATH, which LD_LIBRARY_PATH precedes.
$(FAKES)/linked $(FAKES)/linked-rpath: $(FAKE_VENDOR)
$(FAKES)/linked: private VARIANT = -Wl,--enable-new-dtags,-rpath,'$$ORIGIN/vendor'
$(FAKES)/linked-rpath: private VARIANT = -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/vendor'
$(FAKES)/linked-needy: $(FAKES)/libneedy_mmd.so
$(FAKES)/linked-needy: private VARIANT = \
	-Wl,--disable-new-dtags,-rpath,'$$ORIGIN:$$ORIGIN/support',-rpath-link,$(FAKES)/support
$(FAKES)/built-in: tests/tools/doctor/fakes/fake_mmd.c
$(FAKES)/built-in: private VARIANT = -rdynamic
$(FAKES)/direct: $(FAKES)/libalteracl.so
$(FAKES)/direct: private VARIANT = -Wl,-rpath,'$$ORIGIN'
$(FAKES)/from-source: private VARIANT = -DIMPORTS=clCreateProgramWithSource
$(FAKES)/from-il: private VARIANT = -DIMPORTS=clCreateProgramWithIL
$(FAKES)/from-both: private VARIANT = -DIMPORTS=clCreateProgramWithSource,clCreateProgramWithBinary
$(FAKES)/sycl-spir: private VARIANT = -DSPIR_BUNDLE

$(FAKE_PROGRAMS): tests/tools/doctor/fakes/program.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS) $(VARIANT) -o $@ $(filter %.c,$^) \
		-Wl,--no-as-needed $(filter %.so,$^) -lOpenCL

$(FAKES)/static: tests/tools/doctor/fakes/support.c
	@mkdir -p $(@D)
	$(CC) -static -nostdlib -Wl,--entry=0 -o $@ $<
