// SPDX-License-Identifier: MIT
/* The link, and configuration over JTAG. */
#include <errno.h>

#include "tests/model/selftest/fixture.h"

#define R_CABLE_ID 0xcf70
#define R_BASE_ID 0xcf80
#define R_QUARTUS 0xd000
#define CALIBRATED_NS 400000000

static const struct batch one_page = { TO_BOARD, 1, 4096, HOST_DATA, 0 };

static void make_sof(struct ref_image *sof, const struct profile *profile, const char *rand_hash)
{
	bitstream_describe(&sof->header, profile, profile->rom_name, "vector_add", rand_hash);
	sof->header.magic = MAGIC_SOF;
	sof->header.size = sizeof(sof->words);
	bitstream_write(&sof->header, sof->words);
}

TEST_F(board, an_unmasked_drop_is_a_violation_unless_the_host_survives_it)
{
	SET("link_down", 1);
	EXPECT_VIOLATION("surprise_down");
	SET("link_down", 0);
	SET("surprise_down_survivable", 1);
	SET("link_down", 1);
	SET("link_down", 1);
	EXPECT_EQ(2, rig_knob(R, "link_drops"));
}

TEST_F(board, a_drop_keeps_the_fpga_but_ends_bus_mastering)
{
	R->masked = true;
	wr(R, 4, R_CABLE_ID, 0x80000001);
	SET("link_down", 1);
	EXPECT_FALSE(R->link);
	wr(R, 4, R_CABLE_ID, 2);
	EXPECT_EQ(UINT32_MAX, rd(R, 4, R_CABLE_ID));
	EXPECT_EQ(0x80000001, rig_knob(R, "cable_id"));
	SET("link_down", 0);
	EXPECT_TRUE(R->link);
	EXPECT_EQ(0x80000001, rd(R, 4, R_CABLE_ID));
	EXPECT_FALSE(ref_transfer(R, &one_page));
}

TEST_F(board, the_link_returns_at_gen1_until_it_is_retrained)
{
	R->masked = true;
	EXPECT_EQ(3, rig_knob(R, "link_gen"));
	SET("link_down", 1);
	model_retrain(R->board);
	SET("link_down", 0);
	EXPECT_EQ(1, rig_knob(R, "link_gen"));
	model_retrain(R->board);
	EXPECT_EQ(3, rig_knob(R, "link_gen"));
	SET("best_link_gen", 2);
	model_retrain(R->board);
	EXPECT_EQ(2, rig_knob(R, "link_gen"));
	EXPECT_EQ(3, rig_knob(R, "retrains"));
}

TEST_F(board, no_access_while_it_is_configured)
{
	R->masked = true;
	SET("configuring", 1);
	EXPECT_FALSE(R->link);
	EXPECT_EQ(UINT32_MAX, rd(R, 4, R_BASE_ID));
	EXPECT_VIOLATION("unconfigured_access");
	wr(R, 0, R_MODE, 1);
	EXPECT_VIOLATION("unconfigured_access");
	SET("configuring", 0);
	EXPECT_TRUE(R->link);
	EXPECT_EQ(R->profile->base_id, rd(R, 4, R_BASE_ID));
}

TEST_F(board, a_load_loses_all_state)
{
	struct ref_image sof;

	R->masked = true;
	ref_move_window(R, 0);
	wr(R, 4, R_WINDOW, 5);
	wr(R, 4, R_CABLE_ID, 6);
	ASSERT_TRUE(ref_transfer(R, &(struct batch){ FROM_BOARD, 1, 4096, HOST_DATA, 0 }));
	make_sof(&sof, R->profile, NULL);
	ASSERT_TRUE(model_load_sof(R->board, sof.words, sizeof(sof.words)));
	rig_wait(R, CALIBRATED_NS);
	ref_move_window(R, 0);
	EXPECT_EQ(0, rd(R, 4, R_WINDOW));
	EXPECT_EQ(0, rd(R, 4, R_CABLE_ID));
	EXPECT_EQ(0, rd(R, 4, R_QUARTUS));
	EXPECT_EQ(0, rd(R, 0, 0x100 + R_TABLE));
	EXPECT_EQ(1, rig_knob(R, "link_drops"));
	EXPECT_EQ(1, rig_knob(R, "jtag_loads"));
}

TEST_F(board, a_wrong_sof_changes_nothing)
{
	struct ref_image sof;

	make_sof(&sof, profile_find(IS_A10 ? "s10" : "a10"), NULL);
	EXPECT_EQ(-EXDEV, model_check_sof(R->board, sof.words, sizeof(sof.words)));
	EXPECT_FALSE(model_load_sof(R->board, sof.words, sizeof(sof.words)));
	make_sof(&sof, R->profile, NULL);
	EXPECT_EQ(-ENOEXEC, model_check_sof(R->board, sof.words, sizeof(sof.words) - 4));
	sof.words[REF_IMAGE_WORDS / 2] ^= 1;
	EXPECT_EQ(-ENOEXEC, model_check_sof(R->board, sof.words, sizeof(sof.words)));
	EXPECT_EQ(0, rig_knob(R, "link_drops"));
	EXPECT_TRUE(ref_transfer(R, &one_page));
}

TEST_F(board, a_blank_board_has_no_link_until_it_is_programmed)
{
	struct ref_image sof;

	R->masked = true;
	SET("blank", 1);
	SET("power_cycle", 1);
	SET("configuring", 0);
	EXPECT_FALSE(R->link);
	make_sof(&sof, R->profile, NULL);
	ASSERT_TRUE(model_load_sof(R->board, sof.words, sizeof(sof.words)));
	EXPECT_TRUE(R->link);
}

TEST_HARNESS_MAIN
