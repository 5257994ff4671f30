// SPDX-License-Identifier: MIT
/* Takes one measurement as an ordinary OpenCL program, in a guest on the virtual clock. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/bench/opencl/bench.h"

static const struct {
	const char *name;
	void (*run)(struct bench *b);
} measurements[] = {
	{ "empty", measure_empty },
	{ "queued", measure_queued },
	{ "arguments", measure_arguments },
	{ "waiting", measure_waiting },
	{ "pair", measure_pair },
	{ "stream", measure_stream },
	{ "job", measure_job },
};

void check(cl_int status, const char *what)
{
	if (status != CL_SUCCESS)
		errx(EXIT_FAILURE, "cannot %s: OpenCL error %d", what, status);
}

static void load_image(struct bench *b, cl_device_id device)
{
	int fd = open(b->image, O_RDONLY | O_CLOEXEC);
	const unsigned char *binary;
	struct stat file;
	cl_int status;
	size_t size;

	if (fd < 0 || fstat(fd, &file))
		err(EXIT_FAILURE, "%s", b->image);
	size = (size_t)file.st_size;
	binary = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (binary == MAP_FAILED)
		err(EXIT_FAILURE, "%s", b->image);
	close(fd);
	b->program =
		clCreateProgramWithBinary(b->context, 1, &device, &size, &binary, NULL, &status);
	check(status ?: clBuildProgram(b->program, 0, NULL, "", NULL, NULL), "load the image");
}

void bench_open(struct bench *b)
{
	cl_platform_id platform;
	cl_device_id device;
	cl_int status;

	check(clGetPlatformIDs(1, &platform, NULL), "find the platform");
	check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
	b->context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	check(status, "make a context");
	b->queue = clCreateCommandQueue(b->context, device, 0, &status);
	check(status, "make a queue");
	load_image(b, device);
}

cl_mem bench_buffer(const struct bench *b, size_t size)
{
	cl_int status;
	cl_mem buffer = clCreateBuffer(b->context, CL_MEM_READ_WRITE, size, NULL, &status);

	check(status, "make a buffer");
	return buffer;
}

int main(int argc, char **argv)
{
	for (size_t i = 0; argc >= 3 && i < COUNT(measurements); i++) {
		if (strcmp(argv[2], measurements[i].name) != 0)
			continue;
		timing_start();
		measurements[i].run(&(struct bench){ .image = argv[1], .argument = argv[3] });
		return EXIT_SUCCESS;
	}
	fputs("usage: measure AOCX MEASUREMENT [BYTES|PROGRAM]\n", stderr);
	return 2;
}
