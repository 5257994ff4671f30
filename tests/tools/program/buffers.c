// SPDX-License-Identifier: MIT
/* Under Intel's runtime: each image in turn adds to a buffer that is written only once. */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "mmd/core/image/container.h"

#define COUNT 4096

#define CHECK(call)                                                     \
	do {                                                            \
		cl_int result = (call);                                 \
		if (result != CL_SUCCESS)                               \
			errx(1, "line %d: error %d", __LINE__, result); \
	} while (0)

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static cl_kernel load(const char *path)
{
	const unsigned char *binary;
	struct error error;
	cl_program program;
	cl_kernel kernel;
	struct span file;
	cl_int status;

	if (image_map(path, &file, &error))
		errx(1, "%s", error_line(&error).text);
	binary = (const unsigned char *)file.data;
	program =
		clCreateProgramWithBinary(context, 1, &device, &file.size, &binary, NULL, &status);
	CHECK(status);
	CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));
	kernel = clCreateKernel(program, "vector_add", &status);
	CHECK(status);
	return kernel;
}

static cl_mem new_buffer(const float *values)
{
	cl_int status;
	cl_mem buffer =
		clCreateBuffer(context, CL_MEM_READ_WRITE, COUNT * sizeof(float), NULL, &status);

	CHECK(status);
	CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, COUNT * sizeof(float), values, 0,
				   NULL, NULL));
	return buffer;
}

static void add_to(cl_mem sum, cl_mem step, cl_kernel kernel)
{
	const size_t count = COUNT;

	CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &sum));
	CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &step));
	CHECK(clSetKernelArg(kernel, 2, sizeof(cl_mem), &sum));
	CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));
	CHECK(clFinish(queue));
}

int main(int argc, char **argv)
{
	static float values[COUNT];
	cl_platform_id platform;
	cl_mem sum, step;
	cl_int status;

	CHECK(clGetPlatformIDs(1, &platform, NULL));
	CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	CHECK(status);
	queue = clCreateCommandQueue(context, device, 0, &status);
	CHECK(status);

	for (int i = 0; i < COUNT; i++)
		values[i] = (float)i;
	sum = new_buffer(values);
	step = new_buffer(values);
	for (int i = 1; i < argc; i++)
		add_to(sum, step, load(argv[i]));

	CHECK(clEnqueueReadBuffer(queue, sum, CL_TRUE, 0, sizeof(values), values, 0, NULL, NULL));
	for (int i = 0; i < COUNT; i++)
		if (values[i] != (float)(i * argc))
			errx(1, "element %d is %g, not %d", i, values[i], i * argc);
	puts("the buffers survived");
	return EXIT_SUCCESS;
}
