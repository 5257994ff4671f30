// SPDX-License-Identifier: MIT
/* The host memory that a board holds. It reads aclhost's sysfs, so it suits no other driver. */
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "tests/bench/direct/bench.h"

#define DRIVER "/sys/bus/pci/drivers/aclhost/"
#define SAMPLE_US 400

static int pinned_fd;
static _Atomic uint64_t peak;

static void *watch_pinned(void *unused)
{
	char text[32];
	ssize_t length;

	while ((length = pread(pinned_fd, text, sizeof(text) - 1, 0)) > 0) {
		uint64_t bytes;

		text[length] = '\0';
		bytes = strtoull(text, NULL, 10);
		if (bytes > peak)
			peak = bytes;
		usleep(SAMPLE_US);
	}
	warn("pinned_bytes");
	must(false);
	return unused;
}

static void start_watching(const char *name)
{
	char path[PATH_MAX];
	pthread_t thread;

	snprintf(path, sizeof(path), "/sys/class/aclhost/%s/statistics/pinned_bytes", name);
	pinned_fd = open(path, O_RDONLY | O_CLOEXEC);
	if (pinned_fd < 0 || pthread_create(&thread, NULL, watch_pinned, NULL))
		err(EXIT_FAILURE, "cannot watch %s", path);
}

static double take_peak_mib(void)
{
	uint64_t bytes = atomic_exchange(&peak, 0);

	if (!bytes)
		errx(EXIT_FAILURE, "a large aligned transfer pinned nothing, so it was copied");
	return (double)bytes / MIB;
}

/* The pages in the per-CPU lists are free too. */
double free_mib(void)
{
	return (sum_after("/proc/zoneinfo", "pages free") + sum_after("/proc/zoneinfo", "count:")) *
	       PAGE / MIB;
}

/* All that binding and opening the board take: bounce buffers, tables and the rest. */
static double open_and_weigh(struct bench *b)
{
	char link[PATH_MAX], device[PATH_MAX];
	double before;

	snprintf(link, sizeof(link), "/sys/class/aclhost/%s/device", b->names.name[0]);
	if (!realpath(link, device))
		err(EXIT_FAILURE, "%s", link);
	write_file(DRIVER "unbind", basename(device));
	sleep(1); /* some memory is freed late */
	before = free_mib();
	write_file(DRIVER "bind", basename(device));
	bench_open(b);
	return before - free_mib();
}

void measure_memory(struct bench *b)
{
	struct span whole = span_new(b->size, 0, b->huge);
	struct span parts[2] = { { .data = whole.data, .size = 64 * MIB },
				 { whole.data + 64 * MIB, 64 * MIB, 64 * MIB, 0 } };
	double fixed, part_ns[2], whole_ns[2], part_mib, whole_mib, both_mib, share[2];

	must(whole.size >= 128 * MIB || failure("the size must be 128 MiB or more"));
	bench_load(b);
	fixed = open_and_weigh(b);
	start_watching(b->board.name);
	span_both_ways(b, parts);
	both_mib = take_peak_mib();
	span_round_trip(b, parts, part_ns);
	part_mib = take_peak_mib();
	span_round_trip(b, &whole, whole_ns);
	whole_mib = take_peak_mib();

	for (enum direction d = WRITE; d <= READ; d++)
		share[d] = link_share(whole.size, whole_ns[d], d);
	printf("held %.2f %.2f %.2f\n", fixed + part_mib, fixed + whole_mib, fixed + both_mib);
	printf("growth %.2f\n", whole_mib - part_mib);
	printf("share %.2f %.2f\n", share[WRITE], share[READ]);
}
