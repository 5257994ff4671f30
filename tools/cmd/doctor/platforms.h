/* SPDX-License-Identifier: MIT */
/* The OpenCL platforms that a program would see. No board is opened. */
#ifndef TOOLS_DOCTOR_PLATFORMS_H
#define TOOLS_DOCTOR_PLATFORMS_H

#include "tools/cmd/doctor/software.h"

#define MAX_PLATFORMS 32

struct platform {
	char name[128];
	char version[128];
	struct path file;
	unsigned int devices; /* counted for the boards' platform only */
};

struct platforms {
	/* The question. */
	const struct software *software;
	const char *opencl;
	const char *pyopencl; /* the package's folder, if opencl is its loader */

	/* The answer, to the end. */
	struct line load_failure;
	unsigned int count;
	struct platform list[MAX_PLATFORMS];
	int boards;   /* the index of the boards' platform, or -1 */
	int emulator; /* the same for the FPGA emulator */
};

/* False if the child did not come back. */
bool platforms_ask(struct platforms *platforms, struct child *child);

#endif
