// SPDX-License-Identifier: MIT
/* The choice between partial reconfiguration and JTAG. */
#include "kselftest_harness.h"

#include "mmd/core/program/program.h"
#include "tests/unit/span.h"

FIXTURE(method)
{
	struct image image;
	struct aclhost_info info;
};

FIXTURE_SETUP(method)
{
	unsetenv("ACL_PCIE_USE_JTAG_PROGRAMMING");
	unsetenv("ACL_SKIP_QUARTUS_VERSION_CHECK");
	self->image = (struct image){ .rbf = SPAN("bits"),
				      .hash = SPAN("3735928559"),
				      .quartus_version = SPAN("17.1.0") };
	self->info = (struct aclhost_info){ .caps = ACLHOST_CAP_PROGRAM,
					    .family = ACLHOST_FAMILY_ARRIA10,
					    .max_bitstream_size = 4096,
					    .base_id = 0xdeadbeef,
					    .quartus_version = "17.1.0\r\n" };
}

FIXTURE_TEARDOWN(method)
{
	(void)self;
}

#define EXPECT_CHOICE(expected, words)                                                    \
	do {                                                                              \
		struct program_choice choice = program_choose(&self->image, &self->info); \
		EXPECT_EQ(expected, choice.method);                                       \
		EXPECT_NE(NULL, strstr(choice.reason, words))                             \
		TH_LOG("the reason was: %s", choice.reason);                              \
	} while (0)

TEST_F(method, matching_image)
{
	EXPECT_CHOICE(PROGRAM_PARTIAL, "match");
	self->image.hash = SPAN("-559038737");
	EXPECT_CHOICE(PROGRAM_PARTIAL, "match");
}

TEST_F(method, jtag_on_request)
{
	setenv("ACL_PCIE_USE_JTAG_PROGRAMMING", "1", 1);
	EXPECT_CHOICE(PROGRAM_JTAG, "ACL_PCIE_USE_JTAG_PROGRAMMING");
}

TEST_F(method, other_base_cannot_be_waived)
{
	setenv("ACL_SKIP_QUARTUS_VERSION_CHECK", "1", 1);
	self->image.hash = SPAN("16");
	EXPECT_CHOICE(PROGRAM_JTAG, "0x00000010 and the board has 0xdeadbeef");
}

TEST_F(method, missing_sections)
{
	self->image.hash = (struct span){ 0 };
	EXPECT_CHOICE(PROGRAM_JTAG, ".acl.hash");
	self->image.rbf = (struct span){ 0 };
	EXPECT_CHOICE(PROGRAM_JTAG, ".acl.core.rbf");
}

TEST_F(method, other_quartus_can_be_waived)
{
	self->image.quartus_version = SPAN("17.1");
	EXPECT_CHOICE(PROGRAM_JTAG, "'17.1' and the board's base from '17.1.0'");
	setenv("ACL_SKIP_QUARTUS_VERSION_CHECK", "1", 1);
	EXPECT_CHOICE(PROGRAM_PARTIAL, "match");
}

TEST_F(method, unknown_quartus_is_no_match)
{
	self->info.quartus_version[0] = '\0';
	EXPECT_CHOICE(PROGRAM_JTAG, "board does not state");
	self->image.quartus_version = (struct span){ 0 };
	EXPECT_CHOICE(PROGRAM_JTAG, "image does not state");
}

TEST_F(method, quartus_version_longer_than_the_board_keeps)
{
	self->image.quartus_version = SPAN("19.4.0 Build 64 12/04/2019 SC Pro Edition");
	memcpy(self->info.quartus_version, self->image.quartus_version.data,
	       sizeof(self->info.quartus_version) - 1);
	EXPECT_CHOICE(PROGRAM_PARTIAL, "match");
}

TEST_F(method, state_of_the_board)
{
	self->info.fault = ACLHOST_FAULT_IMAGE;
	EXPECT_CHOICE(PROGRAM_PARTIAL, "match");
	self->info.caps = 0;
	EXPECT_CHOICE(PROGRAM_JTAG, "no partial reconfiguration");
	self->info.fault = ACLHOST_FAULT_DMA_STALL;
	EXPECT_CHOICE(PROGRAM_JTAG, "stalled");
	self->info.fault = ACLHOST_FAULT_LINK;
	EXPECT_CHOICE(PROGRAM_JTAG, "does not answer");
	self->info.fault = ACLHOST_FAULT_MEMORY;
	EXPECT_CHOICE(PROGRAM_JTAG, "calibration");
	self->info.fault = ACLHOST_FAULT_VERSION;
	EXPECT_CHOICE(PROGRAM_JTAG, "unknown version");
}

/* Returns the method, or the negative errno of a refusal. */
static int fit_arria(struct image *image, const struct aclhost_info *info, bool caller_sets_clock)
{
	const struct program_options options = { .label = "it",
						 .caller_sets_clock = caller_sets_clock };
	struct board board = { .fd = -1, .info = *info };
	struct program_choice choice;
	struct error error;

	strcpy(board.info.type, "a10");
	return program_fit(&board, image, &options, &choice, &error) ?: (int)choice.method;
}

TEST_F(method, arria_without_clock_settings)
{
	self->image.kind = IMAGE_FPGA_BIN;
	EXPECT_EQ(PROGRAM_PARTIAL, fit_arria(&self->image, &self->info, true));
	EXPECT_EQ(-ENOEXEC, fit_arria(&self->image, &self->info, false));
	self->image.sof = SPAN("bits");
	EXPECT_EQ(PROGRAM_JTAG, fit_arria(&self->image, &self->info, false));
	self->image.kind = IMAGE_AOCX;
	EXPECT_EQ(PROGRAM_JTAG, fit_arria(&self->image, &self->info, true));
	self->image.fast_compile = true;
	EXPECT_EQ(-ENOEXEC, fit_arria(&self->image, &self->info, true));
}

TEST_F(method, arria_clock_settings)
{
	static const char *const malformed[] = {
		"286111 144435 132356 514 257 320", "286111 144435 132356 514 257 320 24 1",
		"0 144435 132356 514 257 320 24",   "286111 144435 0 514 257 320 24",
		"286111 -1 132356 514 257 320 24",  "286.1 144435 132356 514 257 320 24",
	};

	self->image.sof = SPAN("bits");
	self->image.outer_pll_config = SPAN("286111 144435 132356 514 257 320 24");
	EXPECT_EQ(PROGRAM_PARTIAL, fit_arria(&self->image, &self->info, false));
	for (size_t i = 0; i < ARRAY_SIZE(malformed); i++) {
		self->image.outer_pll_config = span_of(malformed[i]);
		EXPECT_EQ(-ENOEXEC, fit_arria(&self->image, &self->info, false));
	}
}

static bool passes(struct kernel_clock clock)
{
	const struct board board = { .fd = -1 };
	struct error error;

	return !pll_judge(&board, &clock, &error);
}

TEST(clock_within_one_percent_and_the_margin)
{
	EXPECT_TRUE(passes((struct kernel_clock){ true, 200000, 202100, 100 }));
	EXPECT_FALSE(passes((struct kernel_clock){ true, 200000, 202101, 100 }));
	EXPECT_TRUE(passes((struct kernel_clock){ true, 200000, 197900, 100 }));
	EXPECT_FALSE(passes((struct kernel_clock){ true, 200000, 197899, 100 }));
	EXPECT_TRUE(passes((struct kernel_clock){ true, 0, 197899, 100 }));
	EXPECT_FALSE(passes((struct kernel_clock){ true, 0, 0, 0 }));
}

TEST_HARNESS_MAIN
