// SPDX-License-Identifier: MIT
/* JTAG on a host whose firmware owns PCIe errors, as with pci=noaer. The model judges each drop. */
#include <linux/pci_regs.h>

#include "kselftest_harness.h"
#include "tests/lib/driver.h"

static bool survives_a_drop(int fd)
{
	uint64_t violations = knob("violations");
	int guard = begin_jtag(fd);

	set_knob("link_down", 1);
	/* Time for Linux to act on the slot's signal, if it is going to. */
	sleep(1);
	set_knob("link_down", 0);
	return !end_jtag(guard) && knob("violations") == violations;
}

/* As firmware leaves a port. */
static int enable_reports(void)
{
	char command[256];

	snprintf(command, sizeof(command),
		 "setpci -s $(basename $(realpath /sys/class/aclhost/%s/device/..)) "
		 "COMMAND=100:100 CAP_EXP+8.w=4:4",
		 board_name());
	return system(command); /* NOLINT(cert-env33-c) */
}

CLAIMED_FIXTURE(firmware)

TEST_F(firmware, surprise_down_is_masked_all_the_same)
{
	EXPECT_NE(0, self->info.caps & ACLHOST_CAP_MASK_ERRORS);
	EXPECT_TRUE(survives_a_drop(self->fd));
	EXPECT_FALSE(link_loss_is_masked());
}

TEST_F(firmware, a_port_that_keeps_its_mask_stops_reporting_meanwhile)
{
	ASSERT_EQ(0, enable_reports());
	set_knob("firmware_port", 1);
	EXPECT_TRUE(survives_a_drop(self->fd));
	EXPECT_NE(0, port_express(PCI_EXP_DEVCTL) & PCI_EXP_DEVCTL_FERE);
	set_knob("firmware_port", 0);
}

TEST_F(firmware, a_port_that_keeps_all_is_refused_unless_the_caller_insists)
{
	set_knob("firmware_port", 2);
	EXPECT_EQ(-EOPNOTSUPP, begin_jtag(self->fd));
	EXPECT_EQ(-EOPNOTSUPP, begin_jtag_with(self->fd, ACLHOST_JTAG_TRY, 0));
	EXPECT_EQ(0, info_of(self->fd).caps & ACLHOST_CAP_MASK_ERRORS);
	EXPECT_EQ(ACLHOST_FAULT_NONE, info_of(self->fd).fault);
	EXPECT_EQ(0, end_jtag(begin_jtag_with(self->fd, ACLHOST_JTAG_UNPROTECTED, 0)));
	set_knob("firmware_port", 0);
	EXPECT_EQ(0, begin_jtag_with(self->fd, ACLHOST_JTAG_TRY, 0));
	EXPECT_NE(0, info_of(self->fd).caps & ACLHOST_CAP_MASK_ERRORS);
	EXPECT_FALSE(link_loss_is_masked());
}

TEST_F(firmware, a_slot_with_a_power_controller_stays_on)
{
	set_knob("slot_power", 1);
	EXPECT_TRUE(survives_a_drop(self->fd));
	set_knob("slot_power", 0);
	EXPECT_TRUE(round_trip(self->fd));
}

TEST_HARNESS_MAIN
