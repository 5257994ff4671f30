// SPDX-License-Identifier: MIT
#include "tools/cmd/diagnose/checks.h"

#include <errno.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#include "mmd/core/clock.h"
#include "mmd/core/design.h"
#include "mmd/core/registers.h"
#include "tools/lib/memtest.h"
#include "tools/lib/sysfs.h"

/* The kernel interface's segment register holds these address bits, and reads back. */
#define SEGMENT_BITS 0x3ffff000U

#define INTERRUPT_ROUNDS 16
#define INTERRUPT_WAIT_MS 2000
#define INTERRUPT_ADVICE \
	"check the host's MSI and interrupt remapping settings, or try another slot"

#define SMALLEST_BLOCK (512 * KIB)
#define LARGEST_BLOCK (32 * MIB)
#define SOAK_STEP (16 * MIB)
#define SOAK_LAP GIB

/* A full test in progress, on a claimed board. */
struct examination {
	struct board *board;
	struct diagnosis *diagnosis;
	unsigned int soak_seconds;
	struct memtest memory;
	int64_t lost_interrupts, repeated_reads; /* the driver's counts at the start */
};

static int read_statistic(const struct board *board, const char *path, int64_t *value,
			  struct error *error)
{
	*value = sysfs_number(DRIVER_NAME, board->id.name, path);
	if (*value < 0)
		return error_set(error, EIO, "check that /sys is readable",
				 "%s: cannot read its %s", board->id.name, path);
	return 0;
}

static int read_repairs(const struct board *board, int64_t *lost, int64_t *repeated,
			struct error *error)
{
	return read_statistic(board, "statistics/lost_interrupts", lost, error)
		       ?: read_statistic(board, "statistics/repeated_reads", repeated, error);
}

/* The driver makes up for these faults, so no transfer fails; only its counts tell. */
static int check_repairs(const struct examination *exam, struct error *error)
{
	const char *name = exam->board->id.name;
	int64_t lost, repeated;
	int ret = read_repairs(exam->board, &lost, &repeated, error);

	if (ret)
		return ret;
	if (lost != exam->lost_interrupts)
		return error_set(error, EIO, INTERRUPT_ADVICE,
				 "%s: an interrupt was lost, so jobs will be slow", name);
	if (repeated != exam->repeated_reads)
		return error_set(
			error, EILSEQ,
			"keep them on, and run 'aclhost reset BOARD' or power-cycle the host",
			"%s: the board left out data, and checked reads made up for it", name);
	return 0;
}

static int check_clock(const struct examination *exam, struct error *error)
{
	const struct board *board = exam->board;
	struct kernel_clock *clock = &exam->diagnosis->clock;
	int ret = pll_check(board, error) ?: pll_measure(board, 0, clock, error);

	if (ret)
		return ret;
	ret = pll_judge(board, clock, error);
	return !ret && board->info.caps & ACLHOST_CAP_CLOCK_UNSET
		       ? pll_explain_refusal(board, error)
		       : ret;
}

static int check_segment(const struct board *board, uint32_t value, struct error *error)
{
	uint32_t found = 0;
	int ret = register_write(board, BOARD_KERNEL, KERNEL_SEGMENT, value, error)
			  ?: register_read(board, BOARD_KERNEL, KERNEL_SEGMENT, &found, error);

	if (ret || (found & SEGMENT_BITS) == value)
		return ret;
	return error_set(error, EIO, RELOAD, "%s: a register reads 0x%08x after 0x%08x was written",
			 board->id.name, found, value);
}

static int check_registers(const struct examination *exam, struct error *error)
{
	int ret = design_reset(exam->board, error);

	for (uint32_t bit = 1; !ret && bit; bit <<= 1)
		if (bit & SEGMENT_BITS)
			ret = check_segment(exam->board, bit, error);
	ret = ret ?: check_segment(exam->board, 0, error);
	/* The ROM comes last, because a dead bit in that register would make it look empty. */
	return ret ? ret : design_check(exam->board, error);
}

/* A page is one descriptor, and so one interrupt. It may come after the transfer has ended. */
static int check_one_interrupt(const struct examination *exam, bool write, struct error *error)
{
	const struct board *board = exam->board;
	int64_t before, now;
	int ret = read_statistic(board, "statistics/interrupts", &before, error);

	ret = ret ?: memtest_board(board, write, 0, exam->memory.data, SMALL_PAGE, error);
	if (ret)
		return ret;

	for (int64_t deadline = clock_ms() + INTERRUPT_WAIT_MS;; usleep(1000)) {
		bool last_try = clock_ms() >= deadline;

		ret = read_statistic(board, "statistics/interrupts", &now, error);
		if (ret || now != before)
			return ret;
		if (last_try)
			return error_set(error, ETIMEDOUT, INTERRUPT_ADVICE,
					 "%s: no interrupt came for a %s, so jobs will be slow",
					 board->id.name, write ? "write" : "read");
	}
}

static int check_interrupts(const struct examination *exam, struct error *error)
{
	int ret = 0;

	for (int i = 0; !ret && i < INTERRUPT_ROUNDS; i++)
		ret = check_one_interrupt(exam, i % 2 == 0, error);
	return ret;
}

static int check_memory(const struct examination *exam, struct error *error)
{
	struct board *board = exam->board;
	int ret = design_declare_memory(board, error);

	ret = ret ?: memtest_addresses(&exam->memory, board->info.memory_size, error);
	return ret ?: board_check_reach(board, error);
}

/* What a sweep alone would not show. */
static int soak_lap(const struct examination *exam, struct error *error)
{
	int ret = check_registers(exam, error) ?: memtest_merged(&exam->memory, error);

	ret = ret ?: memtest_duplex(&exam->memory, error);
	return ret ?: check_memory(exam, error);
}

static int check_soak(const struct examination *exam, struct error *error)
{
	int64_t deadline = clock_ms() + (int64_t)exam->soak_seconds * 1000;
	uint64_t *done = &exam->diagnosis->soaked_bytes;
	int ret;

	fprintf(stderr, "aclhost: soaking %s for %u s\n", exam->board->id.name, exam->soak_seconds);
	do {
		uint64_t size = exam->board->info.memory_size, offset = *done % size;
		size_t length = MIN(SOAK_STEP, size - offset);

		ret = memtest_range(&exam->memory, offset, length, error);
		if (!ret && *done % SOAK_LAP < length)
			ret = soak_lap(exam, error);
		ret = ret ?: check_repairs(exam, error);
		if (!ret)
			*done += length;
	} while (!ret && clock_ms() < deadline);
	return ret;
}

static int check_speed(const struct examination *exam, struct error *error)
{
	struct diagnosis *diagnosis = exam->diagnosis;

	for (size_t size = SMALLEST_BLOCK; size <= LARGEST_BLOCK; size *= 4) {
		struct measurement result;
		int ret = memtest_speed(&exam->memory, size, &result, error);

		if (ret)
			return ret;
		diagnosis->write_mb_s = MAX(diagnosis->write_mb_s, (double)size / result.write_us);
		diagnosis->read_mb_s = MAX(diagnosis->read_mb_s, (double)size / result.read_us);
	}
	return 0;
}

const struct diagnose_check diagnose_checks[CHECK_COUNT] = {
	[CHECK_CLOCK] = { "clock", check_clock },
	[CHECK_REGISTERS] = { "registers", check_registers },
	[CHECK_INTERRUPTS] = { "interrupts", check_interrupts },
	[CHECK_MEMORY] = { "memory", check_memory },
	[CHECK_SOAK] = { "soak", check_soak },
	[CHECK_SPEED] = { "speed", check_speed },
};

int diagnose_fully(struct board *board, unsigned int soak_seconds, struct diagnosis *diagnosis,
		   struct error *error)
{
	struct examination exam = { board, diagnosis, .soak_seconds = soak_seconds };
	struct buffer buffer;
	/* Small pages throughout: a host may have no huge ones. */
	int ret =
		buffer_get(&buffer, LARGEST_BLOCK, PAGES_SMALL, error)
			?: read_repairs(board, &exam.lost_interrupts, &exam.repeated_reads, error);

	exam.memory = (struct memtest){
		board->id.name,
		"power-cycle the host, and if it stays, check the memory modules and the slot",
		memtest_board,
		board,
		buffer.data,
		buffer.data
	};
	for (int i = 0; !ret && i < CHECK_COUNT; i++) {
		if (i == CHECK_SOAK && !soak_seconds)
			continue;
		ret = diagnose_checks[i].run(&exam, error) ?: check_repairs(&exam, error);
		diagnosis->checks[i] = ret ? OUTCOME_FAILED : OUTCOME_PASSED;
	}
	buffer_put(&buffer);
	return ret;
}
