// SPDX-License-Identifier: MIT
#include "mmd/numa.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

/* The most that Linux can be built for. */
#define MAX_CPUS 8192

typedef cpu_set_t cpus_t[MAX_CPUS / CPU_SETSIZE];

/* Adds a list such as "0-7,16-23,40". */
static void add_list(cpus_t cpus, char *list)
{
	while (*list >= '0' && *list <= '9') {
		size_t first = strtoul(list, &list, 10);
		size_t last = *list == '-' ? strtoul(list + 1, &list, 10) : first;

		for (size_t cpu = first; cpu <= last && cpu < MAX_CPUS; cpu++)
			CPU_SET_S(cpu, sizeof(cpus_t), cpus);
		list += *list == ',';
	}
}

static void add_node(cpus_t cpus, int node)
{
	char path[64], *list = NULL;
	size_t size = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/sys/devices/system/node/node%d/cpulist", node);
	file = fopen(path, "re");
	if (!file)
		return;
	if (getline(&list, &size, file) > 0)
		add_list(cpus, list);
	free(list);
	fclose(file);
}

/* Placement only affects speed, so a failure leaves the thread as it is. */
void numa_confine(pthread_t thread, int node)
{
	cpus_t allowed, near = { 0 };

	if (node < 0 || pthread_getaffinity_np(thread, sizeof(allowed), allowed))
		return;
	add_node(near, node);
	CPU_AND_S(sizeof(near), near, near, allowed);
	if (CPU_COUNT_S(sizeof(near), near))
		pthread_setaffinity_np(thread, sizeof(near), near);
}
