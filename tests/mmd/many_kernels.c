// SPDX-License-Identifier: MIT
/*
 * Four threads keep the 16 kernels of many.aocx busy beside transfers, in the way of Intel's
 * runtime. Board 0 is the model's, with bodies=many.so. LAUNCHES is a multiple of 16.
 * With MMD_RUNTIME the handler takes no lock for the window, as in the runtimes up to 2024.2.
 */
#include "kselftest_harness.h"

#include <pthread.h>

#include "tests/lib/mmd.h"
#include "tests/model/control.h"
#include "tests/model/profile.h"

#define UNITS 16
#define THREADS 4
#define UNIT_SIZE 512
/* One launch runs, and one waits in the kernel's queue. */
#define DEPTH 2
#define LONGEST_WAIT_US 20000
#define TIMEOUT_S 1200

enum {
	STATUS = 0x00,
	FINISH_COUNTER = 0x28,
	ARGUMENTS = 0x78,
};

#define STATUS_START 1U
#define STATUS_DONE 2U

static struct unit {
	sem_t room;
	atomic_uint pending;
	uint32_t total;
} units[UNITS];

static struct client *board;
static unsigned long launches;
static atomic_bool launches_over, failed;
static pthread_mutex_t segment_lock = PTHREAD_MUTEX_INITIALIZER;

static _Thread_local bool in_handler;

static void guard_window(bool on)
{
	if (!standin)
		(on ? pthread_mutex_lock : pthread_mutex_unlock)(&segment_lock);
	else if (!in_handler)
		(on ? standin->lock : standin->unlock)();
}

static bool access_unit(size_t unit, size_t offset, void *data, size_t size, bool write)
{
	static uint32_t shown = UINT32_MAX;
	const struct mmd *mmd = board->mmd;
	size_t address = unit * UNIT_SIZE + offset;
	size_t at = KERNEL_WINDOW + address % KERNEL_WINDOW_SIZE;
	uint32_t segment = (uint32_t)(address - address % KERNEL_WINDOW_SIZE);
	int ret = 0;

	guard_window(true);
	if (segment != shown)
		ret = mmd->write(board->handle, NULL, 4, &segment, board->kernel, KERNEL_SEGMENT);
	shown = segment;
	if (!ret && write)
		ret = mmd->write(board->handle, NULL, size, data, board->kernel, at);
	else if (!ret)
		ret = mmd->read(board->handle, NULL, size, data, board->kernel, at);
	guard_window(false);
	if (ret)
		failed = true;
	return !ret;
}

static void on_interrupt(int handle __attribute__((unused)), void *data __attribute__((unused)))
{
	in_handler = true;
	for (size_t i = 0; i < UNITS; i++) {
		uint32_t status, finished;

		if (!units[i].pending || !access_unit(i, STATUS, &status, 4, false) ||
		    !(status & STATUS_DONE) || !access_unit(i, FINISH_COUNTER, &finished, 4, false))
			continue;
		if (finished > atomic_fetch_sub(&units[i].pending, finished))
			failed = true;
		while (finished--)
			sem_post(&units[i].room);
	}
}

static bool launch(size_t i, uint64_t *random)
{
	/* Half of them end at once, to meet the handler while it runs. */
	uint32_t wait_us = random_next(random) % 2 * (random_next(random) % LONGEST_WAIT_US);
	uint32_t amount = random_next(random), status;
	uint32_t arguments[] = { (uint32_t)(FIRST_BUFFER + 4 * i), 0, amount, wait_us };

	if (!client_await(&units[i].room, "kernel interrupt") ||
	    !access_unit(i, ARGUMENTS, arguments, sizeof(arguments), true) ||
	    !access_unit(i, STATUS, &status, 4, false))
		return false;
	units[i].total += amount;
	units[i].pending++;
	status |= STATUS_START;
	return access_unit(i, STATUS, &status, 4, true);
}

static void *launch_all(void *first_unit)
{
	size_t first = (uintptr_t)first_unit;
	uint64_t random = first + 1;
	bool ok = true;

	for (size_t n = 0; ok && n < launches / THREADS; n++)
		ok = launch(first + n * THREADS % UNITS, &random);
	for (size_t n = 0; ok && n < DEPTH * UNITS / THREADS; n++)
		ok = client_await(&units[first + n * THREADS % UNITS].room, "kernel interrupt");
	if (!ok)
		failed = true;
	return NULL;
}

static void *transfer_meanwhile(void *rounds)
{
	unsigned char *sent = pattern(64 * KIB, 1), *back = pattern(64 * KIB, 2);

	for (; !launches_over && !failed; ++*(unsigned int *)rounds) {
		sent[0]++;
		if (!client_write(board, MIB, sent, 64 * KIB) ||
		    !client_read(board, MIB, back, 64 * KIB) || memcmp(sent, back, 64 * KIB) != 0)
			failed = true;
	}
	return NULL;
}

static bool lost_no_interrupt(void)
{
	char path[128], count[32] = "";
	FILE *file;

	snprintf(path, sizeof(path), "/sys/class/aclhost/%s/statistics/lost_interrupts",
		 board->name);
	file = fopen(path, "r");
	if (!file)
		return failure("cannot read %s", path);
	fscanf(file, "%31s", count);
	fclose(file);
	return !strcmp(count, "0") || failure("the driver counts %s lost interrupts", count);
}

OPEN_BOARD_FIXTURE(many)

TEST_F_TIMEOUT(many, kernels_from_four_threads_lose_no_interrupt, TIMEOUT_S)
{
	uint32_t totals[UNITS] = { 0 };
	pthread_t threads[THREADS], mover;
	uint64_t runs, at_once;
	unsigned int rounds = 0;
	struct aocx aocx;

	board = self->board;
	launches = strtoul(getenv("LAUNCHES") ?: "640", NULL, 10);
	ASSERT_TRUE(find_image(board, true, "many.aocx", &aocx));
	ASSERT_TRUE(client_program(board, &aocx));
	ASSERT_EQ(0, write_memory(board, FIRST_BUFFER, totals, sizeof(totals)));
	ASSERT_EQ(0, model_set(0, "kernel_runs", 0));
	for (size_t i = 0; i < UNITS; i++)
		sem_init(&units[i].room, 0, DEPTH);
	ASSERT_EQ(0, self->mmd->set_interrupt_handler(board->handle, on_interrupt, NULL));

	ASSERT_EQ(0, pthread_create(&mover, NULL, transfer_meanwhile, &rounds));
	for (uintptr_t i = 0; i < THREADS; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, launch_all, (void *)i));
	for (size_t i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	launches_over = true;
	pthread_join(mover, NULL);

	ASSERT_FALSE(atomic_load(&failed));
	EXPECT_TRUE(lost_no_interrupt());
	ASSERT_EQ(0, read_memory(board, FIRST_BUFFER, totals, sizeof(totals)));
	for (size_t i = 0; i < UNITS; i++)
		EXPECT_EQ(units[i].total, totals[i]);
	ASSERT_EQ(0, model_get(0, "kernel_runs", &runs) ?: model_get(0, "most_kernels", &at_once));
	EXPECT_EQ(launches, runs);
	EXPECT_GT(at_once, 1);
	EXPECT_GT(rounds, 0);
	TH_LOG("%lu launches, up to %ju at once, beside %u pairs of transfers", launches,
	       (uintmax_t)at_once, rounds);
}

TEST_HARNESS_MAIN
