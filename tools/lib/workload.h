/* SPDX-License-Identifier: MIT */
/* Transfers as programs make them, through any MMD library, timed and checked. */
#ifndef TOOLS_LIB_WORKLOAD_H
#define TOOLS_LIB_WORKLOAD_H

#include "tools/lib/memtest.h"
#include "tools/lib/mmd_loader.h"

#define WORKLOADS 4
#define WORKLOAD_LEAST_AREA (256 * KIB)

struct workload_result {
	const char *name, *title;
	struct measurement measurement;
	double cpu_ns_per_kib; /* of this process, over both directions */
};

struct workload_board {
	const struct mmd *mmd;
	int handle, interface;
	bool overlaps; /* false if the library may lose a transfer when a second one starts */
};

/*
 * The test's transfer must be a blocking one. This uses up to area bytes of its buffer and of the
 * board, and replaces the status handler. The result of work that is left out has no name.
 */
int workloads_run(const struct memtest *test, const struct workload_board *board, size_t area,
		  struct workload_result results[WORKLOADS], struct error *error);

#endif
