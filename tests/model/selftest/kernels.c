// SPDX-License-Identifier: MIT
/* Described designs and their bodies, driven as Intel's runtime drives each register layout. */
#include "mmd/core/image/autodiscovery.h"
#include "tests/model/body.h"
#include "tests/model/description.h"
#include "tests/model/selftest/fixture.h"

#define US 1000U
#define UNIT_SIZE 256
#define DONE 0x2U
#define STALLED 0x8U
#define UNSTALL 0x10U
#define SAMPLE 0x20U
#define SAMPLE_TAKEN 0x40U
#define BUSY 0x4000U
#define RUNNING 0x8000U
#define PROFILE_RESET 0x2U
#define PROFILE_ALLOW 0x4U
#define PROFILE_LOAD 0x8U

static const char description[] = "kernel wait\n units 3\n global uint *total\n uint us\n"
				  "kernel bare\n"
				  "kernel look\n lanes 4\n group 8 2\n char c\n"
				  " local int *tile 64\n constant int *k\n double d\n"
				  "kernel talk\n uint lines\n printf \"line %u\\n\"\n"
				  " printf \"%c%hd 100%% %s\\\\%f %v2hhx %lu\"\n printf \"word\"\n"
				  "kernel tally\n profile 2\n"
				  "kernel stray\n uint how\n constant int *k\n local int *tile 64\n"
				  " global int *g\n profile 1\n printf \"%n\"\n"
				  "kernel vector_add\n global float *x\n global float *y\n"
				  " global float *sum\n";

enum {
	WAIT_0,
	WAIT_1,
	WAIT_2,
	BARE,
	LOOK,
	TALK,
	TALLY,
	STRAY,
	VECTOR_ADD
};

/* Waits, and then appends the wait to the decimal digits of a total. */
static uint64_t wait_body(struct kernel_call *call)
{
	uint32_t us = KERNEL_VALUE(call, 1, uint32_t), *total;

	if (!call->state++)
		return (uint64_t)us * US;
	total = call->output(call, 0, 0, sizeof(*total));
	*total = *total * 1000 + us;
	return KERNEL_DONE;
}

static struct {
	struct kernel_call call;
	char c;
	int k, tile;
	double d;
} seen;

static uint64_t look_body(struct kernel_call *call)
{
	seen.call = *call;
	seen.c = KERNEL_VALUE(call, 0, char);
	*(int *)call->output(call, 1, 60, 4) = 77;
	seen.tile = *(const int *)call->input(call, 1, 60, 4);
	seen.k = *(const int *)call->input(call, 2, 4, 4);
	seen.d = KERNEL_VALUE(call, 3, double);
	return KERNEL_DONE;
}

static uint64_t talk_body(struct kernel_call *call)
{
	uint32_t lines = KERNEL_VALUE(call, 0, uint32_t);

	for (uint32_t i = 0; i < lines; i++)
		call->print(call, "line %u\n", i);
	if (!lines)
		call->print(call, "%c%hd 100%% %s\\%f %v2hhx %lu", 'x', 0x1234, "word", 2.0,
			    (uint8_t[]){ 0xab, 0xcd }, 5UL << 32);
	return KERNEL_DONE;
}

/* Four steps, 100 us apart. */
static uint64_t tally_body(struct kernel_call *call)
{
	call->count(call, 0, 1);
	call->count(call, 1, 1ULL << 32);
	return ++call->state < 4 ? 100 * US : KERNEL_DONE;
}

#define WAYS_TO_STRAY 9

static uint64_t stray_body(struct kernel_call *call)
{
	uint32_t how = KERNEL_VALUE(call, 0, uint32_t);

	if (how == 0)
		call->output(call, 3, 2 * GIB - 2, 4);
	else if (how == 1)
		call->output(call, 1, 0, 4);
	else if (how == 2)
		call->input(call, 2, 61, 4);
	else if (how == 3)
		call->input(call, 0, 0, 4);
	else if (how == 4)
		call->input(call, 6, 0, 4);
	else if (how == 5)
		call->value(call, 0, &seen.d, sizeof(seen.d));
	else if (how == 6)
		call->print(call, "not listed");
	else if (how == 7)
		call->print(call, "%n", &seen.k);
	else
		call->count(call, 1, 1);
	abort();
}

static const struct kernel_body bodies[] = {
	{ "wait_*", wait_body }, { "look", look_body },	  { "talk", talk_body },
	{ "tally", tally_body }, { "stray", stray_body }, { 0 },
};

static char *translate(const char *text)
{
	FILE *file = fmemopen((void *)text, strlen(text), "r");
	char *kernels = description_translate(file, "test", ROM_SINCE_COUNTS);

	fclose(file);
	return kernels;
}

static void load(struct rig *r, const char *text)
{
	char *kernels = translate(text);

	r->kernels = kernels;
	ref_program(r);
	r->kernels = NULL;
	free(kernels);
	wr(r, 4, R_SEGMENT, 0);
	wr(r, 4, R_IRQ_ENABLE, 1);
}

FIXTURE(design)
{
	struct rig rig;
};

FIXTURE_VARIANT(design)
{
	uint32_t version, printed, profiler, finish_counter, range, offsets, arguments;
};

FIXTURE_VARIANT_ADD(design, layout_3){ 3, 0x04, 0x0c, 0, 0x28, 0x54, 0x60 };
FIXTURE_VARIANT_ADD(design, layout_4){ 4, 0x04, 0x0c, 0x28, 0x30, 0x60, 0x78 };
FIXTURE_VARIANT_ADD(design, layout_5){ 5, 0x0c, 0x14, 0x30, 0x38, 0x68, 0x80 };

static const FIXTURE_VARIANT(design) * layout;
static struct rig *rig;

FIXTURE_SETUP(design)
{
	layout = variant;
	rig = R;
	rig_start(R, "a10");
	SET("register_layout", variant->version);
	model_use_bodies(R->board, bodies, 7);
	load(R, description);
}

FIXTURE_TEARDOWN(design)
{
	EXPECT_STREQ("", R->violation);
	rig_stop(R);
}

static uint32_t get(uint32_t unit, uint32_t offset)
{
	return rd(rig, 4, R_CSR + unit * UNIT_SIZE + offset);
}

static void put(uint32_t unit, uint32_t offset, uint32_t value)
{
	wr(rig, 4, R_CSR + unit * UNIT_SIZE + offset, value);
}

static void put_bytes(uint32_t unit, uint32_t offset, const void *data, uint32_t size)
{
	for (uint32_t i = 0; i < size; i++)
		model_write(rig->board, 4, R_CSR + unit * UNIT_SIZE + offset + i, 1,
			    ((const uint8_t *)data)[i]);
}

static uint32_t status(uint32_t unit)
{
	return get(unit, 0) & 0xffff;
}

static void start(uint32_t unit)
{
	if (layout->version == 5)
		put(unit, 8, 1);
	else
		put(unit, 0, get(unit, 0) | 1);
}

/* The arguments are given as 32-bit words. */
#define LAUNCH(unit, ...)                                                 \
	do {                                                              \
		const uint32_t words[] = { __VA_ARGS__ };                 \
		put_bytes(unit, layout->arguments, words, sizeof(words)); \
		start(unit);                                              \
	} while (0)

/* Layout 3 has no counter, and cannot tell one end from several. */
static uint32_t acknowledge(uint32_t unit)
{
	bool done = status(unit) & DONE;

	if (layout->finish_counter)
		return get(unit, layout->finish_counter);
	put(unit, 0, 0);
	return done;
}

static uint32_t memory(uint32_t address)
{
	return rd(rig, 4, R_WINDOW + address);
}

static bool line(void)
{
	return rd(rig, 4, R_IRQ_STATUS);
}

TEST_F(design, units_run_side_by_side_and_end_in_any_order)
{
	EXPECT_EQ(variant->version << 16, get(WAIT_2, 0));
	LAUNCH(WAIT_0, 64, 0, 900);
	LAUNCH(WAIT_1, 64, 0, 100);
	LAUNCH(WAIT_2, 64, 0, 500);
	ASSERT_TRUE(rig_wait_for_msi(R));
	EXPECT_EQ(RUNNING, status(WAIT_0));
	EXPECT_EQ(DONE, status(WAIT_1));
	EXPECT_EQ(RUNNING, status(WAIT_2));
	rig_wait(R, MS);
	EXPECT_EQ(100500900, memory(64));
	EXPECT_EQ(3, rig_knob(R, "most_kernels"));
	for (uint32_t unit = WAIT_0; unit <= WAIT_2; unit++) {
		EXPECT_TRUE(line());
		EXPECT_EQ(1, acknowledge(unit));
	}
	EXPECT_FALSE(line());
}

TEST_F(design, the_range_starts_as_one_work_item)
{
	for (uint32_t word = 0; word < 11; word++)
		EXPECT_EQ(1, get(LOOK, variant->range + 4 * word));
	EXPECT_EQ(0, get(LOOK, variant->offsets));
}

TEST_F(design, a_launch_waits_in_the_queue_with_its_own_arguments)
{
	LAUNCH(WAIT_0, 64, 0, 200);
	LAUNCH(WAIT_0, 64, 0, 100);
	EXPECT_EQ(RUNNING | BUSY, status(WAIT_0));
	EXPECT_VIOLATION("");
	LAUNCH(WAIT_0, 64, 0, 300);
	EXPECT_VIOLATION("kernel_not_ready");
	rig_wait(R, MS);
	EXPECT_EQ(200100, memory(64));
	EXPECT_EQ(variant->finish_counter ? 2 : 1, acknowledge(WAIT_0));
	EXPECT_EQ(0, acknowledge(WAIT_0));
}

TEST_F(design, a_kernel_without_a_body_ends_at_once)
{
	put(BARE, variant->range + 8, UINT32_MAX);
	start(BARE);
	rig_wait(R, 10 * US);
	EXPECT_EQ(1, acknowledge(BARE));
}

TEST_F(design, a_built_in_body_serves_any_place_in_a_design)
{
	wr(R, 4, R_WINDOW, 0x3f800000);
	put(VECTOR_ADD, variant->range + 8, 1);
	LAUNCH(VECTOR_ADD, 0, 0, 0, 0, 64, 0);
	ASSERT_TRUE(rig_wait_for_msi(R));
	EXPECT_EQ(0x40000000, memory(64));
}

TEST_F(design, a_body_sees_the_work_size_and_each_kind_of_argument)
{
	const uint32_t range[] = { 2, 4, 6, 10, 1, 3, 5, 1, 2, 2, 1 };
	const struct __attribute__((packed)) {
		char c;
		uint32_t tile;
		uint64_t k;
		double d;
	} arguments = { 'q', 0, 1ULL << 54 | 128, 2.5 };

	wr(R, 4, R_WINDOW + 132, 42);
	put_bytes(LOOK, variant->range, range, sizeof(range));
	put(LOOK, variant->offsets + (variant->version == 3 ? 4 : 8), 9);
	put_bytes(LOOK, variant->arguments, &arguments, sizeof(arguments));
	start(LOOK);
	ASSERT_TRUE(rig_wait_for_msi(R));
	EXPECT_STREQ("look", seen.call.name);
	EXPECT_EQ(7, seen.call.board);
	EXPECT_EQ(2, seen.call.dimensions);
	EXPECT_EQ(0, memcmp(seen.call.global_size, (uint64_t[]){ 24, 10, 1 }, 24));
	EXPECT_EQ(0, memcmp(seen.call.local_size, (uint64_t[]){ 8, 2, 1 }, 24));
	EXPECT_EQ(0, memcmp(seen.call.global_offset, (uint64_t[]){ 0, 9, 0 }, 24));
	EXPECT_TRUE(seen.c == 'q' && seen.tile == 77 && seen.k == 42 && seen.d == 2.5);
	EXPECT_VIOLATION("");
	put(LOOK, variant->range + 36, 1);
	start(LOOK);
	EXPECT_VIOLATION("work_group");
}

TEST_F(design, printf_fills_its_buffer_and_stalls_until_that_is_read)
{
	uint32_t next = 0;

	LAUNCH(TALK, 10, 1024, 0, 128);
	for (int round = 0; round < 3; round++) {
		ASSERT_TRUE(rig_wait_for_msi(R));
		ASSERT_EQ(round < 2 ? RUNNING | STALLED : DONE, status(TALK));
		ASSERT_EQ(round < 2 ? 128 : 64, get(TALK, variant->printed));
		put(TALK, 0, get(TALK, 0) & ~STALLED);
		rig_wait(R, MS);
		EXPECT_EQ(round == 2, line());
		for (uint32_t at = 0; at < get(TALK, variant->printed); at += 32) {
			EXPECT_EQ(1, memory(1024 + at));
			EXPECT_EQ(next++, memory(1028 + at));
		}
		put(TALK, 0, get(TALK, 0) | UNSTALL);
	}
	EXPECT_EQ(10, next);
	EXPECT_EQ(0, memory(1024 + 128));
	EXPECT_EQ(2, rig_knob(R, "printf_stalls"));
	EXPECT_EQ(1, acknowledge(TALK));
}

TEST_F(design, printf_aligns_each_value_and_pads_the_record)
{
	const uint32_t record[] = { 2, 'x', 0x1234, 3, 0, 0x40000000, 0xcdab, 0, 0, 5 };

	LAUNCH(TALK, 0, 1024, 0, 128);
	ASSERT_TRUE(rig_wait_for_msi(R));
	EXPECT_EQ(64, get(TALK, variant->printed));
	for (uint32_t i = 0; i < sizeof(record) / 4; i++)
		EXPECT_EQ(record[i], memory(1024 + 4 * i));
	EXPECT_VIOLATION("");
	LAUNCH(TALK, 0, 1024, 0, 32);
	rig_wait(R, MS);
	EXPECT_VIOLATION("printf_buffer");
}

TEST_F(design, a_reset_ends_every_launch_and_lowers_the_line)
{
	LAUNCH(TALK, 10, 1024, 0, 32);
	LAUNCH(WAIT_0, 64, 0, 500);
	LAUNCH(WAIT_0, 64, 0, 500);
	ASSERT_TRUE(rig_wait_for_msi(R));
	wr(R, 4, R_KERNEL_RESET, 0);
	rig_wait(R, 2 * MS);
	EXPECT_FALSE(line());
	EXPECT_EQ(0, status(TALK) | status(WAIT_0) | memory(64));
}

/* Returns both counters of "tally" if they agree, and nothing follows them. */
static uint32_t read_profile(void)
{
	uint32_t words[6];

	put(TALLY, layout->profiler, get(TALLY, layout->profiler) | PROFILE_LOAD);
	for (uint32_t i = 0; i < 6; i++)
		words[i] = get(TALLY, layout->profiler + 4 + i % 2 * 4);
	return words[0] == words[3] && !(words[1] | words[2] | words[4] | words[5]) ? words[0] : 99;
}

static uint32_t profile_of_a_run(void)
{
	start(TALLY);
	rig_wait(rig, MS);
	acknowledge(TALLY);
	return read_profile();
}

TEST_F(design, profile_counters_count_when_allowed_and_between_two_cycles)
{
	uint32_t cycles_per_step = (uint32_t)rig_knob(R, "kernel_clock_khz") / 10;

	EXPECT_EQ(4, profile_of_a_run());
	EXPECT_EQ(4, profile_of_a_run());
	put(TALLY, variant->profiler, PROFILE_ALLOW | PROFILE_RESET);
	EXPECT_EQ(0, read_profile());
	put(TALLY, variant->profiler + 12, cycles_per_step);
	EXPECT_EQ(3, profile_of_a_run());
	put(TALLY, variant->profiler + 20, 3 * cycles_per_step);
	put(TALLY, variant->profiler + 24, 0);
	EXPECT_EQ(2, profile_of_a_run());
	put(TALLY, variant->profiler, 0);
	EXPECT_EQ(0, profile_of_a_run());
}

TEST_F(design, a_profiled_kernel_interrupts_for_each_sample)
{
	SET("profile_period_us", 130);
	start(TALLY);
	for (uint32_t steps = 2; steps < 4; steps++) {
		ASSERT_TRUE(rig_wait_for_msi(R));
		EXPECT_EQ(RUNNING | BUSY | SAMPLE, status(TALLY));
		EXPECT_EQ(steps, read_profile());
		put(TALLY, 0, get(TALLY, 0) | SAMPLE_TAKEN);
		EXPECT_FALSE(line());
	}
	ASSERT_TRUE(rig_wait_for_msi(R));
	EXPECT_EQ(DONE, status(TALLY));
}

TEST_F(design, a_new_edge_needs_a_read_behind_the_mask)
{
	start(TALLY);
	ASSERT_TRUE(rig_wait_for_msi(R));
	wr(R, 4, R_IRQ_ENABLE, 0);
	status(TALLY);
	wr(R, 4, R_IRQ_ENABLE, 1);
	EXPECT_VIOLATION("");
	wr(R, 4, R_IRQ_ENABLE, 0);
	wr(R, 4, R_IRQ_ENABLE, 1);
	EXPECT_VIOLATION("irq_rearm");
}

TEST_F(design, a_body_that_strays_is_a_violation_and_its_launch_ends)
{
	for (uint32_t how = 0; how < WAYS_TO_STRAY; how++) {
		LAUNCH(STRAY, how);
		rig_wait(R, MS);
		EXPECT_VIOLATION(how ? "kernel_body" : "outside_memory");
		EXPECT_EQ(1, acknowledge(STRAY));
	}
}

TEST_F(board, a_description_becomes_a_rom_of_any_length)
{
	char rom[ROM_SIZE];
	const struct design_kernel *k;
	struct autodiscovery design;
	struct error error;

	load(R, "\xef\xbb\xbf# As saved on Windows\r\n\r\nKernel f // a comment\r\n\tUNITS 30\r\n"
		"\t__global const float4 * restrict in,\r\n\tunsigned char c\r\n\tint3 v\r\n"
		"\tstruct s big 200\r\n\ttask\r\n\tprintf \"#1 // %d\" # its only one");
	ref_read_rom(R, rom);
	EXPECT_GT(strlen(rom), 4096);
	ASSERT_EQ(0, autodiscovery_parse(&design, span_of(rom), &error));
	ASSERT_EQ(30, design.kernel_count);
	k = &design.kernels[29];
	EXPECT_TRUE(span_equals(k->name, span_of("f_29")) && k->single_work_item);
	EXPECT_EQ(29 * 512, k->address);
	EXPECT_EQ(1, k->printf_formats);
	ASSERT_EQ(6, k->argument_count);
	EXPECT_TRUE(span_equals(k->arguments[0].type, span_of("float4*")));
	EXPECT_TRUE(span_equals(k->arguments[0].name, span_of("in")));
	EXPECT_EQ(QUALIFIER_CONST | QUALIFIER_RESTRICT, k->arguments[0].qualifiers);
	EXPECT_TRUE(span_equals(k->arguments[1].type, span_of("uchar")));
	EXPECT_EQ(1, k->arguments[1].size);
	EXPECT_EQ(16, k->arguments[2].size);
	EXPECT_EQ(200, k->arguments[3].size);
	wr(R, 4, R_SEGMENT, k->address & ~0xfffU);
	EXPECT_EQ(0x40000, rd(R, 4, R_CSR + k->address % 0x1000));
	autodiscovery_free(&design);
}

TEST_F(board, a_long_rom_also_comes_by_jtag)
{
	char *kernels = translate("kernel f\nunits 100"), rom[ROM_SIZE];
	struct ref_image sof;

	R->kernels = kernels;
	ref_make_image(R, &sof);
	ASSERT_GT(bitstream_header_size(&sof.header), BITSTREAM_HEAD);
	sof.header.magic = MAGIC_SOF;
	bitstream_write(&sof.header, sof.words);
	R->masked = true;
	ASSERT_TRUE(model_load_sof(R->board, sof.words, sizeof(sof.words)));
	rig_wait(R, 400 * MS);
	ref_read_rom(R, rom);
	EXPECT_STREQ(sof.header.rom, rom);
	free(kernels);
}

TEST(a_plug_in_is_loaded_or_refused_with_a_reason)
{
	char reason[512];

	EXPECT_NE(NULL, model_load_plug_in("build/examples/design/bodies.so", reason, 512));
	EXPECT_EQ(NULL, model_load_plug_in("examples/design/bodies.c", reason, 512));
	EXPECT_NE(NULL, strstr(reason, "cc -shared"));
	EXPECT_EQ(NULL, model_load_plug_in("libc.so.6", reason, 512));
	EXPECT_NE(NULL, strstr(reason, "no kernel_bodies"));
}

TEST_HARNESS_MAIN
