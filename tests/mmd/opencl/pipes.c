// SPDX-License-Identifier: MIT
/* Host pipes under Intel's runtime: packets go through the loopback kernel and come back. */
#define CL_TARGET_OPENCL_VERSION 200

#include <CL/cl.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mmd/core/image/container.h"

#define PACKETS 5000
#define DEPTH 256

typedef cl_int (*pipe_call)(cl_mem pipe, void *packet);

static cl_int status;

/* For a call that sets status. */
static void *made(void *object, const char *what)
{
	if (!object)
		errx(1, "no %s: error %d", what, status);
	return object;
}

static cl_kernel load(cl_context context, cl_device_id device, const char *path)
{
	const unsigned char *binary;
	struct error error;
	cl_program program;
	struct span file;

	if (image_map(path, &file, &error))
		errx(1, "%s", error_line(&error).text);
	binary = (const unsigned char *)file.data;
	program = made(
		clCreateProgramWithBinary(context, 1, &device, &file.size, &binary, NULL, &status),
		"program");
	clBuildProgram(program, 1, &device, "", NULL, NULL);
	return made(clCreateKernel(program, "loopback", &status), "kernel");
}

static void exchange(cl_platform_id platform, cl_mem in, cl_mem out)
{
	pipe_call write = made(
		clGetExtensionFunctionAddressForPlatform(platform, "clWritePipeIntelFPGA"), "call");
	pipe_call read = made(
		clGetExtensionFunctionAddressForPlatform(platform, "clReadPipeIntelFPGA"), "call");

	for (cl_ulong sent = 0, received = 0; received < PACKETS;) {
		cl_ulong packet[4] = { sent, 1, 2, ~sent };

		if (sent < PACKETS && !write(in, packet))
			sent++;
		else if (read(out, packet))
			continue;
		else if (packet[0] == received && packet[3] == ~received)
			received++;
		else
			errx(1, "packet %lu is wrong", received);
	}
}

int main(int argc, char **argv)
{
	const cl_uint count = PACKETS;
	const size_t one = 1;
	cl_platform_id platform;
	cl_command_queue queue;
	cl_context context;
	cl_device_id device;
	cl_kernel kernel;
	cl_mem in, out;

	if (argc != 2 || clGetPlatformIDs(1, &platform, NULL) ||
	    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
		errx(1, "this needs loopback.aocx and a board");
	context = made(clCreateContext(NULL, 1, &device, NULL, NULL, &status), "context");
	queue = made(clCreateCommandQueueWithProperties(context, device, NULL, &status), "queue");
	kernel = load(context, device, argv[1]);
	in = made(clCreatePipe(context, CL_MEM_HOST_WRITE_ONLY, 32, DEPTH, NULL, &status), "pipe");
	out = made(clCreatePipe(context, CL_MEM_HOST_READ_ONLY, 32, DEPTH, NULL, &status), "pipe");
	status = clSetKernelArg(kernel, 0, sizeof(cl_mem), &in)
			 ?: clSetKernelArg(kernel, 1, sizeof(cl_mem), &out)
			 ?: clSetKernelArg(kernel, 2, sizeof(count), &count)
			 ?: clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL)
			 ?: clFlush(queue);
	if (status)
		errx(1, "cannot launch: error %d", status);
	exchange(platform, in, out);
	if (clFinish(queue) || clReleaseMemObject(in) || clReleaseMemObject(out))
		errx(1, "cannot finish");
	puts("all packets came back");
	return EXIT_SUCCESS;
}
