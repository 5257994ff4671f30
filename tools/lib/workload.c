// SPDX-License-Identifier: MIT
#include "tools/lib/workload.h"

#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#define LARGEST (64 * MIB)
#define PIECE (64 * KIB)
#define PATIENCE_S 60

static const struct memtest *blocking;
static const struct workload_board *subject;
static sem_t ended;
static atomic_bool failed;

static void note_end(int handle, void *user_data, aocl_mmd_op_t op, int status)
{
	(void)handle, (void)user_data, (void)op;
	if (status)
		failed = true;
	sem_post(&ended);
}

/* The address serves as the op, since each transfer needs its own. */
static void start(bool write, uint64_t offset, char *data, size_t length)
{
	const struct workload_board *board = subject;

	if (write ? board->mmd->write(board->handle, data, length, data, board->interface, offset)
		  : board->mmd->read(board->handle, data, length, data, board->interface, offset))
		note_end(0, NULL, NULL, -EIO);
}

static int await_ends(size_t count, struct error *error)
{
	while (count && !TEMP_FAILURE_RETRY(sem_timedwait(
				&ended, &(struct timespec){ time(NULL) + PATIENCE_S, 0 })))
		count--;
	if (!count && !failed)
		return 0;
	return error_set(error, EIO, "see the library's message above", "%s: a queued transfer %s",
			 blocking->name, failed ? "failed" : "did not end");
}

static int plain(bool write, uint64_t offset, char *data, size_t length, struct error *error)
{
	return blocking->transfer(blocking->target, write, offset, data, length, error);
}

/* The transfer the other way uses the next part of both memories. */
static int both(bool write, uint64_t offset, char *data, size_t length, struct error *error)
{
	start(write, offset, data, length);
	start(!write, offset + length, data + length, length);
	return await_ends(2, error);
}

static int queued(bool write, uint64_t offset, char *data, size_t length, struct error *error)
{
	for (size_t at = 0; at < length; at += PIECE)
		start(write, offset + at, data + at, PIECE);
	return await_ends(length / PIECE, error);
}

static const struct workload {
	const char *name, *title;
	int (*move)(bool write, uint64_t offset, char *data, size_t length, struct error *error);
	size_t shift;
} workloads[WORKLOADS] = {
	{ "plain", "one way", plain, 0 },
	{ "odd", "odd address", plain, 1 },
	{ "both", "both ways at once", both, 0 },
	{ "queued", "queued, 64 KiB each", queued, 0 },
};

static int64_t cpu_ns, bytes;

static int64_t cpu_clock_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000L + now.tv_nsec;
}

static int transfer(const void *target, bool write, uint64_t offset, char *data, size_t length,
		    struct error *error)
{
	const struct workload *workload = target;
	int64_t before = cpu_clock_ns();
	int ret = workload->move(write, offset, data, length, error);

	cpu_ns += cpu_clock_ns() - before;
	bytes += (int64_t)length * (workload->move == both ? 2 : 1);
	return ret;
}

int workloads_run(const struct memtest *test, const struct workload_board *board, size_t area,
		  struct workload_result results[WORKLOADS], struct error *error)
{
	const size_t size = MIN(area / 2 / PIECE * PIECE, LARGEST);
	int ret = 0;

	blocking = test;
	subject = board;
	sem_init(&ended, 0, 0);
	board->mmd->set_status_handler(board->handle, note_end, NULL);
	for (size_t i = 0; i < WORKLOADS && !ret; i++) {
		const struct memtest each = { test->name, test->advice, transfer, &workloads[i],
					      .data = test->data + workloads[i].shift };

		if (workloads[i].move != plain && !board->overlaps)
			continue;
		cpu_ns = bytes = 0;
		results[i] =
			(struct workload_result){ workloads[i].name, .title = workloads[i].title };
		ret = memtest_speed(&each, size, &results[i].measurement, error);
		results[i].cpu_ns_per_kib = (double)cpu_ns * KIB / (double)bytes;
	}
	return ret;
}
