// SPDX-License-Identifier: MIT
/* What a board costs when it moves nothing: wake-ups, listing and opening. */
#include <dlfcn.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/bench/direct/bench.h"

#define TRACING "/sys/kernel/debug/tracing/"
#define IDLE_SECONDS 20
#define BOARDS 8
#define OPENS 5

void write_file(const char *path, const char *text)
{
	FILE *file = open_file(path, "we");

	fputs(text, file);
	if (fclose(file))
		err(EXIT_FAILURE, "%s", path);
}

/* The trace names a module's function as "function=NAME [MODULE]". */
static double module_calls(void)
{
	FILE *file = open_file(TRACING "trace", "re");
	char line[512];
	double calls = 0;

	while (fgets(line, sizeof(line), file)) {
		const char *at = strstr(line, "function");

		calls += at && strstr(at, " [");
	}
	fclose(file);
	return calls;
}

static double sleeps_and_interrupts(void)
{
	struct rusage usage;
	uint64_t msis = knob("msis");

	must(!getrusage(RUSAGE_SELF, &usage));
	return (double)usage.ru_nvcsw + (double)msis;
}

static double wake_ups_per_second(void)
{
	double count;

	sleep(1); /* lets the work of opening end */
	write_file(TRACING "trace", "");
	write_file(TRACING "tracing_on", "1");
	count = -sleeps_and_interrupts();
	for (unsigned int left = IDLE_SECONDS; left;) {
		left = sleep(left);
		count--; /* our own sleep */
	}
	count += sleeps_and_interrupts();
	write_file(TRACING "tracing_on", "0");
	return (count + module_calls()) / IDLE_SECONDS;
}

void measure_idle(struct bench *b)
{
	write_file(TRACING "set_event",
		   "timer_expire_entry hrtimer_expire_entry workqueue_execute_start\n");
	bench_load(b);
	sleeps_and_interrupts(); /* its first call sleeps for files */
	printf("unclaimed %.2f\n", wake_ups_per_second());
	bench_open(b);
	printf("claimed %.2f\n", wake_ups_per_second());
	write_file(TRACING "set_event", "");
}

void measure_list(struct bench *b)
{
	uint64_t start, slowest = 0;

	/* Loading is left out: it would time the host's file server. */
	must(dlopen(b->library, RTLD_NOW) || failure("%s", dlerror()));
	start = now();
	bench_load(b);
	printf("list %.3f\n", (double)(now() - start) / 1e6);
	must(b->names.count >= BOARDS || failure("fewer than %d boards are listed", BOARDS));
	for (int i = 0; i < OPENS; i++) {
		int handle;

		start = now();
		handle = b->mmd.open(b->names.name[0]);
		must((handle >= 0 && !b->mmd.close(handle)) || failure("cannot open and close"));
		slowest = MAX(slowest, now() - start);
	}
	printf("open %.3f\n", (double)slowest / 1e6);
}
