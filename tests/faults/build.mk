# SPDX-License-Identifier: MIT

TEST_PROGRAMS += build/tests/faults/job

build/tests/faults/job: $(MMD_CLIENT) \
		$(call objects,tests/faults/job.c tests/faults/streams.c tests/mmd/support.c)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(MMD_CLIENT_LIBS)
