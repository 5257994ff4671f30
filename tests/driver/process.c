// SPDX-License-Identifier: MIT
/* What a process may do during a transfer. The model holds the transfer still meanwhile. */
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>

#include "kselftest_harness.h"
#include "tests/lib/seeded.h"
#include "tests/model/control.h"

/* More than is pinned at once, so that part of the buffer is pinned and part is not yet. */
#define LENGTH (9 * MIB)
#define TIMEOUT 120

struct job {
	int fd;
	bool write;
	unsigned char *buffer, *expected;
	pthread_t thread;
	int result;
};

static volatile sig_atomic_t signals_handled;

static void count_signal(int number __attribute__((unused)))
{
	signals_handled++;
}

static void *run_job(void *argument)
{
	struct job *job = argument;

	job->result = job->write ? to_board(job->fd, 0, job->buffer, LENGTH)
				 : from_board(job->fd, 0, job->buffer, LENGTH);
	return NULL;
}

static void wait_until_pinned(void)
{
	while (!statistic("pinned_bytes"))
		usleep(1000);
}

static void start_held(struct job *job)
{
	set_knob("dma_hold", 1);
	if (pthread_create(&job->thread, NULL, run_job, job))
		abort();
	wait_until_pinned();
}

static int finish(struct job *job)
{
	set_knob("dma_hold", 0);
	pthread_join(job->thread, NULL);
	return job->result;
}

static bool arrived(const struct job *job)
{
	return !memcmp(job->buffer, job->expected, LENGTH);
}

static void mark_pages(unsigned char *buffer, unsigned char mark)
{
	for (size_t at = 0; at < LENGTH; at += PAGE)
		buffer[at] = mark;
}

static bool pages_marked(const unsigned char *buffer, unsigned char mark)
{
	for (size_t at = 0; at < LENGTH; at += PAGE)
		if (buffer[at] != mark)
			return false;
	return true;
}

/* The child marks its copy and stops. Once continued, it reports whether the marks are there. */
static pid_t fork_and_mark(unsigned char *buffer)
{
	pid_t child = fork();

	if (!child) {
		mark_pages(buffer, 'c');
		raise(SIGSTOP);
		_exit(!pages_marked(buffer, 'c'));
	}
	wait_for(child);
	return child;
}

static int resume(pid_t child)
{
	kill(child, SIGCONT);
	return wait_for(child);
}

FIXTURE(during)
{
	struct job job;
};

FIXTURE_SETUP(during)
{
	struct job *job = &self->job;

	ASSERT_TRUE(model_present());
	/* The engine is held during a fork, however slow the guest is. */
	ASSERT_EQ(0, write_attribute(STALL_SECONDS, "120"));
	job->fd = claim_board();
	job->buffer = map_small_pages(LENGTH);
	job->expected = map_huge_pages(LENGTH);
	fill_random(job->expected, LENGTH, (uint64_t)getpid());
	ASSERT_EQ(0, to_board(job->fd, 0, job->expected, LENGTH));
	mark_pages(job->buffer, 0);
}

FIXTURE_TEARDOWN(during)
{
	set_knob("dma_hold", 0);
	close(self->job.fd);
	write_attribute(STALL_SECONDS, "5");
	EXPECT_EQ(0, pinned_pages());
}

TEST_F_TIMEOUT(during, signal_handlers_do_not_cut_a_transfer_short, TIMEOUT)
{
	ASSERT_EQ(0, sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = count_signal }, NULL));
	start_held(&self->job);
	pthread_kill(self->job.thread, SIGUSR1);
	usleep(50000);
	EXPECT_EQ(0, finish(&self->job));
	EXPECT_EQ(1, signals_handled);
	EXPECT_TRUE(arrived(&self->job));
}

TEST_F_TIMEOUT(during, stop_and_continue_do_no_harm, TIMEOUT)
{
	pid_t child;

	set_knob("dma_hold", 1);
	child = fork();
	if (!child) {
		run_job(&self->job);
		_exit(self->job.result || !arrived(&self->job));
	}
	wait_until_pinned();
	for (int i = 0; i < 10; i++) {
		kill(child, i % 2 ? SIGSTOP : SIGCONT);
		usleep(5000);
	}
	set_knob("dma_hold", 0);
	ASSERT_TRUE(WIFSTOPPED(wait_for(child)));
	EXPECT_EQ(0, statistic("pinned_bytes"));
	EXPECT_EQ(0, resume(child));
}

TEST_F_TIMEOUT(during, a_read_reaches_the_parent_alone_after_fork, TIMEOUT)
{
	pid_t child;

	start_held(&self->job);
	child = fork_and_mark(self->job.buffer);
	mark_pages(self->job.buffer, 'p');
	EXPECT_EQ(0, finish(&self->job));
	EXPECT_TRUE(arrived(&self->job));
	EXPECT_EQ(0, resume(child));
}

/* As with a buffer from malloc(), whose first page also holds other data. */
TEST_F_TIMEOUT(during, a_read_survives_fork_and_a_write_beside_the_buffer, TIMEOUT)
{
	struct job *job = &self->job;
	pid_t child;

	job->buffer = map_small_pages(LENGTH + PAGE) + 64;
	start_held(job);
	child = fork();
	if (!child)
		_exit(raise(SIGSTOP));
	wait_for(child);
	job->buffer[-1] = 'p';
	EXPECT_EQ(0, finish(job));
	EXPECT_TRUE(arrived(job));
	EXPECT_EQ('p', job->buffer[-1]);
	EXPECT_EQ(0, resume(child));
}

TEST_F_TIMEOUT(during, a_write_sends_the_parents_bytes_after_fork, TIMEOUT)
{
	struct job *job = &self->job;
	pid_t child;

	job->write = true;
	start_held(job);
	child = fork_and_mark(job->buffer);
	mark_pages(job->buffer, 'p');
	EXPECT_EQ(0, finish(job));
	EXPECT_EQ(0, from_board(job->fd, 0, job->expected, LENGTH));
	EXPECT_TRUE(arrived(job));
	EXPECT_EQ(0, resume(child));
}

TEST_F_TIMEOUT(during, munmap_fails_the_transfer_and_spoils_no_other_memory, TIMEOUT)
{
	unsigned char *fresh = map_small_pages(LENGTH);

	start_held(&self->job);
	ASSERT_EQ(0, munmap(self->job.buffer, LENGTH));
	/* These would be the buffer's pages, had they been freed. */
	mark_pages(fresh, 'f');
	EXPECT_EQ(-EFAULT, finish(&self->job));
	EXPECT_TRUE(pages_marked(fresh, 'f'));
	EXPECT_TRUE(round_trip(self->job.fd));
}

TEST_F_TIMEOUT(during, exec_frees_the_board, TIMEOUT)
{
	pid_t child;

	close(self->job.fd);
	self->job.fd = -1;
	child = fork();
	if (!child) {
		self->job.fd = claim_board();
		start_held(&self->job);
		execlp("sleep", "sleep", "120", NULL);
		_exit(1);
	}
	wait_until_pinned();
	usleep(200000);
	EXPECT_NE(0, statistic("pinned_bytes"));
	set_knob("dma_hold", 0);
	EXPECT_CLEAN_BOARD();
	EXPECT_TRUE(kill_and_wait(child));
}

/* A profiler's timer must not start the wait afresh each time. */
TEST(a_restarting_signal_ends_the_wait_for_a_claim)
{
	struct sigaction action = { .sa_handler = count_signal, .sa_flags = SA_RESTART };
	struct itimerval often = { { .tv_usec = 50000 }, { .tv_usec = 50000 } };
	struct aclhost_claim reply;

	ASSERT_GE(claim_board(), 0);
	ASSERT_EQ(0, sigaction(SIGALRM, &action, NULL));
	ASSERT_EQ(0, setitimer(ITIMER_REAL, &often, NULL));
	EXPECT_EQ(-EINTR, claim(open_board(), 10000, &reply));
}

TEST_HARNESS_MAIN
