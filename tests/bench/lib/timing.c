// SPDX-License-Identifier: MIT
#include "tests/bench/lib/timing.h"

#include <err.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tests/model/control.h"

#define CLOCK_CHECK_NS 10000000

double cpu_speed = 1;

uint64_t knob(const char *name)
{
	uint64_t value;

	if (model_get(0, name, &value))
		exit(EXIT_FAILURE);
	return value;
}

void timing_start(void)
{
	const struct timespec pause = { .tv_nsec = CLOCK_CHECK_NS };
	uint64_t start = now();
	double ratio;

	nanosleep(&pause, NULL);
	ratio = (double)(now() - start) / CLOCK_CHECK_NS;
	if (ratio < 0.99 || ratio > 1.5)
		errx(EXIT_FAILURE, "this is not the virtual clock; run `make bench`");
	cpu_speed = (double)knob("cost_percent") / 100;
}

FILE *open_file(const char *path, const char *mode)
{
	FILE *file = fopen(path, mode);

	if (!file)
		err(EXIT_FAILURE, "%s", path);
	return file;
}

double sum_after(const char *path, const char *label)
{
	FILE *file = open_file(path, "re");
	char line[256];
	bool found = false;
	double sum = 0;

	while (fgets(line, sizeof(line), file)) {
		const char *at = strstr(line, label);

		if (at) {
			sum += strtod(at + strcspn(at, "0123456789"), NULL);
			found = true;
		}
	}
	fclose(file);
	if (!found)
		errx(EXIT_FAILURE, "%s has no \"%s\"", path, label);
	return sum;
}

/* The tickless kernel times each stay in idle to the nanosecond, and an interrupt ends it. */
double idle_ns(void)
{
	return sum_after("/proc/timer_list", "_sleeptime") / cpu_speed;
}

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
