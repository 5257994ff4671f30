// SPDX-License-Identifier: MIT
#include "tests/driver/design.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mmd/core/image.h"

/* The kernel interface, showing the registers (version 4) of a kernel at address 0. */
enum {
	SEGMENT = 0x20,
	STATUS = 0x1000,
	FINISH_COUNTER = 0x1028,
	LAUNCH_BLOCK = 0x1030,
};

struct aclhost_program program_request(int fd, const char *file)
{
	struct aclhost_program request = { .size = sizeof(request) };
	struct aclhost_info info = info_of(fd);
	char path[PATH_MAX];
	struct error error;
	struct image image;
	struct span bytes;
	uint32_t pll[8];

	snprintf(path, sizeof(path), "%s/%s/%s", getenv("ACLHOST_TEST_IMAGES") ?: "build/images",
		 info.type, file);
	if (image_map(path, &bytes, &error) || image_parse(&image, bytes, path, &error))
		errx(1, "%s", error.text);
	if (!span_numbers(image.hash, &request.base_id, 1))
		errx(1, "%s has no base revision", path);

	request.data = (uintptr_t)image.rbf.data;
	request.length = image.rbf.size;
	if (info.caps & ACLHOST_CAP_PROGRAM_PLL && span_numbers(image.pll_config, pll, 8)) {
		request.flags = ACLHOST_PROGRAM_PLL;
		memcpy(&request.pll, pll + 1, sizeof(request.pll));
	}
	return request;
}

int program(int fd, const char *file)
{
	struct aclhost_program request = program_request(fd, file);

	return call(fd, ACLHOST_IOCTL_PROGRAM, &request);
}

bool launch(int fd, uint32_t count)
{
	const uint32_t zero = 0, start = 1, size = count * 4;
	/* Dimensions, sizes and offsets, then three 64-bit buffer addresses. */
	const uint32_t block[24] = { 1, count,	     count,	     1, 1, 1, 1, 1, count, 1,
				     1, [20] = size, [22] = 2 * size };

	return !write_kernel(fd, SEGMENT, &zero, 4) &&
	       !write_kernel(fd, LAUNCH_BLOCK, block, sizeof(block)) &&
	       !write_kernel(fd, STATUS, &start, 4);
}

uint32_t finished(int fd)
{
	uint32_t count;

	return read_kernel(fd, FINISH_COUNTER, &count, 4) ? 0 : count;
}

bool kernel_works(int fd)
{
	enum {
		COUNT = 256
	};
	static float round;
	float data[3][COUNT] = { 0 };

	round++;
	for (int i = 0; i < COUNT; i++) {
		data[0][i] = (float)i;
		data[1][i] = round;
	}
	if (to_board(fd, 0, data, sizeof(data)) || !launch(fd, COUNT) || wait_kernel(fd, 20000) ||
	    finished(fd) != 1 || from_board(fd, 0, data, sizeof(data)))
		return false;
	for (int i = 0; i < COUNT; i++)
		if (data[2][i] != (float)i + round)
			return false;
	return true;
}
