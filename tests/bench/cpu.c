// SPDX-License-Identifier: MIT
/*
 * Times what a transfer mostly asks of Linux, with no board and no driver. The same program runs
 * on the host and in the guest, and the ratio of its times is the guest's lack of speed.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/uio.h>
#include <unistd.h>

#include "mmd/core/clock.h"

#define PAGE 4096
#define SIZE (16 << 20)
#define STEP (16 * PAGE) /* what a pipe holds */
#define CALLS 4096
#define ROUNDS 15

static char *data;
static int ends[2], null;

/* The pipe takes a reference to each page, and drops it again. Nothing is copied. */
static int get_and_put_pages(void)
{
	for (char *at = data; at < data + SIZE; at += STEP)
		if (vmsplice(ends[1], &(struct iovec){ at, STEP }, 1, 0) != STEP ||
		    splice(ends[0], NULL, null, NULL, STEP, 0) != STEP)
			err(EXIT_FAILURE, "cannot splice");
	return SIZE / PAGE;
}

static int call_linux(void)
{
	for (int i = 0; i < CALLS; i++)
		if (write(null, data, 1) != 1)
			err(EXIT_FAILURE, "/dev/null");
	return CALLS;
}

/* The best round, since whatever else a host does can only add time. */
static double ns_each(int (*work)(void))
{
	double best = 1e9;

	for (int round = 0; round < ROUNDS; round++) {
		int64_t start = clock_ns();
		int count = work();

		best = MIN(best, (double)(clock_ns() - start) / count);
	}
	return best;
}

int main(void)
{
	data = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	null = open("/dev/null", O_WRONLY | O_CLOEXEC);
	if (data == MAP_FAILED || madvise(data, SIZE, MADV_NOHUGEPAGE) || null < 0 || pipe(ends))
		err(EXIT_FAILURE, "cannot prepare");
	for (int first = 0; first <= PAGE; first += PAGE)
		for (int at = first; at < SIZE; at += 2 * PAGE)
			data[at] = 1;
	printf("page %.1f\n", ns_each(get_and_put_pages));
	printf("call %.1f\n", ns_each(call_linux));
	return EXIT_SUCCESS;
}
