// SPDX-License-Identifier: MIT
/* Checked reads, and all from a Stratix 10, give the right data or an error despite gaps. */
#include "driver/uapi/boards.h"
#include "kselftest_harness.h"
#include "tests/lib/driver.h"
#include "tests/model/control.h"

#define SIZE (3 * MIB)
#define GUARD ((size_t)128)

static unsigned char *sent_to_board(int fd)
{
	unsigned char *data = map_huge_pages(SIZE);

	fill_random(data, SIZE, test_seed() + (uint64_t)getpid());
	return to_board(fd, 0, data, SIZE) ? NULL : data;
}

static void skip_pages(uint64_t count, uint64_t after)
{
	set_knob("skip_pages_after", after);
	set_knob("skip_pages", count);
}

CLAIMED_FIXTURE(checked)

TEST_F(checked, a_complete_read_is_not_repeated)
{
	unsigned char *sent = sent_to_board(self->fd), *received = map_huge_pages(SIZE);
	uint64_t before = statistic("repeated_reads");

	ASSERT_EQ(0, from_board_checked(self->fd, 7, received + 1, SIZE - 7));
	EXPECT_EQ(0, memcmp(sent + 7, received + 1, SIZE - 7));
	EXPECT_EQ(before, statistic("repeated_reads"));
}

TEST_F(checked, a_missing_page_is_read_again_wherever_it_is)
{
	unsigned char *sent = sent_to_board(self->fd), *received = map_huge_pages(SIZE);
	uint64_t before = statistic("repeated_reads");

	NEEDS_MODEL();
	for (uint64_t i = 0; i < 6; i++) {
		memset(received, 0, SIZE);
		skip_pages(1, 9 * i);
		ASSERT_EQ(0, from_board_checked(self->fd, i, received, SIZE - i));
		EXPECT_EQ(0, memcmp(sent + i, received, SIZE - i));
	}
	EXPECT_EQ(before + 6, statistic("repeated_reads"));
}

/* An Arria 10's plain reads are not checked, so the gap shows what the bounce buffer held. */
TEST_F(checked, a_gap_shows_nothing_of_the_last_holders_read)
{
	unsigned char *sent = sent_to_board(self->fd), *received = map_small_pages(PAGE);

	NEEDS_MODEL();
	ASSERT_EQ(0, from_board(self->fd, 0, received, PAGE));
	ASSERT_EQ(0, call(self->fd, ACLHOST_IOCTL_RELEASE, NULL));
	ASSERT_EQ(0, claim(self->fd, 0, &(struct aclhost_claim){ 0 }));
	skip_pages(1, 0);
	ASSERT_EQ(0, from_board(self->fd, MIB, received, PAGE));
	EXPECT_EQ(0, knob("skip_pages"));
	EXPECT_NE(0, memcmp(sent + PAGE - GUARD, received + PAGE - GUARD, GUARD));
}

TEST_F(checked, a_missing_packet_of_the_least_size_is_read_again)
{
	unsigned char *sent = sent_to_board(self->fd), *received = map_small_pages(PAGE);

	NEEDS_MODEL();
	set_knob("skip_packet", 128);
	skip_pages(1, 0);
	EXPECT_EQ(0, from_board_checked(self->fd, 0, received, PAGE));
	set_knob("skip_packet", 0);
	EXPECT_EQ(0, memcmp(sent, received, PAGE));
}

TEST_F(checked, a_page_that_stays_missing_is_an_error)
{
	unsigned char byte;

	NEEDS_MODEL();
	skip_pages(4, 0);
	EXPECT_EQ(-EILSEQ, from_board_checked(self->fd, 5, &byte, 1));
	EXPECT_TRUE(round_trip(self->fd));
}

/* An Arria 10 is known to leave out nothing, so its ordinary reads are not checked. */
static bool checks_every_read(int fd)
{
	return info_of(fd).family == ACLHOST_FAMILY_STRATIX10;
}

/* Whether a plain read gave what was sent, and spared the bytes around it. */
static bool read_is_exact(int fd, const unsigned char *sent, size_t at, unsigned char *to,
			  size_t length)
{
	static const unsigned char zeros[GUARD];

	memset(to - GUARD, 0, length + 2 * GUARD);
	return !from_board(fd, at, to, length) && !memcmp(sent + at, to, length) &&
	       !memcmp(to - GUARD, zeros, GUARD) && !memcmp(to + length, zeros, GUARD);
}

TEST_F_TIMEOUT(checked, a_stratix_10_repeats_whichever_descriptor_had_a_gap, 120)
{
	/* Pinned: whole pages, parts of pages, and bounced ends. Then bounced: skewed, and short.
	 */
	static const struct {
		size_t skew, at, length;
	} reads[] = {
		{ 0, 0, 48 * KIB },	 { 64, 0, 48 * KIB - 128 }, { 1031, 7, 200 * KIB + 1001 },
		{ 1, 0, 40 * KIB - 65 }, { 4095, 63, 4000 },	    { 0, 5, 1 },
	};
	unsigned char *buffers[] = { map_small_pages(MIB), map_huge_pages(MIB) };
	unsigned char *sent = sent_to_board(self->fd);
	bool checks = checks_every_read(self->fd);

	NEEDS_MODEL();
	for (size_t i = 0; i < 2 * ARRAY_LENGTH(reads); i++) {
		size_t at = reads[i / 2].at, length = reads[i / 2].length;
		unsigned char *to = buffers[i % 2] + PAGE + reads[i / 2].skew;
		bool skipped = true;

		/* The last round has no descriptor left to spoil. */
		for (uint64_t n = 0; skipped && (checks || !n); n++) {
			uint64_t before = statistic("repeated_reads");
			bool exact;

			skip_pages(1, n);
			exact = read_is_exact(self->fd, sent, at, to, length);
			skipped = !knob("skip_pages");
			skip_pages(0, 0);
			ASSERT_TRUE(skipped || n);
			ASSERT_TRUE(exact || !checks)
			TH_LOG("read %zu, descriptor %d", i, (int)n);
			ASSERT_EQ(before + (checks && skipped), statistic("repeated_reads"));
		}
	}
}

TEST_F(checked, a_stratix_10_mends_a_long_read_or_fails_it)
{
	unsigned char *sent = sent_to_board(self->fd);
	unsigned char *received = map_small_pages(SIZE + 2 * PAGE) + PAGE;
	bool checks = checks_every_read(self->fd);

	NEEDS_MODEL();
	skip_pages(3, 30);
	EXPECT_EQ(checks, read_is_exact(self->fd, sent, 0, received, SIZE));
	skip_pages(UINT32_MAX, 0);
	EXPECT_EQ(checks ? -EILSEQ : 0, from_board(self->fd, 0, received, SIZE));
	skip_pages(0, 0);
	EXPECT_EQ(0, statistic("pinned_bytes"));

	/* The failed read has left its marks, which are now ordinary data. */
	memcpy(sent, received, SIZE);
	ASSERT_EQ(0, to_board(self->fd, 0, sent, SIZE));
	EXPECT_TRUE(read_is_exact(self->fd, sent, 0, received, SIZE));
}

TEST_F(checked, the_operator_can_ask_for_it_on_every_read)
{
	unsigned char *sent = sent_to_board(self->fd), *received = map_huge_pages(SIZE);

	NEEDS_MODEL();
	set_knob("skip_packet", 128);
	skip_pages(1, 3);
	EXPECT_EQ(0, from_board(self->fd, 0, received, SIZE));
	EXPECT_NE(0, memcmp(sent, received, SIZE));

	ASSERT_EQ(0, write_attribute("checked_reads", "1\n"));
	skip_pages(1, 3);
	EXPECT_EQ(0, from_board(self->fd, 0, received, SIZE));
	EXPECT_EQ(0, memcmp(sent, received, SIZE));
	EXPECT_EQ(0, write_attribute("checked_reads", "0"));
	set_knob("skip_packet", 0);
}

static uint64_t repeats_in_a_bench_with(const char *setting)
{
	char *const command[] = { "build/bin/aclhost", "bench", (char *)board_name(),
				  "--max-size=4K", NULL };
	uint64_t before = statistic("repeated_reads");

	/* A packet, which only the finer check finds, once the reads are long enough to have two.
	 */
	set_knob("skip_packet", 128);
	skip_pages(1, 70);
	if (!fork()) {
		setenv("ACLHOST_CHECKED_READS", setting, 1);
		dup2(fileno(tmpfile()), STDOUT_FILENO);
		dup2(STDOUT_FILENO, STDERR_FILENO);
		_exit(execv(command[0], command));
	}
	wait(NULL);
	set_knob("skip_packet", 0);
	return statistic("repeated_reads") - before;
}

TEST(a_job_can_ask_for_it_through_the_library)
{
	NEEDS_MODEL();
	EXPECT_EQ(1, repeats_in_a_bench_with("1"));
	EXPECT_EQ(0, repeats_in_a_bench_with(" Off\r\n"));
	EXPECT_EQ(0, knob("skip_pages"));
}

TEST_HARNESS_MAIN
