// SPDX-License-Identifier: MIT
/*
 * An ordinary OpenCL host program. It makes one context over every device of the FPGA
 * platform, so it fails if a single listed device is not really there.
 */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "examples/vectors.h"

#define MAX_PLATFORMS 32
#define MAX_DEVICES 128
#define NAME_SIZE 1280

static void check(cl_int status, const char *what)
{
	if (status != CL_SUCCESS)
		errx(EXIT_FAILURE, "cannot %s: OpenCL error %d", what, status);
}

static cl_platform_id find_platform(void)
{
	cl_platform_id platforms[MAX_PLATFORMS];
	char name[NAME_SIZE];
	cl_uint count;

	check(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count), "list the platforms");
	for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
		check(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof(name), name, NULL),
		      "name a platform");
		if (strstr(name, "FPGA SDK"))
			return platforms[i];
	}
	errx(EXIT_FAILURE, "Intel's FPGA platform is not installed; see `clinfo -l`");
}

/*
 * A device's name begins with its board's, which an aocx has between blanks. The runtime of SDK
 * 19.1 crashes on another board's aocx, so this cannot be left to it.
 */
static bool names_board(const void *binary, size_t size, const char *device_name)
{
	char word[NAME_SIZE + 2];

	snprintf(word, sizeof(word), " %.*s ", (int)strcspn(device_name, " "), device_name);
	return memmem(binary, size, word, strlen(word));
}

/* Returns NULL if the file is not an image for this device. */
static cl_program load_program(cl_context context, cl_device_id device, const char *name,
			       const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	const unsigned char *binary;
	cl_int status = CL_INVALID_BINARY;
	cl_program program = NULL;
	struct stat file;
	size_t size;

	if (fd < 0 || fstat(fd, &file))
		err(EXIT_FAILURE, "%s", path);
	size = (size_t)file.st_size;
	binary = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (binary == MAP_FAILED)
		errx(EXIT_FAILURE, "%s is not an aocx file", path);
	close(fd);
	if (names_board(binary, size, name))
		program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL,
						    &status);
	munmap((void *)binary, size);
	if (status == CL_INVALID_BINARY)
		return NULL;
	check(status, "load the image");
	check(clBuildProgram(program, 1, &device, "", NULL, NULL), "build the program");
	return program;
}

static void add(cl_context context, cl_command_queue queue, cl_kernel kernel, struct vectors *v)
{
	const float *host[] = { v->a, v->b, v->sum };
	const size_t count = v->count, size = count * sizeof(float);
	cl_mem buffers[3];
	cl_int status;

	for (cl_uint i = 0; i < 3; i++) {
		buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &status);
		check(status, "create a buffer");
		check(clEnqueueWriteBuffer(queue, buffers[i], CL_FALSE, 0, size, host[i], 0, NULL,
					   NULL),
		      "write a buffer");
		check(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "set an argument");
	}
	check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL),
	      "launch the kernel");
	check(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, size, v->sum, 0, NULL, NULL),
	      "read the sums");
	for (cl_uint i = 0; i < 3; i++)
		clReleaseMemObject(buffers[i]);
}

static void run_on(cl_context context, cl_device_id device, char *const *images, uint32_t seed)
{
	struct vectors v = vectors_new(EXAMPLE_FLOATS, seed);
	cl_program program = NULL;
	cl_command_queue queue;
	char name[NAME_SIZE];
	cl_kernel kernel;
	cl_int status;

	check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof(name), name, NULL), "name a device");
	while (!program && *images)
		program = load_program(context, device, name, *images++);
	if (!program)
		errx(EXIT_FAILURE, "none of the images was compiled for %s", name);
	kernel = clCreateKernel(program, "vector_add", &status);
	check(status, "find the kernel vector_add");
	queue = clCreateCommandQueue(context, device, 0, &status);
	check(status, "create a queue");

	add(context, queue, kernel, &v);
	if (!vectors_check(&v))
		errx(EXIT_FAILURE, "%s: FAILED", name);
	printf("%s: all %u sums are right\n", name, v.count);

	clReleaseCommandQueue(queue);
	clReleaseKernel(kernel);
	clReleaseProgram(program);
	vectors_free(&v);
}

int main(int argc, char **argv)
{
	cl_device_id devices[MAX_DEVICES];
	cl_context context;
	cl_uint count;
	cl_int status;

	if (argc < 2) {
		fputs("usage: vector_add AOCX...\n", stderr);
		return 2;
	}
	check(clGetDeviceIDs(find_platform(), CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count),
	      "find a device");
	if (count > MAX_DEVICES)
		errx(EXIT_FAILURE, "%u devices are more than the limit of %d", count, MAX_DEVICES);
	context = clCreateContext(NULL, count, devices, NULL, NULL, &status);
	check(status, "create a context over all devices");
	for (cl_uint i = 0; i < count; i++)
		run_on(context, devices[i], argv + 1, i);
	clReleaseContext(context);
	return EXIT_SUCCESS;
}
