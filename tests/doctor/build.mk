# SPDX-License-Identifier: MIT

TEST_PROGRAMS += build/tests/doctor/load_rom

build/tests/doctor/load_rom: $(call objects,tests/doctor/load_rom.c tests/model/profile.c) \
		$(CORE_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(CORE_LIBS)
