// SPDX-License-Identifier: MIT
/* Messages and addresses. */
#include "kselftest_harness.h"

#include "mmd/core/scan.h"

TEST(messages_are_one_printable_line)
{
	struct error error;

	EXPECT_EQ(-EIO,
		  error_set(&error, EIO, NULL, "%s", "a\nb\033[0m \302\233 \377 gr\303\274n \303"));
	EXPECT_STREQ("a\\x0ab\\x1b[0m \\xc2\\x9b \\xff gr\303\274n \\xc3", error_line(&error).text);
}

TEST(a_long_path_leaves_room_for_the_reason)
{
	struct error error;

	error_format(&error, "next", "cannot read /%04000d: why", 0);
	EXPECT_EQ(0, strncmp(error.cause, "cannot read /000", 16));
	EXPECT_STREQ(": why; next", strchr(error_line(&error).text, ':') ?: "");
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

TEST_HARNESS_MAIN
