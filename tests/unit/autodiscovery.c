// SPDX-License-Identifier: MIT
/* The autodiscovery reader on other versions and on hostile text. Round trips are in
 * tests/unit/fuzz. */
#include "kselftest_harness.h"

#include "tests/unit/span.h"
#include "tools/cmd/inspect/argument_names.h"

#define HASH "0123456789012345678901234567890123456789"
#define DEVICE "23 6 hash a10gx 0 0 0 0 "
#define KERNEL DEVICE "1 30 k 0 128 0 0 0 0 0 1 0 "
#define HUGE "4294967295 "

static bool head_is(const char *text, const char *hash, const char *board)
{
	struct autodiscovery head = autodiscovery_head(span_of(text));

	return span_equals(head.hash, span_of(hash)) && span_equals(head.board, span_of(board));
}

TEST(heads_of_all_versions)
{
	EXPECT_TRUE(head_is("14 a10gx 0 1", "", "a10gx"));
	EXPECT_TRUE(head_is("17 0123abcd p520_max 0 1", "0123abcd", "p520_max"));
	EXPECT_TRUE(head_is("23 14 0123abcd p520_hpc 0 1", "0123abcd", "p520_hpc"));
	EXPECT_TRUE(head_is("19 " HASH " a10gx 0 1", HASH, "a10gx"));
	EXPECT_TRUE(head_is("20 " HASH " a10gx 0 1", HASH, "a10gx"));
	EXPECT_TRUE(head_is("21 " HASH " a10gx 0 1", HASH, "a10gx"));
	EXPECT_TRUE(head_is("22 14 " HASH " a10gx 0 1", HASH, "a10gx"));
	EXPECT_TRUE(head_is("22 14 0123abcd a10gx 0 1", "", ""));
	EXPECT_TRUE(head_is("23 14 0123abcd a10", "", ""));
	EXPECT_TRUE(head_is("", "", ""));
}

TEST(the_end_of_memory_is_read_from_a_start_that_holds_all_of_it)
{
	static const char *const texts[] = {
		"13 a10gx 0 0 1 0 8589934592 0 ",
		"14 a10gx 0 0 2 1024 0 4294967296 4294967296 8589934592 0 ",
		"17 hash a10gx 0 0 2 1024 0 4294967296 4294967296 8589934592 0 ",
		"19 hash a10gx 0 0 1 0 8589934592 0 ",
		"20 hash a10gx 0 2 DDR 2 1 0 4294967296 QDR 2 1 4294967296 8589934592 ",
		"23 99 hash a10gx 0 2 6 DDR 2 1 2 0 8589934592 6 host 0 1 2 0 281474976710656 ",
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		struct span text = span_of(texts[i]);

		EXPECT_EQ(8ULL << 30, autodiscovery_memory_end(text)) TH_LOG("%s", texts[i]);
		while (text.size--)
			EXPECT_EQ(0, autodiscovery_memory_end(text));
	}
	EXPECT_EQ(0, autodiscovery_memory_end(span_of("18 hash a10gx 0 0 1 0 8589934592 0 0")));
}

TEST(hostile_counts_end_with_the_text)
{
	static const char *const texts[] = {
		"23 " HUGE "hash a10gx 0 0 0 0 0",
		"23 6 hash a10gx 0 " HUGE,
		"23 6 hash a10gx 0 1 6 DDR 2 " HUGE "24 1 0 0 1",
		"23 6 hash a10gx 0 0 " HUGE "0 p 1 0 8 8",
		"23 9 hash a10gx 0 0 0 0 0 " HUGE "0 g",
		DEVICE HUGE,
		KERNEL HUGE,
		KERNEL "1 6 2 1 8 1024 " HUGE "DDR",
		KERNEL "0 " HUGE "0 1 format",
		KERNEL "0 0 0 " HUGE "0 5 1024",
	};
	struct autodiscovery design;
	struct error error;

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		ASSERT_EQ(-EBADMSG, autodiscovery_parse(&design, span_of(texts[i]), &error));
		EXPECT_NE(NULL, strstr(error_line(&error).text, "ends early"));
		EXPECT_TRUE(span_equals(SPAN("a10gx"), design.board));
	}
}

TEST(faults_are_named_with_their_place)
{
	static const char *const cases[][2] = {
		{ DEVICE "4294967296", "word 9: the number is out of range" },
		{ DEVICE "-1", "word 9: a number is expected" },
		{ "23 6 hash a10gx 0 1 6 DDR 3", "word 9: the number is out of range" },
		{ "23 6 hash a10gx 0 1 6 DDR 2 1 2 9 8", "word 13: the bank has an impossible" },
		{ "18 hash a10gx 0", "version 18" },
		{ "14 a10gx 0 0 0 0 0 0", "word 8: the text goes on" },
		{ "17 hash a10gx 0 0 0 0 0 0000001G", "word 9: the text goes on" },
		{ "17 hash a10gx 0 0 0 0 0 00000017 0", "word 9: the text goes on" },
		{ "14 a10gx 2 0 0 0 0", "word 3: the number is out of range" },
	};
	struct autodiscovery design;
	struct error error;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ASSERT_GT(0, autodiscovery_parse(&design, span_of(cases[i][0]), &error));
		EXPECT_NE(NULL, strstr(error_line(&error).text, cases[i][1]))
		TH_LOG("the message was: %s", error_line(&error).text);
	}
}

TEST(a_whole_rom_is_read_up_to_the_limit)
{
	static char rom[AUTODISCOVERY_MAX_SIZE + 1] = DEVICE "0     0000001a";
	struct autodiscovery design;
	struct error error;

	EXPECT_EQ(0, autodiscovery_parse(&design, (struct span){ rom, sizeof(rom) - 1 }, &error));
	EXPECT_EQ(-EFBIG, autodiscovery_parse(&design, (struct span){ rom, sizeof(rom) }, &error));
}

/* The name that this XML gives to the one argument of kernel k, or else the error. */
static struct line named_by(const char *xml)
{
	struct span text = SPAN(KERNEL "1 6 2 1 8 1024 0 0 0 0 0 0 0 0 0 1 256 3 1 0"), name;
	struct autodiscovery design;
	struct error error;
	struct line line;

	if (autodiscovery_parse(&design, text, &error) ||
	    autodiscovery_add_xml(&design, span_of(xml), &error)) {
		line = error_line(&error);
	} else {
		name = design.kernels[0].arguments[0].name;
		line = line_format("%.*s", span_width(name), name.data ?: "");
	}
	autodiscovery_free(&design);
	return line;
}

TEST(xml_for_another_kernel_names_nothing)
{
	const struct line other = named_by("<kernel name='j'><argument name='wrong'/></kernel>");
	const struct line more =
		named_by("<kernel name='k'><argument name='x'/><argument/></kernel>");

	EXPECT_STREQ("", other.text);
	EXPECT_STREQ("", more.text);
}

TEST(xml_is_decoded)
{
	const struct line name = named_by(
		"<b><!-- <kernel name=\"j\"> --><kernel\r\nname = 'k'><argument name='a&lt;b'/></kernel></b>");

	EXPECT_STREQ("a<b", name.text);
}

TEST(bad_xml_is_named_by_its_line)
{
	char deep[3 * 40 + 1] = "";

	for (size_t i = 0; i < sizeof(deep) - 1; i++)
		deep[i] = "<a>"[i % 3];
	EXPECT_TRUE(strstr(named_by("<b>\n<kernel>\n</b>").text, "line 3: mismatched tag"));
	EXPECT_TRUE(strstr(named_by(deep).text, "nested too deeply"));
	EXPECT_TRUE(strstr(named_by("<!DOCTYPE b [<!ENTITY e 'x'>]><b>&e;</b>").text, "DOCTYPE"));
}

TEST_HARNESS_MAIN
