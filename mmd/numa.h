/* SPDX-License-Identifier: MIT */
/* Keeps the library's threads near their board. */
#ifndef MMD_NUMA_H
#define MMD_NUMA_H

#include <pthread.h>

/* Narrows a thread's CPUs to those of a node, unless that leaves none or the node is -1. */
void numa_confine(pthread_t thread, int node);

#endif
