/* SPDX-License-Identifier: MIT */
/* The model's clock. A failure ends the program, with its cause on stderr. */
#ifndef TESTS_BENCH_LIB_TIMING_H
#define TESTS_BENCH_LIB_TIMING_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The N of --cpu-speed, by which the guest's times are divided. */
extern double cpu_speed;

static inline uint64_t scaled(uint64_t guest_ns)
{
	return (uint64_t)((double)guest_ns / cpu_speed);
}

/* On the virtual clock, the time stamp counter is the model's own time in nanoseconds. */
static inline uint64_t now(void)
{
	return scaled(__builtin_ia32_rdtsc());
}

/* Checks that this is the virtual clock, and sets cpu_speed. */
void timing_start(void);
/* How long the guest has been idle. */
double idle_ns(void);
double median(double *values, size_t count); /* sorts them */

/* Of the first board. */
uint64_t knob(const char *name);
FILE *open_file(const char *path, const char *mode);
/* Adds up the first number after the label, on each line that has it. */
double sum_after(const char *path, const char *label);

#endif
