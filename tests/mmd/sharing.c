// SPDX-License-Identifier: MIT
/* Two processes on a machine with two boards or more, as the ranks of an MPI job are. */
#include "kselftest_harness.h"

#include <pthread.h>

#include "tests/lib/mmd.h"

#define RANKS 2
#define ROUNDS 25

struct job {
	pthread_barrier_t round;
	atomic_int next_rank;
	atomic_int users[RANKS];
	atomic_int overlaps;
	sem_t holding, may_exit;
	int boards;
};

static bool count_boards(void *job)
{
	struct subject s;

	if (!subject_load(&s))
		return false;
	((struct job *)job)->boards = s.names.count;
	return true;
}

/* The parent leaves the library alone, so that each child starts as a new program would. */
FIXTURE(sharing)
{
	struct job *job;
};

FIXTURE_SETUP(sharing)
{
	pthread_barrierattr_t shared;

	self->job = shared_zeros(sizeof(*self->job));
	pthread_barrierattr_init(&shared);
	pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
	ASSERT_EQ(0, pthread_barrier_init(&self->job->round, &shared, RANKS));
	ASSERT_EQ(0, sem_init(&self->job->holding, 1, 0));
	ASSERT_EQ(0, sem_init(&self->job->may_exit, 1, 0));
	ASSERT_TRUE(child_passed(start_child(count_boards, self->job)));
}

FIXTURE_TEARDOWN(sharing)
{
}

static bool hold_board(void *argument)
{
	/* The process exits with the board open, which a leak checker must not take for a leak. */
	static struct subject s;
	struct job *job = argument;

	return subject_open(&s) && !sem_post(&job->holding) &&
	       client_await(&job->may_exit, "leave to exit") && board_works(&s.board);
}

TEST_F(sharing, busy_board_stays_listed_and_does_not_open)
{
	pid_t holder = start_child(hold_board, self->job);
	struct subject s;

	ASSERT_TRUE(client_await(&self->job->holding, "holder"));
	ASSERT_TRUE(subject_load(&s));
	EXPECT_EQ(self->job->boards, s.names.count);
	EXPECT_REFUSED(s.mmd.open(s.name));
	/* The runtime opens it for each question. */
	capture_output();
	EXPECT_GT(0, s.mmd.open(s.name));
	EXPECT_TRUE(output_was(0));
	sem_post(&self->job->may_exit);
	EXPECT_TRUE(child_passed(holder));
	EXPECT_TRUE(client_open(&s.board, &s.mmd, s.name));
}

static bool use_board(struct job *job, struct subject *s, int index)
{
	bool works;

	if (!client_open(&s->board, &s->mmd, s->names.name[index]))
		return false;
	if (++job->users[index] > 1)
		job->overlaps++;
	works = board_works(&s->board);
	job->users[index]--;
	return client_close(&s->board) && works;
}

/* Even asking a device's name makes the runtime open it, so each rank opens every board. */
static bool run_rank(void *argument)
{
	struct job *job = argument;
	const int rank = job->next_rank++;
	struct subject s;
	bool ok = subject_load(&s);

	for (int round = 0; round < ROUNDS; round++) {
		pthread_barrier_wait(&job->round);
		for (int index = 0; index < RANKS; index++)
			ok = ok && use_board(job, &s, index);
		ok = ok && use_board(job, &s, rank);
	}
	return ok;
}

TEST_F_TIMEOUT(sharing, ranks_that_look_at_both_boards_and_take_one_never_collide, 120)
{
	pid_t ranks[RANKS];

	if (self->job->boards < RANKS)
		SKIP(return, "needs two boards");
	for (int i = 0; i < RANKS; i++)
		ranks[i] = start_child(run_rank, self->job);
	for (int i = 0; i < RANKS; i++)
		EXPECT_TRUE(child_passed(ranks[i]));
	EXPECT_EQ(0, (int)self->job->overlaps);
}

TEST_HARNESS_MAIN
