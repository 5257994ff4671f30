// SPDX-License-Identifier: MIT
/* Takes one measurement through any MMD library, in a guest on the virtual clock. */
#include <string.h>
#include <unistd.h>

#include "tests/bench/direct/bench.h"

#define ARMING_US 1000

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
	/* A library's thread may have yet to arm the interrupt, which makes each MSI dearer. */
	usleep(ARMING_US);
}

int main(int argc, char **argv)
{
	static struct bench b;

	for (size_t i = 0; argc >= 4 && i < COUNT(measurements); i++) {
		if (strcmp(argv[3], measurements[i].name) != 0)
			continue;
		b.library = argv[1];
		b.image = argv[2];
		b.size = argc > 4 ? strtoul(argv[4], NULL, 10) : 0;
		b.huge = argc > 5 && !strcmp(argv[5], "huge");
		timing_start();
		measurements[i].run(&b);
		return b.board.mmd && !client_close(&b.board);
	}
	fputs("usage: measure LIBRARY AOCX MEASUREMENT [BYTES [huge]]\n", stderr);
	return 2;
}
