// SPDX-License-Identifier: MIT
/* The guard around JTAG programming. The model stands in for the programmer. */
#include <fcntl.h>
#include <linux/pci_regs.h>
#include <poll.h>

#include "kselftest_harness.h"
#include "tests/lib/design.h"
#include "tests/model/control.h"

#define ROOT_ONLY "/sys/module/aclhost/parameters/jtag_root_only"
#define GRANT "/dev/" ACLHOST_GRANT_NODE
#define NOBODY 65534

static int set_quartus_version(int fd, const char *text)
{
	struct aclhost_quartus_version request = { .size = sizeof(request) };

	memcpy(request.text, text, strnlen(text, sizeof(request.text)));
	return call(fd, ACLHOST_IOCTL_SET_QUARTUS_VERSION, &request);
}

static void reconfigure(void)
{
	set_knob("configuring", 1);
	set_knob("configuring", 0);
}

CLAIMED_FIXTURE(jtag)

TEST_F(jtag, the_claim_goes_on_with_a_fresh_board_at_full_speed)
{
	uint32_t uncorrectable, correctable;
	int guard;
	char byte;

	NEEDS_MODEL();
	uncorrectable = port_aer(PCI_ERR_UNCOR_MASK);
	correctable = port_aer(PCI_ERR_COR_MASK);
	ASSERT_TRUE(round_trip(self->fd));
	guard = begin_jtag(self->fd);
	ASSERT_GE(guard, 0);
	EXPECT_EQ(FD_CLOEXEC, fcntl(guard, F_GETFD));
	EXPECT_TRUE(link_loss_is_masked());

	set_knob("configuring", 1);
	EXPECT_EQ(ACLHOST_FAULT_JTAG, info_of(self->fd).fault);
	EXPECT_EQ(-EIO, from_board(self->fd, 0, &byte, 1));
	EXPECT_EQ(-EIO, wait_kernel(self->fd, 0));
	EXPECT_EQ(-EIO, set_quartus_version(self->fd, "1"));
	EXPECT_EQ(-EIO, begin_jtag(self->fd));
	set_knob("configuring", 0);

	EXPECT_EQ(0, end_jtag(guard));
	EXPECT_EQ(0, end_jtag(guard));
	EXPECT_EQ(uncorrectable, port_aer(PCI_ERR_UNCOR_MASK));
	EXPECT_EQ(correctable, port_aer(PCI_ERR_COR_MASK));
	EXPECT_EQ(0, port_aer(PCI_ERR_UNCOR_STATUS) & PCI_ERR_UNC_SURPDN);
	EXPECT_EQ(3, info_of(self->fd).link_gen);
	EXPECT_TRUE(round_trip(self->fd));
	EXPECT_EQ(0, set_quartus_version(self->fd, self->info.quartus_version));
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	EXPECT_TRUE(kernel_works(self->fd));
}

TEST_F(jtag, the_guard_outlasts_the_claim_and_its_last_close_ends_it)
{
	struct aclhost_claim reply;
	int guard;

	NEEDS_MODEL();
	guard = begin_jtag(self->fd);
	set_knob("configuring", 1);
	close(self->fd);
	self->fd = open_board();
	EXPECT_EQ(-EIO, claim(self->fd, 20, &reply));
	EXPECT_EQ(ACLHOST_FAULT_JTAG, reply.fault);
	EXPECT_TRUE(link_loss_is_masked());

	set_knob("configuring", 0);
	close(guard);
	EXPECT_FALSE(link_loss_is_masked());
	ASSERT_EQ(0, claim(self->fd, 0, &reply));
	EXPECT_TRUE(round_trip(self->fd));
	EXPECT_EQ(0, set_quartus_version(self->fd, self->info.quartus_version));
}

TEST_F(jtag, a_guard_names_its_owner_and_root_can_end_it)
{
	char owner[64];
	int guard;

	NEEDS_MODEL();
	guard = begin_jtag(self->fd);
	ASSERT_EQ(0, call(self->fd, ACLHOST_IOCTL_RELEASE, NULL));
	ASSERT_EQ(getpid(), info_of(self->fd).guard.pid);
	snprintf(owner, sizeof(owner), "%d 0 jtag", getpid());
	EXPECT_STREQ(owner, attribute("jtag_guard"));
	snprintf(owner, sizeof(owner), "aclhost list --json | grep -q 'jtag (pid %d, uid 0)'",
		 getpid());
	EXPECT_EQ(0, system(owner)); /* NOLINT(cert-env33-c) */
	EXPECT_EQ(POLLERR, poll_board(self->fd, 0));

	EXPECT_EQ(-EINVAL, write_attribute("jtag_guard", "1"));
	EXPECT_TRUE(link_loss_is_masked());
	EXPECT_EQ(0, write_attribute("jtag_guard", "none\n"));
	EXPECT_FALSE(link_loss_is_masked());
	EXPECT_STREQ("none", attribute("jtag_guard"));
	EXPECT_EQ(0, info_of(self->fd).guard.held);
	EXPECT_TRUE(round_trip(claim_board()));
	EXPECT_EQ(0, end_jtag(guard));
}

static int claim_as_another_process(void)
{
	struct aclhost_claim reply;
	pid_t child = fork();
	int status;

	if (!child)
		_exit(-claim(open_board(), 0, &reply));
	waitpid(child, &status, 0);
	return -WEXITSTATUS(status);
}

static uint64_t register_accesses(void)
{
	return knob("register_reads") + knob("register_writes");
}

TEST_F(jtag, a_board_that_is_probed_under_a_guard_is_kept_for_its_owner)
{
	struct aclhost_claim reply;
	uint64_t before;
	int guard, fresh;

	NEEDS_MODEL();
	before = register_accesses();
	guard = begin_jtag(self->fd);
	for (int i = 0; i < 2; i++) {
		ASSERT_EQ(0, bind_board(&self->info, "unbind"));
		ASSERT_EQ(0, bind_board(&self->info, "bind"));
	}
	ASSERT_EQ(-EIO, claim_as_another_process());
	fresh = open_board();
	EXPECT_EQ(0, claim(fresh, 0, &reply));
	EXPECT_EQ(ACLHOST_FAULT_JTAG, reply.fault);
	EXPECT_EQ(before, register_accesses());

	reconfigure();
	EXPECT_EQ(-ENODEV, end_jtag(guard));
	EXPECT_EQ(-EBUSY, claim_as_another_process());
	EXPECT_EQ(3, info_of(fresh).link_gen);
	EXPECT_TRUE(round_trip(fresh));
	EXPECT_EQ(0, set_quartus_version(fresh, self->info.quartus_version));
}

static bool decodes_memory(void)
{
	uint16_t command = 0;
	char path[128];
	int fd;

	snprintf(path, sizeof(path), "/sys/class/aclhost/%s/device/config", board_name());
	fd = open(path, O_RDONLY);
	if (pread(fd, &command, sizeof(command), PCI_COMMAND) != sizeof(command))
		abort();
	close(fd);
	return command & PCI_COMMAND_MEMORY;
}

/* The guard only keeps the first drop from the host. The board is free when it comes back. */
TEST_F(jtag, a_look_tells_that_a_link_went_and_came_back_and_changes_nothing)
{
	struct aclhost_temperature reading = { .size = sizeof(reading) };
	uint64_t before;
	int guard;

	NEEDS_MODEL();
	guard = begin_jtag(self->fd);
	set_knob("link_down", 1);
	ASSERT_EQ(0, call(self->fd, ACLHOST_IOCTL_RELEASE, NULL));
	close(guard);
	EXPECT_EQ(ACLHOST_FAULT_LINK, info_of(self->fd).fault);

	before = register_accesses() + knob("retrains");
	set_knob("link_down", 0);
	EXPECT_STREQ("none", attribute("fault"));
	EXPECT_EQ(ACLHOST_FAULT_NONE, info_of(self->fd).fault);
	EXPECT_EQ(1, info_of(self->fd).link_gen);
	EXPECT_NE(0, info_of(self->fd).caps & ACLHOST_CAP_UNEXAMINED);
	EXPECT_NE(0, call(self->fd, ACLHOST_IOCTL_GET_TEMPERATURE, &reading));
	EXPECT_FALSE(decodes_memory());
	EXPECT_EQ(before, register_accesses() + knob("retrains"));

	EXPECT_TRUE(round_trip(claim_board()));
	EXPECT_EQ(3, info_of(self->fd).link_gen);
	EXPECT_STREQ("1", attribute("examined"));
}

TEST_F(jtag, a_board_that_does_not_return_can_be_tried_again)
{
	int guard;

	NEEDS_MODEL();
	guard = begin_jtag(self->fd);
	set_knob("configuring", 1);
	EXPECT_EQ(-EIO, end_jtag(guard));
	EXPECT_EQ(ACLHOST_FAULT_LINK, info_of(self->fd).fault);
	EXPECT_FALSE(link_loss_is_masked());

	guard = begin_jtag(self->fd);
	set_knob("configuring", 0);
	EXPECT_EQ(0, end_jtag(guard));
	EXPECT_TRUE(round_trip(self->fd));
	EXPECT_EQ(0, set_quartus_version(self->fd, self->info.quartus_version));
}

TEST_F(jtag, reconfiguring_cures_a_stall_and_frees_its_pages)
{
	int guard;

	NEEDS_MODEL();
	set_knob("dma_stall", 1);
	EXPECT_EQ(-EIO, from_board(self->fd, 0, map_small_pages(MIB), MIB));
	set_knob("dma_stall", 0);

	/* A programmer that did nothing cures nothing. */
	EXPECT_EQ(-EIO, end_jtag(begin_jtag(self->fd)));
	EXPECT_EQ(ACLHOST_FAULT_DMA_STALL, info_of(self->fd).fault);
	EXPECT_EQ(MIB, statistic("pinned_bytes"));

	guard = begin_jtag(self->fd);
	reconfigure();
	EXPECT_EQ(0, end_jtag(guard));
	EXPECT_EQ(0, statistic("pinned_bytes"));
	EXPECT_TRUE(round_trip(self->fd));
	EXPECT_EQ(0, set_quartus_version(self->fd, self->info.quartus_version));
}

TEST_F(jtag, a_board_that_stays_broken_through_a_guard_moves_data_once_it_is_mended)
{
	NEEDS_MODEL();
	ASSERT_EQ(-EIO, program(self->fd, "vector_add-corrupt.aocx"));
	EXPECT_EQ(-EIO, end_jtag(begin_jtag(self->fd)));
	ASSERT_EQ(0, program(self->fd, "vector_add.aocx"));
	EXPECT_TRUE(round_trip(self->fd));
}

TEST_F(jtag, the_board_keeps_the_quartus_version)
{
	struct aclhost_claim reply;

	NEEDS_MODEL();
	EXPECT_EQ(-EINVAL, set_quartus_version(self->fd, "0123456789abcdef0123456789abcdef"));
	ASSERT_EQ(0, set_quartus_version(self->fd, "99.1 Build 7"));
	ASSERT_EQ(0, call(self->fd, ACLHOST_IOCTL_RELEASE, NULL));
	ASSERT_EQ(0, claim(self->fd, 0, &reply));
	EXPECT_EQ(0, strcmp("99.1 Build 7", info_of(self->fd).quartus_version));
	EXPECT_EQ(0, set_quartus_version(self->fd, self->info.quartus_version));
}

TEST_F(jtag, only_root_has_it_without_a_grant)
{
	struct aclhost_cable_id cable = { .size = sizeof(cable), .id = 0x80000001 };
	int read_only = open(GRANT, O_RDONLY);

	NEEDS_MODEL();
	EXPECT_NE(0, self->info.caps & ACLHOST_CAP_JTAG);
	ASSERT_EQ(0, seteuid(NOBODY));
	EXPECT_EQ(0, info_of(self->fd).caps & ACLHOST_CAP_JTAG);
	EXPECT_EQ(-EACCES, call(self->fd, ACLHOST_IOCTL_SET_CABLE_ID, &cable));
	ASSERT_EQ(-EACCES, begin_jtag(self->fd));
	EXPECT_EQ(-EACCES, set_quartus_version(self->fd, "1"));
	EXPECT_EQ(-1, open(GRANT, O_WRONLY));
	EXPECT_EQ(-EACCES, begin_jtag_with(self->fd, ACLHOST_JTAG_GRANT, read_only));
	EXPECT_EQ(-EACCES, begin_jtag_with(self->fd, ACLHOST_JTAG_GRANT, self->fd));
	EXPECT_EQ(-EACCES, begin_jtag_with(self->fd, ACLHOST_JTAG_GRANT, -1));
}

TEST_F(jtag, a_grant_counts_unless_it_is_reserved_for_root)
{
	int grant = open(GRANT, O_WRONLY);

	NEEDS_MODEL();
	ASSERT_GE(grant, 0);
	ASSERT_EQ(0, write_attribute(ROOT_ONLY, "1"));
	EXPECT_EQ(0, end_jtag(begin_jtag(self->fd)));
	ASSERT_EQ(0, seteuid(NOBODY));
	EXPECT_EQ(0, info_of(self->fd).caps & (ACLHOST_CAP_JTAG | ACLHOST_CAP_JTAG_GRANT));
	EXPECT_EQ(-EACCES, begin_jtag_with(self->fd, ACLHOST_JTAG_GRANT, grant));
	ASSERT_EQ(0, seteuid(0));
	ASSERT_EQ(0, write_attribute(ROOT_ONLY, "0"));

	ASSERT_EQ(0, seteuid(NOBODY));
	EXPECT_EQ(-EACCES, begin_jtag_with(self->fd, 0, grant));
	EXPECT_EQ(0, end_jtag(begin_jtag_with(self->fd, ACLHOST_JTAG_GRANT, grant)));
}

TEST_F(jtag, the_link_gets_two_seconds_to_settle_and_is_not_left_marked_as_failing)
{
	uint64_t violations;
	int guard;

	NEEDS_MODEL();
	violations = knob("violations");
	set_knob("settle_ms", 2000);
	guard = begin_jtag(self->fd);
	reconfigure();
	EXPECT_EQ(0, end_jtag(guard));
	set_knob("settle_ms", 0);
	EXPECT_EQ(violations, knob("violations"));
	EXPECT_EQ(0, port_express(PCI_EXP_LNKSTA) & PCI_EXP_LNKSTA_LBMS);
	EXPECT_EQ(0, set_quartus_version(self->fd, self->info.quartus_version));
}

TEST_F(jtag, a_board_that_does_not_survive_a_bus_reset_has_a_fault)
{
	struct aclhost_reset reset = { .size = sizeof(reset) };
	int guard;

	NEEDS_MODEL();
	guard = begin_jtag(self->fd);
	set_knob("link_down", 1);
	close(guard);
	EXPECT_EQ(-EIO, call(self->fd, ACLHOST_IOCTL_RESET, &reset));
	EXPECT_EQ(ACLHOST_FAULT_LINK, info_of(self->fd).fault);
	set_knob("link_down", 0);
}

TEST_F(jtag, a_probe_reads_no_bar_that_was_cleared)
{
	struct aclhost_claim reply;
	uint64_t before;
	int guard, fresh;

	NEEDS_MODEL();
	before = knob("unclaimed_reads");
	guard = begin_jtag(self->fd);
	ASSERT_EQ(0, bind_board(&self->info, "unbind"));
	reconfigure();
	ASSERT_EQ(0, bind_board(&self->info, "bind"));
	EXPECT_EQ(-ENODEV, end_jtag(guard));
	fresh = open_board();
	ASSERT_EQ(0, claim(fresh, 0, &reply));
	EXPECT_EQ(ACLHOST_FAULT_NONE, reply.fault);

	/* As JTAG by hand: the guard only keeps the drop from the host, and ends before the probe.
	 */
	guard = begin_jtag(fresh);
	ASSERT_EQ(0, bind_board(&self->info, "unbind"));
	reconfigure();
	close(guard);
	EXPECT_EQ(0, bind_board(&self->info, "bind"));
	ASSERT_EQ(before, knob("unclaimed_reads"));
	fresh = claim_board();
	EXPECT_TRUE(round_trip(fresh));
	EXPECT_EQ(0, set_quartus_version(fresh, self->info.quartus_version));
}

TEST_HARNESS_MAIN
