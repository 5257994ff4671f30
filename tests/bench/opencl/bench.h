/* SPDX-License-Identifier: MIT */
/* What the measurements through OpenCL share. A failure ends the program, with its cause. */
#ifndef TESTS_BENCH_OPENCL_BENCH_H
#define TESTS_BENCH_OPENCL_BENCH_H

#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <err.h>
#include <stdlib.h>

#include "tests/bench/lib/span.h"
#include "tests/bench/lib/timing.h"

struct bench {
	const char *image;
	const char *argument; /* of the measurement, or NULL */
	cl_context context;
	cl_command_queue queue;
	cl_program program;
};

/* measure.c */
void check(cl_int status, const char *what);
/* Takes the first device, and loads the image. */
void bench_open(struct bench *b);
cl_mem bench_buffer(const struct bench *b, size_t size);

/* The measurements. Each prints lines of "KEY VALUE...". */
void measure_empty(struct bench *b);
void measure_queued(struct bench *b);
void measure_arguments(struct bench *b);
void measure_waiting(struct bench *b);
void measure_pair(struct bench *b);
void measure_stream(struct bench *b);
void measure_job(struct bench *b);

#endif
