// SPDX-License-Identifier: MIT
/* What users write to choose boards. */
#include "kselftest_harness.h"

#include "mmd/core/select.h"

static const struct board_id host[] = {
	{ "acla10_ref0", "0000:3b:00.0" },
	{ "aclbitt_s10_pcie0", "0000:af:00.0" },
	{ "aclbitt_s10_pcie1", "0001:3b:00.0" },
};

#define BOARDS ((int)ARRAY_SIZE(host))

static struct error error;
static struct line message;

/* The chosen boards as digits, which are their places in the host, or the message. */
static const char *chosen(const char *list)
{
	static char places[ARRAY_SIZE(host) + 1];
	struct board_id ids[ARRAY_SIZE(host)];
	int count;

	memcpy(ids, host, sizeof(host));
	count = visible_select(ids, BOARDS, list, &error);
	if (count < 0) {
		message = error_line(&error);
		return message.text;
	}
	memset(places, 0, sizeof(places));
	for (int i = 0; i < count; i++)
		for (int place = 0; place < BOARDS; place++)
			if (!strcmp(ids[i].name, host[place].name))
				places[i] = (char)('0' + place);
	return places;
}

TEST(unset_keeps_all_and_empty_keeps_none)
{
	EXPECT_STREQ("012", chosen(NULL));
	EXPECT_STREQ("", chosen(""));
	EXPECT_STREQ("", chosen(" \r\n"));
	EXPECT_STREQ("", chosen(","));
}

TEST(every_way_to_name_a_board)
{
	EXPECT_STREQ("1", chosen("1"));
	EXPECT_STREQ("1", chosen("01"));
	EXPECT_STREQ("10", chosen("acl1,ACL0"));
	EXPECT_STREQ("012", chosen(" All\r"));
	EXPECT_STREQ("1", chosen("aclbitt_s10_pcie0"));
	EXPECT_STREQ("2", chosen("aclnalla_pcie1"));
	EXPECT_STREQ("1", chosen("af:00.0"));
	EXPECT_STREQ("2", chosen("0001:3b:00.0"));
}

TEST(order_is_kept_and_indexes_stay_those_of_the_host)
{
	EXPECT_STREQ("201", chosen("2,0,1"));
	EXPECT_STREQ("10", chosen("aclbitt_s10_pcie0,0"));
}

TEST(repeats_count_once)
{
	EXPECT_STREQ("10", chosen("1,af:00.0,0,aclnalla_pcie0,1,0"));
}

TEST(case_blanks_and_line_ends_do_no_harm)
{
	EXPECT_STREQ("102", chosen(" AF:00.0 ,\tACLA10_ref0, AclNalla_pcie1\r"));
	EXPECT_STREQ("10", chosen("1,0,"));
	EXPECT_STREQ("10", chosen("1,0, \r\n"));
}

TEST(one_bad_item_fails_the_list_and_is_named)
{
	static const char *const items[] = {
		"3",	      "-1",	      "+1",	    "1x",   "0 1",
		"0;1",	      "all",	      "acl",	    "acl3", "/dev/null",
		"acla10_ref", "acla10_ref00", "4294967297", "3b",   "99999999999999999999999",
	};
	char list[128], quoted[128];

	for (size_t i = 0; i < ARRAY_SIZE(items); i++) {
		snprintf(list, sizeof(list), "0,%s,1", items[i]);
		snprintf(quoted, sizeof(quoted), "'%s' is not among", items[i]);
		EXPECT_TRUE(strstr(chosen(list), quoted))
		TH_LOG("%s", list);
	}
	EXPECT_TRUE(strstr(chosen("\033[2J"), "'\\x1b[2J'"));
}

TEST(a_gap_would_move_the_later_boards)
{
	EXPECT_TRUE(strstr(chosen(",1"), "empty item"));
	EXPECT_TRUE(strstr(chosen("0, ,1"), "empty item"));
}

TEST(an_address_in_two_domains_needs_its_domain)
{
	EXPECT_TRUE(strstr(chosen("3b:00.0"), "give the PCI domain"));
}

TEST(long_lists_and_items)
{
	static char list[100001];

	memset(list, '1', sizeof(list) - 1);
	EXPECT_TRUE(strstr(chosen(list), "is not among"));
	for (size_t i = 1; i < sizeof(list) - 1; i += 2)
		list[i] = ',';
	EXPECT_STREQ("1", chosen(list));
}

TEST(the_override_only_shortens)
{
	EXPECT_EQ(2, visible_limit(2, NULL, &error));
	EXPECT_EQ(2, visible_limit(2, " ", &error));
	EXPECT_EQ(0, visible_limit(2, "0", &error));
	EXPECT_EQ(1, visible_limit(2, " 1\r", &error));
	EXPECT_EQ(2, visible_limit(2, "128", &error));
	EXPECT_EQ(2, visible_limit(2, "4294967297", &error));
	EXPECT_EQ(0, visible_limit(0, "1", &error));
	EXPECT_EQ(-EINVAL, visible_limit(2, "-1", &error));
	EXPECT_EQ(-EINVAL, visible_limit(2, "one", &error));
}

TEST_HARNESS_MAIN
