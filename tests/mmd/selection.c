// SPDX-License-Identifier: MIT
/* Choosing the boards of one process, on a machine with two boards or more. */
#include "kselftest_harness.h"

#include "mmd/core/select.h"
#include "tests/lib/mmd.h"

#define RANKS 2

struct job {
	char names[RANKS][BOARD_NAME_SIZE];
	int boards;
	int next_board;
	const char *choice;
	atomic_int takers[RANKS];
	sem_t holding, may_exit;
};

static bool learn_names(void *argument)
{
	struct job *job = argument;
	struct subject s;

	if (!subject_load(&s))
		return false;
	job->boards = s.names.count;
	for (int i = 0; i < RANKS && i < job->boards; i++)
		snprintf(job->names[i], sizeof(job->names[i]), "%s", s.names.name[i]);
	return true;
}

/* The list is taken once per process, so the fixture asks for it in a child. */
FIXTURE(selection)
{
	struct job *job;
	struct mmd mmd;
	struct mmd_names names;
};

FIXTURE_SETUP(selection)
{
	unsetenv(VISIBLE_VARIABLE);
	unsetenv(OVERRIDE_VARIABLE);
	unsetenv(WAIT_VARIABLE);
	unsetenv("ACLHOST_TEST_BOARD");
	unsetenv("MMD_BOARD");
	self->job = shared_zeros(sizeof(*self->job));
	ASSERT_EQ(0, sem_init(&self->job->holding, 1, 0));
	ASSERT_EQ(0, sem_init(&self->job->may_exit, 1, 0));
	ASSERT_TRUE(child_passed(start_child(learn_names, self->job)));
	ASSERT_LE(RANKS, self->job->boards);
}

FIXTURE_TEARDOWN(selection)
{
}

/* Asks twice, as the runtime does. The count, or -1 unless stderr got that many lines. */
static int list_with(FIXTURE_DATA(selection) * self, const char *variable, const char *value,
		     int lines)
{
	bool listed;

	setenv(variable, value, 1);
	capture_output();
	listed = mmd_load(&self->mmd, library_path()) && mmd_list(&self->mmd, &self->names) &&
		 mmd_list(&self->mmd, &self->names);
	return output_was(lines) && listed ? self->names.count : -1;
}

/* Takes its first device, as a rank that knows of no other would. */
static bool run_rank(void *argument)
{
	struct job *job = argument;
	const int board = job->next_board;
	struct subject s;

	setenv(VISIBLE_VARIABLE, board ? "1" : "0", 1);
	if (!subject_open(&s))
		return false;
	if (s.names.count != 1 || strcmp(s.name, job->names[board]) != 0)
		return failure("got %d boards, %s first", s.names.count, s.name);
	return !sem_post(&job->holding) && client_await(&job->may_exit, "leave to exit") &&
	       board_works(&s.board) && client_close(&s.board);
}

TEST_F_TIMEOUT(selection, two_ranks_hold_a_board_each_in_either_order, 120)
{
	for (int first = 0; first < RANKS; first++) {
		pid_t ranks[RANKS];

		for (int i = 0; i < RANKS; i++) {
			self->job->next_board = (first + i) % RANKS;
			ranks[i] = start_child(run_rank, self->job);
			ASSERT_TRUE(client_await(&self->job->holding, "rank"));
		}
		for (int i = 0; i < RANKS; i++)
			sem_post(&self->job->may_exit);
		for (int i = 0; i < RANKS; i++)
			EXPECT_TRUE(child_passed(ranks[i]));
	}
}

TEST_F(selection, a_second_rank_on_one_board_is_told_the_holder)
{
	pid_t holder = start_child(run_rank, self->job);
	char pid[32];

	ASSERT_TRUE(client_await(&self->job->holding, "rank"));
	ASSERT_EQ(1, list_with(self, VISIBLE_VARIABLE, "0", 0));
	EXPECT_REFUSED(self->mmd.open(self->names.name[0]));
	snprintf(pid, sizeof(pid), "(pid %d,", holder);
	EXPECT_TRUE(strstr(captured_errors(), pid));
	sem_post(&self->job->may_exit);
	EXPECT_TRUE(child_passed(holder));
}

TEST_F(selection, board_1_alone_leaves_board_0_out_of_reach)
{
	ASSERT_EQ(1, list_with(self, VISIBLE_VARIABLE, self->job->names[1], 0));
	EXPECT_STREQ(self->job->names[1], self->names.name[0]);
	EXPECT_REFUSED(self->mmd.open(self->job->names[0]));
}

TEST_F(selection, keeps_the_order_given)
{
	ASSERT_EQ(2, list_with(self, VISIBLE_VARIABLE, "1,0", 0));
	EXPECT_STREQ(self->job->names[1], self->names.name[0]);
	EXPECT_STREQ(self->job->names[0], self->names.name[1]);
}

TEST_F(selection, empty_is_no_board_and_no_complaint)
{
	EXPECT_EQ(0, list_with(self, VISIBLE_VARIABLE, "", 0));
}

TEST_F(selection, unknown_item_is_no_board_and_one_line)
{
	EXPECT_EQ(0, list_with(self, VISIBLE_VARIABLE, "acla10_ref99,1", 1));
	EXPECT_TRUE(strstr(captured_errors(), "'acla10_ref99'"));
}

TEST_F(selection, override_shortens_the_chosen_list)
{
	setenv(VISIBLE_VARIABLE, "1,0", 1);
	ASSERT_EQ(1, list_with(self, OVERRIDE_VARIABLE, "1", 0));
	EXPECT_STREQ(self->job->names[1], self->names.name[0]);
}

TEST_F(selection, override_adds_no_board)
{
	EXPECT_EQ(self->job->boards, list_with(self, OVERRIDE_VARIABLE, "127", 0));
}

TEST_F(selection, bad_override_is_ignored_with_one_line)
{
	EXPECT_EQ(self->job->boards, list_with(self, OVERRIDE_VARIABLE, "two", 1));
}

/* As under the runtime, the boards are closed most of the time. */
static bool run_on_free_boards(void *argument)
{
	struct job *job = argument;
	struct subject s;

	setenv(VISIBLE_VARIABLE, job->choice, 1);
	if (!subject_open(&s) || !client_close(&s.board))
		return false;
	for (int i = 0; i < s.names.count; i++)
		job->takers[strcmp(s.names.name[i], job->names[0]) != 0]++;
	return !sem_post(&job->holding) && client_await(&job->may_exit, "leave to exit") &&
	       client_open(&s.board, &s.mmd, s.name) && board_works(&s.board);
}

TEST_F(selection, ranks_that_start_together_get_a_free_board_each_and_a_third_is_told_who)
{
	pid_t ranks[RANKS];
	char pid[32];

	self->job->choice = " Free\r";
	for (int i = 0; i < RANKS; i++)
		ranks[i] = start_child(run_on_free_boards, self->job);
	for (int i = 0; i < RANKS; i++)
		ASSERT_TRUE(client_await(&self->job->holding, "rank"));
	setenv(WAIT_VARIABLE, "0", 1);
	EXPECT_EQ(0, list_with(self, VISIBLE_VARIABLE, "free", 1));
	for (int i = 0; i < RANKS; i++) {
		snprintf(pid, sizeof(pid), "(pid %d,", ranks[i]);
		EXPECT_TRUE(strstr(captured_errors(), pid));
		EXPECT_EQ(1, (int)self->job->takers[i]);
		sem_post(&self->job->may_exit);
	}
	for (int i = 0; i < RANKS; i++)
		EXPECT_TRUE(child_passed(ranks[i]));
}

TEST_F(selection, two_that_wait_for_both_boards_get_them_in_turn)
{
	self->job->choice = "free : 2";
	setenv(WAIT_VARIABLE, "120", 1);
	for (int i = 0; i < RANKS; i++)
		start_child(run_on_free_boards, self->job);
	for (int i = 1; i <= RANKS; i++) {
		ASSERT_TRUE(client_await(&self->job->holding, "rank"));
		EXPECT_EQ(i, (int)self->job->takers[0]);
		EXPECT_EQ(i, (int)self->job->takers[1]);
		sem_post(&self->job->may_exit);
		EXPECT_TRUE(child_passed(-1));
	}
}

static bool reserve_and_fork(void *argument)
{
	struct job *job = argument;
	struct subject s;

	setenv(VISIBLE_VARIABLE, "free:2", 1);
	if (!subject_load(&s))
		return false;
	if (!fork())
		sem_post(&job->holding);
	return client_await(&job->may_exit, "leave to exit");
}

TEST_F(selection, a_kill_frees_the_boards_even_if_a_child_lives_on)
{
	pid_t holder = start_child(reserve_and_fork, self->job);

	ASSERT_TRUE(client_await(&self->job->holding, "rank"));
	kill(holder, SIGKILL);
	waitpid(holder, NULL, 0);
	setenv(WAIT_VARIABLE, "0", 1);
	EXPECT_EQ(2, list_with(self, VISIBLE_VARIABLE, "free:2", 0));
	sem_post(&self->job->may_exit);
}

static bool gets_no_board(void *setting)
{
	FIXTURE_DATA(selection) data, *self = &data;
	char *value = strdupa(setting);
	const char *variable = strsep(&value, "=");

	setenv(VISIBLE_VARIABLE, "free", 1);
	return !list_with(self, variable, value, 1) && strstr(captured_errors(), variable);
}

TEST_F(selection, a_bad_wish_for_free_boards_is_no_board_and_one_line)
{
	static char settings[][48] = { VISIBLE_VARIABLE "=free:0", VISIBLE_VARIABLE "=free:",
				       VISIBLE_VARIABLE "=free,0", VISIBLE_VARIABLE "=free:99",
				       WAIT_VARIABLE "=soon",	   WAIT_VARIABLE "=604801" };

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		EXPECT_TRUE(child_passed(start_child(gets_no_board, settings[i])));
}

TEST_HARNESS_MAIN
