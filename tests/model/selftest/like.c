// SPDX-License-Identifier: MIT
/* A board that is like an aocx of SDK 18.1, and that SDK's layout of a kernel's registers. */
#include "mmd/core/image/container.h"
#include "tests/model/body.h"
#include "tests/model/selftest/fixture.h"

#define IMAGES "build/images/"
#define SDK_18 IMAGES "a10/vector_add-sdk18.aocx"

FIXTURE(like)
{
	struct rig rig;
	struct image image;
	struct span file;
	uint32_t words[1 << 18];
	size_t count;
};

FIXTURE_SETUP(like)
{
	struct error error;

	rig_create(R, "a10");
	ASSERT_TRUE(model_imitate(R->board, SDK_18, error.cause, sizeof(error.cause)))
	TH_LOG("%s", error.cause);
	rig_power_on(R);
	ASSERT_EQ(0, image_map(SDK_18, &self->file, &error));
	ASSERT_EQ(0, image_parse(&self->image, self->file, SDK_18, &error));
	self->count = self->image.rbf.size / 4;
	ASSERT_LE(self->image.rbf.size, sizeof(self->words));
	memcpy(self->words, self->image.rbf.data, self->image.rbf.size);
}

FIXTURE_TEARDOWN(like)
{
	EXPECT_STREQ("", R->violation);
	image_unmap(self->file);
	rig_stop(R);
}

TEST_F(like, it_has_the_files_identity_but_not_yet_its_design)
{
	char rom[ROM_SIZE], quartus[12];

	EXPECT_EQ(0x12345678, rd(R, 4, R_BASE_ID));
	for (uint32_t i = 0; i < sizeof(quartus); i++)
		quartus[i] = (char)model_read(R->board, 4, R_QUARTUS + i, 1);
	EXPECT_STREQ("18.1.2 277", quartus);
	ref_read_rom(R, rom);
	EXPECT_STREQ("17 0000000000000000000000000000000000000000 other_card 0 0 2 1024"
		     " 0 1073741824 1073741824 2147483648 0 0",
		     rom);
	EXPECT_EQ(0x2494, rig_knob(R, "device"));
}

TEST_F(like, it_takes_the_files_bitstream_and_no_other)
{
	char rom[ROM_SIZE];

	EXPECT_EQ(0x14, ref_send_words(R, self->words, self->count));
	ref_read_rom(R, rom);
	EXPECT_EQ(0, memcmp(rom, self->image.autodiscovery.data, strlen(rom)));
	EXPECT_NE(NULL, strstr(rom, "vector_add"));
	EXPECT_EQ(0x10, ref_send_words(R, self->words, self->count - 1));
	SET("base_id", 1);
	EXPECT_EQ(0xc, ref_send_words(R, self->words, self->count));
	self->words[self->count - 1] ^= 1;
	EXPECT_EQ(0x4, ref_send_words(R, self->words, self->count));
	EXPECT_EQ(1, rig_knob(R, "pr_count"));
}

/* Adds the float at byte 4 to that at 68, and puts the sum at 132. */
static void launch_in_layout_3(struct rig *r, uint32_t group)
{
	wr(r, 4, R_SEGMENT, 0);
	wr(r, 4, R_CSR + 0x30, 1);
	wr(r, 4, R_CSR + 0x48, group);
	wr(r, 4, R_CSR + 0x54, 1);
	wr(r, 4, R_CSR + 0x68, 64);
	wr(r, 4, R_CSR + 0x70, 128);
	wr(r, 4, R_CSR, 1);
	rig_wait(r, MS);
}

TEST_F(like, its_kernel_has_register_layout_3_and_a_fixed_group)
{
	uint32_t pll[PLL_SETTINGS];

	ASSERT_EQ(0x14, ref_send_words(R, self->words, self->count));
	ASSERT_TRUE(span_numbers(self->image.outer_pll_config, pll, PLL_RC));
	ref_set_pll(R, pll);
	rig_wait(R, MS);
	wr(R, 4, R_WINDOW + 4, 0x3f800000);
	wr(R, 4, R_WINDOW + 68, 0x40000000);
	launch_in_layout_3(R, 16);
	EXPECT_VIOLATION("");
	EXPECT_EQ(0x40400000, rd(R, 4, R_WINDOW + 132));
	EXPECT_EQ(0x30002, rd(R, 4, R_CSR));
	EXPECT_EQ(1, rd(R, 4, R_IRQ_STATUS));
	wr(R, 4, R_CSR, 0);
	EXPECT_EQ(0, rd(R, 4, R_IRQ_STATUS));
	launch_in_layout_3(R, 8);
	EXPECT_VIOLATION("work_group");
}

static uint64_t write_the_group(struct kernel_call *call)
{
	*(uint32_t *)call->output(call, 2, 0, 4) = (uint32_t)call->local_size[0];
	return KERNEL_DONE;
}

TEST_F(like, its_kernel_takes_the_body_of_a_plug_in_first)
{
	static const struct kernel_body bodies[] = { { "vector_*", write_the_group }, { 0 } };
	uint32_t pll[PLL_SETTINGS];

	model_use_bodies(R->board, bodies, 0);
	ASSERT_EQ(0x14, ref_send_words(R, self->words, self->count));
	ASSERT_TRUE(span_numbers(self->image.outer_pll_config, pll, PLL_RC));
	ref_set_pll(R, pll);
	rig_wait(R, MS);
	launch_in_layout_3(R, 16);
	EXPECT_EQ(16, rd(R, 4, R_WINDOW + 128));
}

TEST(a_bad_file_is_refused_with_a_reason)
{
	static const char *const cases[][3] = {
		{ "a10", IMAGES "none.aocx", "No such file" },
		{ "a10", "tests/model/images/vector_add.xml", "aocx" },
		{ "a10", IMAGES "a10/vector_add-noclock.aocx", "no clock settings" },
		{ "s10", SDK_18, "no clock settings" },
	};
	char reason[512];
	struct rig rig;

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		rig_create(&rig, cases[i][0]);
		EXPECT_FALSE(model_imitate(rig.board, cases[i][1], reason, sizeof(reason)));
		EXPECT_NE(NULL, strstr(reason, cases[i][2])) TH_LOG("%s", reason);
		rig_stop(&rig);
	}
}

TEST_HARNESS_MAIN
