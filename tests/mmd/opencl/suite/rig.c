// SPDX-License-Identifier: MIT
#include "tests/mmd/opencl/suite/rig.h"

#include <err.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mmd/core/image/container.h"
#include "tests/model/control.h"

#define AWAIT_MS 60000

struct rig rig;

static char names[BOARDS][32];

void require_equal(long wanted, long got, const char *what, const char *file, int line)
{
	if (got != wanted)
		errx(EXIT_FAILURE, "%s:%d: %s gave %ld, not %ld", file, line, what, got, wanted);
}

void rig_identify(unsigned int board)
{
	char text[1280];

	OK(clGetPlatformIDs(1, &rig.platform, NULL));
	OK(clGetDeviceIDs(rig.platform, CL_DEVICE_TYPE_ACCELERATOR, BOARDS, rig.device, NULL));
	OK(clGetDeviceInfo(rig.device[board], CL_DEVICE_NAME, sizeof(text), text, NULL));
	GIVES(1, sscanf(text, "%*[^(](%31[^)]", names[board]));
}

void rig_claim(unsigned int first, unsigned int count)
{
	for (unsigned int board = first; board < first + count; board++) {
		/* A test that failed may have left these on. */
		set_knob(board, "dma_hold", 0);
		set_knob(board, "kernel_stall", 0);
		rig_identify(board);
	}
	rig.context = MAKE(clCreateContext, NULL, count, rig.device + first, NULL, NULL);
}

void rig_open(unsigned int first, unsigned int count)
{
	rig_claim(first, count);
	for (unsigned int board = first; board < first + count; board++)
		rig.program[board] = rig_program(board, "vector_add");
}

static bool is_open(const char *name)
{
	char path[64], target[64] = "", node[64];

	snprintf(node, sizeof(node), "/dev/%.32s", name);
	for (int fd = 0; fd < 64; fd++) {
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
		memset(target, 0, sizeof(target));
		if (readlink(path, target, sizeof(target) - 1) > 0 && !strcmp(target, node))
			return true;
	}
	return false;
}

void rig_close(void)
{
	for (unsigned int board = 0; board < BOARDS; board++)
		if (rig.program[board])
			OK(clReleaseProgram(rig.program[board]));
	OK(clReleaseContext(rig.context));
	for (unsigned int board = 0; board < BOARDS; board++)
		if (!rig.stays_open && is_open(names[board]))
			errx(EXIT_FAILURE, "%s is still open", names[board]);
	rig = (struct rig){ 0 };
}

void *rig_extension(const char *name)
{
	void *function = clGetExtensionFunctionAddressForPlatform(rig.platform, name);

	if (!function)
		errx(EXIT_FAILURE, "the runtime lacks %s", name);
	return function;
}

static char *image_path(unsigned int board, const char *name)
{
	const char *type = strstr(names[board], "a10") ? "a10" : "s10";
	static char path[128];

	snprintf(path, sizeof(path), "%s/%s/%s.aocx", getenv("SUITE_IMAGES") ?: "build/images",
		 strstr(names[board], "bitt") ? "520n" : type, name);
	return path;
}

struct binary rig_binary(unsigned int board, const char *name)
{
	struct error error;
	struct span file;

	if (image_map(image_path(board, name), &file, &error))
		errx(EXIT_FAILURE, "%s", error_line(&error).text);
	return (struct binary){ (const unsigned char *)file.data, file.size };
}

cl_program rig_program(unsigned int board, const char *name)
{
	struct binary binary = rig_binary(board, name);
	cl_program program = MAKE(clCreateProgramWithBinary, rig.context, 1, &rig.device[board],
				  &binary.size, &binary.data, NULL);

	OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
	return program;
}

void rig_repair(void)
{
	char *argv[] = { "sh", "-c",
			 "aclhost program 0 \"$SUITE_IMAGES/$SUITE_TYPE/vector_add.aocx\"", NULL };
	int status;
	pid_t tool;

	OK(posix_spawnp(&tool, *argv, NULL, NULL, argv, environ));
	GIVES(tool, waitpid(tool, &status, 0));
	OK(status);
}

uint64_t knob(unsigned int board, const char *name)
{
	uint64_t value;

	OK(model_get(board, name, &value));
	return value;
}

void set_knob(unsigned int board, const char *name, uint64_t value)
{
	OK(model_set(board, name, value));
}

void await_knob(unsigned int board, const char *name)
{
	for (int ms = 0; !knob(board, name); ms++) {
		if (ms == AWAIT_MS)
			errx(EXIT_FAILURE, "board %u does not reach %s", board, name);
		usleep(1000);
	}
}
