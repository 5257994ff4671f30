// SPDX-License-Identifier: MIT
/* Messages, addresses and the head of an autodiscovery string. */
#include "kselftest_harness.h"

#include "mmd/core/design.h"

TEST(messages_are_one_printable_line)
{
	struct error error;

	EXPECT_EQ(-EIO, error_set(&error, EIO, "%s", "a\nb\033[0m \302\233 \377 gr\303\274n \303"));
	EXPECT_STREQ("a\\x0ab\\x1b[0m \\xc2\\x9b \\xff gr\303\274n \\xc3", error.text);
}

TEST(escapes_are_not_cut_in_half)
{
	char text[8];

	text_escape(text, sizeof(text), "\n\n\n");
	EXPECT_STREQ("\\x0a", text);
}

TEST(wide_domains_sort_last)
{
	struct board_id low = { .address = "c000:00:00.0" }, high = { .address = "10000:00:00.0" };

	EXPECT_GT(0, board_id_compare(&low, &high));
	EXPECT_LT(0, board_id_compare(&high, &low));
}

TEST(board_name_by_autodiscovery_version)
{
	char name[DESIGN_NAME_SIZE];

	ASSERT_TRUE(autodiscovery_board_name("14 a10gx 0 1", name));
	EXPECT_STREQ("a10gx", name);
	ASSERT_TRUE(autodiscovery_board_name("17 0123abcd p520_max 0 1", name));
	EXPECT_STREQ("p520_max", name);
	ASSERT_TRUE(autodiscovery_board_name("23 14 0123abcd p520_hpc 0 1", name));
	EXPECT_STREQ("p520_hpc", name);
	EXPECT_FALSE(autodiscovery_board_name("20 14 0123abcd a10gx 0 1", name));
	EXPECT_FALSE(autodiscovery_board_name("23 14 0123abcd a10", name));
	EXPECT_FALSE(autodiscovery_board_name("", name));
}

TEST_HARNESS_MAIN
