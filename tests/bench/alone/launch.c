// SPDX-License-Identifier: MIT
/* An ordinary OpenCL program that times an empty kernel, and short transfers. */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "mmd/core/image/container.h"
#include "tests/model/control.h"

#define SINGLES 200
#define QUEUED 2000
#define PAIRS 21
#define MOST_DEVICES 128

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static double cpu_speed;
static cl_int status;

static void check(const char *what)
{
	if (status != CL_SUCCESS)
		errx(EXIT_FAILURE, "cannot %s: OpenCL error %d", what, status);
}

static double now_us(void)
{
	return (double)__builtin_ia32_rdtsc() / cpu_speed / 1000;
}

static double launch_us(int count)
{
	double start = now_us();

	for (int i = 0; i < count; i++)
		status = status ?: clEnqueueTask(queue, kernel, 0, NULL, NULL);
	status = status ?: clFinish(queue);
	check("launch");
	return (now_us() - start) / count;
}

static int compare(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

/* A blocking write and a blocking read, for which real boards' times are published. */
static double pair_us(size_t size)
{
	static _Alignas(4096) char data[1 << 20];
	cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &status);
	double times[PAIRS];

	for (int i = 0; i < PAIRS && !status; i++) {
		double start = now_us();

		status = clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL)
				 ?: clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, data, 0,
							NULL, NULL);
		times[i] = now_us() - start;
	}
	check("move data");
	clReleaseMemObject(buffer);
	qsort(times, PAIRS, sizeof(*times), compare);
	return times[PAIRS / 2];
}

static void set_up(cl_uint index, struct span image)
{
	const unsigned char *binary = (const unsigned char *)image.data;
	cl_device_id devices[MOST_DEVICES];
	cl_platform_id platform;
	cl_program program;
	cl_uint count = 0;

	status = clGetPlatformIDs(1, &platform, NULL)
			 ?: clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices,
					   &count);
	if (index >= count)
		errx(EXIT_FAILURE, "there is no device %u", index);
	context = clCreateContext(NULL, 1, &devices[index], NULL, NULL, &status);
	check("make a context");
	queue = clCreateCommandQueue(context, devices[index], 0, &status);
	program = clCreateProgramWithBinary(context, 1, &devices[index], &image.size, &binary, NULL,
					    &status);
	status = status ?: clBuildProgram(program, 0, NULL, "", NULL, NULL);
	check("load the image");
	kernel = clCreateKernel(program, "empty", &status);
	check("find the kernel");
}

static double knob(cl_uint board, const char *name)
{
	uint64_t value;

	if (model_get(board, name, &value))
		exit(EXIT_FAILURE);
	return (double)value;
}

int main(int argc, char **argv)
{
	double singles[SINGLES], runs, us;
	struct error error;
	struct span image;
	cl_uint index;

	if (argc != 3)
		errx(2, "usage: launch INDEX AOCX");
	if (error_report(image_map(argv[2], &image, &error), &error))
		return EXIT_FAILURE;
	index = (cl_uint)strtoul(argv[1], NULL, 10);
	cpu_speed = knob(index, "cost_percent") / 100;
	set_up(index, image);
	launch_us(QUEUED);

	runs = knob(index, "kernel_runs");
	for (int i = 0; i < SINGLES; i++)
		singles[i] = launch_us(1);
	us = launch_us(QUEUED);
	if (knob(index, "kernel_runs") != runs + SINGLES + QUEUED)
		errx(EXIT_FAILURE, "the board did not run each launch once");
	qsort(singles, SINGLES, sizeof(*singles), compare);
	printf("single %.2f\nrate %.2f\n", singles[SINGLES / 2], 1000 / us);
	printf("pair %.2f %.2f %.2f %.2f\n", pair_us(64), pair_us(4 << 10), pair_us(64 << 10),
	       pair_us(1 << 20));
	return EXIT_SUCCESS;
}
