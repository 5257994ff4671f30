// SPDX-License-Identifier: MIT
/*
 * Prints the rate of the host's time stamp counter, which an emulated guest shares. A guest that
 * measures it on a busy host can be wrong many times over, and all its timeouts with it.
 */
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#include "mmd/core/clock.h"

struct reading {
	int64_t ns;
	uint64_t ticks;
};

/* Of several tries, the one that was least interrupted. */
static struct reading read_both(void)
{
	struct reading best = { 0 };
	uint64_t shortest = UINT64_MAX;

	for (int i = 0; i < 100; i++) {
		uint64_t before = __builtin_ia32_rdtsc();
		int64_t ns = clock_ns();
		uint64_t took = __builtin_ia32_rdtsc() - before;

		if (took < shortest) {
			shortest = took;
			best = (struct reading){ ns, before };
		}
	}
	return best;
}

int main(void)
{
	struct reading first = read_both(), last;

	usleep(20000);
	last = read_both();
	printf("%.0f\n", 1e6 * (double)(last.ticks - first.ticks) / (double)(last.ns - first.ns));
	return 0;
}
