// SPDX-License-Identifier: MIT
/* The model's BAR4: access rules, memory, PR, the kernel and its interrupt. */
#include <errno.h>

#include "tests/model/selftest/fixture.h"

#define MS 1000000ULL

TEST_F(board, catches_a_64_bit_access)
{
	model_write(R->board, 0, R_TABLE, 8, 0x1000);
	EXPECT_VIOLATION("wide_access");
	EXPECT_EQ(0, rd(R, 0, R_TABLE));
	EXPECT_EQ(UINT64_MAX, model_read(R->board, 4, R_WINDOW, 8));
	EXPECT_VIOLATION("wide_access");
	model_write(R->board, 4, R_IRQ_ENABLE, 1, 1);
	EXPECT_VIOLATION("narrow_write");
}

TEST_F(board, unlisted_registers)
{
	rd(R, 4, IS_A10 ? 0xc800 : 0xc870);
	EXPECT_VIOLATION("unlisted_register");
	wr(R, 4, 0xcff0, 0);
	EXPECT_VIOLATION("unlisted_register");
	rd(R, 0, 0x20);
	EXPECT_VIOLATION("unlisted_register");
	EXPECT_EQ(0, rd(R, 4, R_KERNEL + 0x3ffc));
	EXPECT_EQ('1', rd(R, 4, 0xd000) & 0xff);
	EXPECT_VIOLATION("");
	SET("version", 0xa0c7c1e3);
	rd(R, 4, 0xd000);
	EXPECT_VIOLATION("unlisted_register");
}

TEST_F(board, window)
{
	ref_move_window(R, R->profile->memory_size - 0x10000);
	wr(R, 4, R_WINDOW + 0xfffc, 0x11223344);
	model_write(R->board, 4, R_WINDOW + 0xfffd, 1, 0xaa);
	EXPECT_EQ(0x1122aa44, rd(R, 4, R_WINDOW + 0xfffc));
	ref_move_window(R, 0);
	EXPECT_EQ(0, rd(R, 4, R_WINDOW + 0xfffc));
	EXPECT_VIOLATION("");
	ref_move_window(R, R->profile->memory_size);
	rd(R, 4, R_WINDOW);
	EXPECT_VIOLATION("outside_memory");
	ref_move_window(R, 0x1000);
	EXPECT_VIOLATION("window_alignment");
	wr(R, 4, R_WINDOW, 0);
	wr(R, 4, IS_A10 ? 0xc870 : 0xc800, 0);
	EXPECT_VIOLATION("window_order");
	rd(R, 4, R_WINDOW);
	EXPECT_VIOLATION("window_order");
}

TEST_F(board, calibration)
{
	SET("calibration_failures", 1);
	EXPECT_EQ(3, rd(R, 4, R_MEM_STATUS) & 3);
	wr(R, 4, R_MEM_RESET, 1);
	EXPECT_EQ(0, rd(R, 4, R_MEM_STATUS));
	rd(R, 4, R_WINDOW);
	EXPECT_VIOLATION("memory_not_ready");
	rig_wait(R, MS);
	EXPECT_EQ(2, rd(R, 4, R_MEM_STATUS));
	rig_wait(R, 400 * MS);
	EXPECT_EQ(0, rd(R, 4, R_MEM_STATUS));
}

TEST_F(board, faults)
{
	EXPECT_EQ(-ENOENT, model_knob_set(R->board, "nothing", 1));
	wr(R, 4, R_KERNEL_RESET, 0);
	EXPECT_EQ(0, rd(R, 4, R_KERNEL_RESET));
	rig_wait(R, MS);
	EXPECT_EQ(1, rd(R, 4, R_KERNEL_RESET));
	SET("kernel_stuck_in_reset", 1);
	EXPECT_EQ(0, rd(R, 4, R_KERNEL_RESET));
	SET("all_ones", 1);
	EXPECT_EQ(UINT32_MAX, rd(R, 4, R_KERNEL));
}

static void read_rom(struct rig *r, char *text)
{
	uint32_t digits[3] = { 0 }, length, size = 1;

	wr(r, 4, R_SEGMENT, 0x3ffff000);
	digits[0] = rd(r, 4, R_CSR + 0xff8);
	digits[1] = rd(r, 4, R_CSR + 0xffc);
	length = (uint32_t)strtoul((char *)digits, NULL, 16);
	while (size <= length + 8)
		size *= 2;
	for (uint32_t i = 0; i < length; i++)
		*text++ = (char)model_read(r->board, 4, R_CSR + 0x1000 - size + i, 1);
	*text = 0;
}

TEST_F(board, pr_changes_the_rom)
{
	struct ref_image image;
	char rom[512];

	read_rom(R, rom);
	EXPECT_NE(NULL, strstr(rom, R->profile->rom_name));
	EXPECT_EQ(NULL, strstr(rom, "vector_add"));
	ref_program(R);
	EXPECT_EQ(IS_A10 ? 0x14 : 0x6, rd(R, 4, R_PR_CSR));
	ref_make_image(R, &image);
	read_rom(R, rom);
	EXPECT_STREQ(image.header.rom, rom);
	SET("power_cycle", 1);
	read_rom(R, rom);
	EXPECT_EQ(NULL, strstr(rom, "vector_add"));
}

TEST_F(board, pr_refuses_bad_images)
{
	struct ref_image image;

	ref_make_image(R, &image);
	image.words[2000] ^= 1;
	EXPECT_EQ(0x8, ref_send_image(R, &image));
	SET("base_id", 1);
	EXPECT_EQ(0xc, ref_send_image(R, &image));
	image.words[0] = 0;
	EXPECT_EQ(IS_A10 ? 0x4 : 0x8, ref_send_image(R, &image));
	EXPECT_EQ(0, rig_knob(R, "pr_count"));
}

TEST_F(board, a_sof_changes_the_base)
{
	struct ref_image image;

	ref_make_image(R, &image);
	EXPECT_FALSE(model_load_sof(R->board, image.words, sizeof(image.words)));
	image.header.magic = MAGIC_SOF;
	image.header.base_id = 7;
	bitstream_write(&image.header, image.words);
	R->masked = true;
	EXPECT_TRUE(model_load_sof(R->board, image.words, sizeof(image.words)));
	EXPECT_EQ(7, rd(R, 4, 0xcf80));
	EXPECT_EQ(0, rd(R, 4, 0xd000));
	EXPECT_EQ(0, rd(R, 0, R_MODE));
}

TEST_F(board, pr_out_of_sequence)
{
	wr(R, 4, R_PR_DATA, 0);
	EXPECT_VIOLATION("pr_sequence");
	wr(R, 4, R_PR_CSR, 1);
	EXPECT_VIOLATION(IS_A10 ? "" : "pr_not_frozen");
	EXPECT_EQ(IS_A10 ? 0x10 : 0x2, rd(R, 4, R_PR_CSR));
	rd(R, 4, R_KERNEL);
	EXPECT_VIOLATION("frozen_access");
	rig_wait(R, MS);
	for (int i = 0; i < 1025; i++)
		wr(R, 4, R_PR_DATA, 0);
	EXPECT_VIOLATION(IS_A10 ? "" : "pr_no_pause");
}

TEST(stratix_10_pll_must_match_the_image)
{
	struct ref_image image;
	struct rig rig;

	/* Round 0 leaves the PLL alone; each other gets one setting wrong. */
	for (int wrong = 0; wrong < PLL_SETTINGS; wrong++) {
		rig_start(&rig, "s10");
		ref_make_image(&rig, &image);
		ref_send_image(&rig, &image);
		image.header.pll[wrong] ^= 0x41;
		if (wrong)
			ref_set_pll(&rig, image.header.pll);
		ref_unfreeze(&rig);
		EXPECT_STREQ("pll_setting", rig.violation);
		rig_stop(&rig);
	}
}

TEST_F(board, vector_add)
{
	const float inputs[32] = { 1.5F, 2, 3, [16] = 4, -8, 5 }, sums[3] = { 5.5F, -6, 0 };

	ref_program(R);
	memcpy(R->host + HOST_DATA, inputs, sizeof(inputs));
	ASSERT_TRUE(ref_transfer(R, &(struct batch){ TO_BOARD, 1, 128, HOST_DATA, 0 }));
	wr(R, 4, R_IRQ_ENABLE, 1);
	/* The runtime tags the buffers of its second device like this. */
	ref_launch(R, 2, 1ULL << 54, 1ULL << 54 | 64, 1ULL << 54 | 128);
	EXPECT_EQ(0, rd(R, 4, R_WINDOW + 128));
	ASSERT_TRUE(rig_wait_for_msi(R));
	EXPECT_EQ(0x40002, rd(R, 4, R_CSR));
	EXPECT_EQ(1, rd(R, 4, R_CSR + 0x28));
	EXPECT_EQ(0, rd(R, 4, R_IRQ_STATUS));
	ASSERT_TRUE(ref_transfer(R, &(struct batch){ FROM_BOARD, 1, 64, HOST_DATA, 128 }));
	EXPECT_EQ(0, memcmp(R->host + HOST_DATA, (const void *)sums, sizeof(sums)));
	ref_launch(R, 1000000, 0, 0, R->profile->memory_size - 4);
	ref_launch(R, 1, 0, 0, 0);
	EXPECT_VIOLATION("kernel_not_ready");
	rig_wait(R, MS);
	EXPECT_VIOLATION("outside_memory");
}

TEST_F(board, catches_a_missed_re_arm)
{
	ref_program(R);
	wr(R, 4, R_IRQ_ENABLE, 1);
	ref_launch(R, 1, 0, 0, 0);
	ASSERT_TRUE(rig_wait_for_msi(R));
	ref_launch(R, 1, 0, 0, 0);
	EXPECT_FALSE(rig_wait_for_msi(R));
	wr(R, 4, R_IRQ_ENABLE, 1);
	EXPECT_FALSE(rig_wait_for_msi(R));
	wr(R, 4, R_IRQ_ENABLE, 0);
	EXPECT_EQ(0, rd(R, 4, R_IRQ_STATUS));
	SET("irq_status_unmasked", 1);
	EXPECT_EQ(1, rd(R, 4, R_IRQ_STATUS));
	wr(R, 4, R_IRQ_ENABLE, 1);
	EXPECT_TRUE(rig_wait_for_msi(R));
	EXPECT_EQ(2, rd(R, 4, R_CSR + 0x28));
	EXPECT_EQ(2, rig_knob(R, "kernel_msis"));
}

TEST_F(board, reset_values_follow_their_switches)
{
	SET("irq_gate_present", 1);
	SET("irq_gate_reset", 0xffff);
	SET("irq_enable_reset", 0xf);
	SET("power_cycle", 1);
	EXPECT_EQ(0xf, rd(R, 4, R_IRQ_ENABLE));
	EXPECT_EQ(0xffff, rd(R, 0, R_GATE));
	SET("irq_gate_present", 0);
	EXPECT_EQ(0, rd(R, 0, R_GATE));
}

TEST_F(board, a_sticky_pr_error_needs_a_power_cycle)
{
	struct ref_image image;

	SET("pr_error_sticks", 1);
	ref_make_image(R, &image);
	image.words[2000] ^= 1;
	EXPECT_EQ(0x8, ref_send_image(R, &image));
	wr(R, 4, R_PR_CSR, 1);
	rig_wait(R, MS);
	EXPECT_EQ(0x8, rd(R, 4, R_PR_CSR));
	SET("power_cycle", 1);
	ref_program(R);
	EXPECT_EQ(1, rig_knob(R, "pr_count"));
}

TEST(arria_10_pr_switches)
{
	struct rig rig;

	for (uint32_t on = 0; on <= 1; on++) {
		rig_start(&rig, "a10");
		ASSERT_EQ(0, model_knob_set(rig.board, "pr_start_reads_zero", on));
		ASSERT_EQ(0, model_knob_set(rig.board, "pr_irq_noise", on));
		wr(&rig, 4, R_IRQ_ENABLE, 1);
		wr(&rig, 4, R_PR_CSR, 1);
		EXPECT_EQ(on, rig_wait_for_msi(&rig));
		EXPECT_EQ(on ? 0 : 0x10, rd(&rig, 4, R_PR_CSR));
		wr(&rig, 4, R_PR_DATA, 0);
		EXPECT_EQ(0x10, rd(&rig, 4, R_PR_CSR));
		rig_stop(&rig);
	}
}

TEST_HARNESS_MAIN
