// SPDX-License-Identifier: MIT
/* Takes one measurement through any MMD library, in a guest on the virtual clock. */
#include <string.h>
#include <time.h>

#include "tests/bench/bench.h"
#include "tests/model/control.h"

#define CLOCK_CHECK_NS 10000000

static const struct {
	const char *name;
	void (*run)(struct bench *b);
} measurements[] = {
	{ "one-way", measure_one_way }, { "odd", measure_odd },
	{ "both", measure_both_ways },	{ "cpu", measure_cpu },
	{ "small", measure_small },	{ "kernel", measure_kernel },
	{ "memory", measure_memory },	{ "idle", measure_idle },
	{ "list", measure_list },	{ "erase", measure_erase },
	{ "boards", measure_boards },	{ "program", measure_program },
};

double cpu_speed = 1;

static int compare(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

double median(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), compare);
	return values[count / 2];
}

void bench_load(struct bench *b)
{
	must(mmd_load(&b->mmd, b->library) && mmd_list(&b->mmd, &b->names));
	if (b->index >= (unsigned int)b->names.count)
		errx(EXIT_FAILURE, "%s lists no board %u", b->library, b->index);
}

void bench_open(struct bench *b)
{
	if (!b->mmd.library)
		bench_load(b);
	must(client_open(&b->board, &b->mmd, b->names.name[b->index]));
}

static void check_clock(unsigned int board)
{
	const struct timespec pause = { .tv_nsec = CLOCK_CHECK_NS };
	uint64_t start = now(), percent;
	double ratio;

	nanosleep(&pause, NULL);
	ratio = (double)(now() - start) / CLOCK_CHECK_NS;
	if (ratio < 0.99 || ratio > 1.5)
		errx(EXIT_FAILURE, "this is not the virtual clock; run `make bench`");
	must(!model_get(board, "cost_percent", &percent));
	cpu_speed = (double)percent / 100;
}

int main(int argc, char **argv)
{
	static struct bench b;

	for (size_t i = 0; argc == 7 && i < COUNT(measurements); i++) {
		if (strcmp(argv[4], measurements[i].name) != 0)
			continue;
		b.library = argv[1];
		b.index = (unsigned int)strtoul(argv[2], NULL, 10);
		b.image = argv[3];
		b.huge = !strcmp(argv[5], "huge");
		b.size = strtoul(argv[6], NULL, 10) * KIB;
		check_clock(b.index);
		measurements[i].run(&b);
		return b.board.mmd && !client_close(&b.board);
	}
	fputs("usage: measure LIBRARY INDEX AOCX MEASUREMENT scattered|huge KIB\n", stderr);
	return 2;
}
