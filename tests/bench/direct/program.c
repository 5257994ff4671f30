// SPDX-License-Identifier: MIT
/* The time that a bitstream of real size takes, and the host memory that goes meanwhile. */
#include <pthread.h>
#include <sys/param.h>
#include <unistd.h>

#include "tests/bench/direct/bench.h"

#define SAMPLE_US 1000000

static atomic_bool ended;
static double least_free_mib;

static void *watch_memory(void *unused)
{
	while (!ended) {
		least_free_mib = MIN(least_free_mib, free_mib());
		usleep(SAMPLE_US);
	}
	return unused;
}

void measure_program(struct bench *b)
{
	volatile const char *bytes;
	struct aocx aocx;
	pthread_t watcher;
	uint64_t start, end;
	double before;

	bench_open(b);
	must(aocx_open(&aocx, b->image));
	/* The host's file server must not be timed. */
	bytes = aocx.fpga_bin;
	for (size_t at = 0; at < aocx.fpga_bin_size; at += PAGE)
		(void)bytes[at];
	before = least_free_mib = free_mib();
	must(!pthread_create(&watcher, NULL, watch_memory, NULL));
	start = now();
	must(client_program(&b->board, &aocx));
	end = now();
	ended = true;
	pthread_join(watcher, NULL);
	must(client_vector_add(&b->board, 1024, 0));
	printf("time %.3f\nheld %.2f\n", (double)(end - start) / 1e9, before - least_free_mib);
	aocx_close(&aocx);
}
