// SPDX-License-Identifier: MIT
/* A whole program, from fork to exit. It must check its own results. */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/bench/opencl/bench.h"

/* The first run loads the design, and fills the caches. */
#define RUNS 7

static double run_ms(const struct bench *b)
{
	uint64_t start = now();
	pid_t child = fork();
	int status;

	if (!child) {
		dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
		execl(b->argument, b->argument, b->image, NULL);
		err(EXIT_FAILURE, "%s", b->argument);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0 || status)
		errx(EXIT_FAILURE, "%s failed", b->argument);
	return (double)(now() - start) / 1e6;
}

void measure_job(struct bench *b)
{
	double ms[RUNS];

	if (!b->argument)
		errx(2, "this measurement needs a program");
	for (int i = 0; i < RUNS; i++)
		ms[i] = run_ms(b);
	printf("time %.3f\n", median(ms, RUNS));
}
