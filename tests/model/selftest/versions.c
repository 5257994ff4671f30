// SPDX-License-Identifier: MIT
/* Each version of the autodiscovery text, as the product's reader and the model's kernels see it.
 */
#include "kselftest_harness.h"

#include "tests/model/description.h"
#include "tests/model/selftest/rig.h"
#undef MS /* the model counts in another unit */
#include "tests/model/unit.h"

#define HASH "2222222222222222222222222222222222222222"

FIXTURE(text)
{
	struct rig rig;
	struct profile profile;
	struct bitstream image;
	struct autodiscovery design;
};

FIXTURE_VARIANT(text)
{
	unsigned int version, layout;
};

FIXTURE_VARIANT_ADD(text, 13){ 13, 3 };
FIXTURE_VARIANT_ADD(text, 14){ 14, 3 };
FIXTURE_VARIANT_ADD(text, 17){ 17, 3 };
FIXTURE_VARIANT_ADD(text, 19){ 19, 4 };
FIXTURE_VARIANT_ADD(text, 20){ 20, 4 };
FIXTURE_VARIANT_ADD(text, 23){ 23, 4 };

FIXTURE_SETUP(text)
{
	rig_create(&self->rig, "520n");
	self->profile = *self->rig.profile;
	self->profile.rom_version = variant->version;
	ASSERT_EQ(0, model_knob_set(self->rig.board, "rom_version", variant->version));
	rig_power_on(&self->rig);
}

FIXTURE_TEARDOWN(text)
{
	EXPECT_STREQ("", self->rig.violation);
	autodiscovery_free(&self->design);
	rig_stop(&self->rig);
}

#define PARSE()                                                                                    \
	do {                                                                                       \
		struct error error;                                                                \
                                                                                                   \
		autodiscovery_free(&self->design);                                                 \
		ASSERT_EQ(0, autodiscovery_parse(&self->design, span_of(self->image.rom), &error)) \
		TH_LOG("%s: %s", self->image.rom, error.cause);                                    \
		ASSERT_EQ(variant->version, self->design.version);                                 \
	} while (0)

TEST_F(text, the_board_powers_on_with_it)
{
	ref_read_rom(&self->rig, self->image.rom);
	PARSE();
	EXPECT_TRUE(span_equals(span_of("p520_hpc_sg280l"), self->design.board));
	ASSERT_EQ(1, self->design.memory_count);
	EXPECT_EQ(32 * GIB, self->design.memories->size);
	EXPECT_TRUE(self->design.memories->interleaved);
	/* As in a real design of BSP 19.2: four banks of 8 GiB from address 0, in stripes of 1 KiB.
	 */
	if (variant->version == 19)
		EXPECT_NE(NULL, strstr(self->image.rom,
				       " 0 0 4 1024 0 8589934592 8589934592 17179869184 "
				       "17179869184 25769803776 25769803776 34359738368 0 "));
	EXPECT_EQ(0, self->design.kernel_count);
	EXPECT_EQ(-EINVAL, model_knob_set(self->rig.board, "rom_version", 18));
}

TEST_F(text, built_in_kernels_have_it)
{
	static const char *const names[] = { "vector_add", "loopback" };

	self->profile.separate_banks = true;
	for (size_t i = 0; i < COUNT(names); i++) {
		if (i)
			self->profile.banks = 1; /* as on the only board that has pipes */
		bitstream_describe(&self->image, &self->profile, "card", names[i], HASH);
		PARSE();
		EXPECT_FALSE(self->design.memories->interleaved);
		EXPECT_EQ(variant->version < 17 ? 0 : strlen(HASH), self->design.hash.size);
		ASSERT_EQ(1, self->design.kernel_count);
		EXPECT_TRUE(span_equals(span_of(names[i]), self->design.kernels->name));
		ASSERT_EQ(3, self->design.kernels->argument_count);
		EXPECT_EQ(i ? 4 : 8, self->design.kernels->arguments[2].size);
	}
}

TEST_F(text, described_kernels_have_it)
{
	char words[] = "kernel look\n lanes 4\n queue 3\n group 8 2\n local int *tile 64\n"
		       " double d\n printf \"a b\"\nkernel last\n task\n profile 2\n";
	FILE *file = fmemopen(words, strlen(words), "r");
	char *kernels = description_translate(file, "test", variant->version);
	const struct design_kernel *look;
	struct wiring wiring;

	ASSERT_TRUE(bitstream_set_kernels(&self->image, &self->profile, "card", kernels, HASH));
	PARSE();
	ASSERT_EQ(2, self->design.kernel_count);
	look = self->design.kernels;
	EXPECT_EQ(4, look->lanes);
	EXPECT_EQ(2, look->required_group[1]);
	ASSERT_EQ(4, look->argument_count);
	EXPECT_EQ(64, look->arguments[0].local_size);
	EXPECT_EQ(8, look->arguments[1].size);
	EXPECT_TRUE(look[1].profiled);
	EXPECT_EQ(variant->version >= 14, look[1].single_work_item);
	wiring_read(&wiring, &self->design, look);
	EXPECT_EQ(variant->version >= 19 ? 3 : 0, wiring.queue_depth);
	EXPECT_STREQ("a b", wiring.formats->text);
	wiring_free(&wiring, look);
	free(kernels);
	fclose(file);
}

TEST_F(text, kernels_get_its_register_layout)
{
	static uint32_t sof[4096];

	bitstream_describe(&self->image, &self->profile, "card", "vector_add", HASH);
	self->image.magic = MAGIC_SOF;
	self->image.size = sizeof(sof);
	bitstream_write(&self->image, sof);
	ASSERT_EQ(0, model_knob_set(self->rig.board, "surprise_down_survivable", 1));
	ASSERT_TRUE(model_load_sof(self->rig.board, sof, sizeof(sof)));
	rig_wait(&self->rig, 200000000);
	wr(&self->rig, 4, R_SEGMENT, 0);
	EXPECT_EQ(variant->layout, rd(&self->rig, 4, R_CSR) >> 16);
}

TEST(a_board_like_a_file_powers_on_with_its_version)
{
	static char rom[ROM_SIZE];
	char reason[512];
	struct rig rig;

	rig_create(&rig, "a10");
	ASSERT_TRUE(model_imitate(rig.board, "build/images/v19/a10/vector_add.aocx", reason,
				  sizeof(reason)));
	rig_power_on(&rig);
	ref_read_rom(&rig, rom);
	EXPECT_EQ(19, autodiscovery_head(span_of(rom)).version);
	EXPECT_EQ(19, rig_knob(&rig, "rom_version"));
	rig_stop(&rig);
}

TEST_HARNESS_MAIN
