// SPDX-License-Identifier: MIT
/* The time of a launch, and the CPU that a program takes while it waits for one. */
#include <pthread.h>
#include <unistd.h>

#include "tests/bench/opencl/bench.h"
#include "tests/model/control.h"

#define SINGLES 200
#define QUEUED 2000
#define FLOATS 64
#define SETS 2
#define LONG_KERNEL_S 4

static cl_kernel open_kernel(struct bench *b, const char *name)
{
	cl_kernel kernel;
	cl_int status;

	bench_open(b);
	kernel = clCreateKernel(b->program, name, &status);
	check(status, "find the kernel");
	return kernel;
}

static void check_runs(uint64_t expected)
{
	if (knob("kernel_runs") != expected)
		errx(EXIT_FAILURE, "the board did not run each launch once");
}

static double tasks_us(const struct bench *b, cl_kernel kernel, int count)
{
	uint64_t start = now();

	for (int i = 0; i < count; i++)
		check(clEnqueueTask(b->queue, kernel, 0, NULL, NULL), "launch");
	check(clFinish(b->queue), "finish");
	return (double)(now() - start) / 1000;
}

void measure_empty(struct bench *b)
{
	cl_kernel kernel = open_kernel(b, "empty");
	uint64_t runs = knob("kernel_runs");
	double us[SINGLES];

	for (int i = 0; i < SINGLES; i++)
		us[i] = tasks_us(b, kernel, 1);
	check_runs(runs + SINGLES);
	printf("time %.2f\n", median(us, SINGLES));
}

void measure_queued(struct bench *b)
{
	cl_kernel kernel = open_kernel(b, "empty");
	uint64_t runs = knob("kernel_runs");
	double us;

	tasks_us(b, kernel, 1); /* the first may bring an erase, or programming */
	us = tasks_us(b, kernel, QUEUED);
	check_runs(runs + 1 + QUEUED);
	printf("rate %.2f\n", 1000 * QUEUED / us);
}

static void fill_set(const struct bench *b, cl_mem set[3], float value)
{
	float data[FLOATS];

	for (int i = 0; i < 3; i++) {
		for (int k = 0; k < FLOATS; k++)
			data[k] = i < 2 ? value + (float)k : 0;
		set[i] = bench_buffer(b, sizeof(data));
		check(clEnqueueWriteBuffer(b->queue, set[i], CL_TRUE, 0, sizeof(data), data, 0,
					   NULL, NULL),
		      "write");
	}
}

static void check_set(const struct bench *b, const cl_mem set[3], float value)
{
	float sums[FLOATS];

	check(clEnqueueReadBuffer(b->queue, set[2], CL_TRUE, 0, sizeof(sums), sums, 0, NULL, NULL),
	      "read");
	for (int k = 0; k < FLOATS; k++)
		if (sums[k] != 2 * (value + (float)k))
			errx(EXIT_FAILURE, "sum %d is wrong", k);
}

/* All three buffers differ from the last launch's, so the runtime must send each address. */
void measure_arguments(struct bench *b)
{
	cl_kernel kernel = open_kernel(b, "vector_add");
	uint64_t runs = knob("kernel_runs");
	const size_t items = FLOATS;
	cl_mem sets[SETS][3];
	double us[SINGLES];

	for (int i = 0; i < SETS; i++)
		fill_set(b, sets[i], (float)(i + 1));
	for (int i = 0; i < SINGLES; i++) {
		uint64_t start = now();

		for (cl_uint k = 0; k < 3; k++)
			check(clSetKernelArg(kernel, k, sizeof(cl_mem), &sets[i % SETS][k]),
			      "set an argument");
		check(clEnqueueNDRangeKernel(b->queue, kernel, 1, NULL, &items, NULL, 0, NULL,
					     NULL),
		      "launch");
		check(clFinish(b->queue), "finish");
		us[i] = (double)(now() - start) / 1000;
	}
	check_runs(runs + SINGLES);
	for (int i = 0; i < SETS; i++)
		check_set(b, sets[i], (float)(i + 1));
	printf("time %.2f\n", median(us, SINGLES));
}

static void hold_kernels(bool held)
{
	if (model_set(0, "kernel_stall", held))
		exit(EXIT_FAILURE);
}

static void *release_later(void *unused)
{
	sleep(LONG_KERNEL_S);
	hold_kernels(false);
	return unused;
}

void measure_waiting(struct bench *b)
{
	cl_kernel kernel = open_kernel(b, "empty");
	pthread_t thread;
	double idle, us;

	tasks_us(b, kernel, 1);
	hold_kernels(true);
	if (pthread_create(&thread, NULL, release_later, NULL))
		errx(EXIT_FAILURE, "cannot start a thread");
	idle = idle_ns();
	us = tasks_us(b, kernel, 1);
	idle = idle_ns() - idle;
	pthread_join(thread, NULL);
	if (us * cpu_speed < 0.9e6 * LONG_KERNEL_S)
		errx(EXIT_FAILURE, "the kernel was not held");
	printf("cpu %.3f\n", 100 * (1 - idle / 1000 / us));
}
