// SPDX-License-Identifier: MIT
#include "examples/vectors.h"

#include <err.h>
#include <stdlib.h>

/* 64 bytes is the alignment that boards move without a copy. */
static float *new_vector(uint32_t count)
{
	void *vector;

	if (posix_memalign(&vector, 64, count * sizeof(float)))
		errx(EXIT_FAILURE, "no memory for %u floats", count);
	return vector;
}

struct vectors vectors_new(uint32_t count, uint32_t seed)
{
	struct vectors v = { count, new_vector(count), new_vector(count), new_vector(count) };

	/* Whole numbers below 2^23 add exactly, however the board rounds. */
	for (uint32_t i = 0; i < count; i++) {
		v.a[i] = (float)(i % (1U << 22) + 1);
		v.b[i] = (float)((i + seed) * 2654435761U >> 10);
		v.sum[i] = 0;
	}
	return v;
}

void vectors_free(struct vectors *v)
{
	free(v->a);
	free(v->b);
	free(v->sum);
}

bool vectors_check(const struct vectors *v)
{
	for (uint32_t i = 0; i < v->count; i++) {
		if (v->sum[i] != v->a[i] + v->b[i]) {
			warnx("element %u: %.1f + %.1f gave %.1f", i, v->a[i], v->b[i], v->sum[i]);
			return false;
		}
	}
	return true;
}
