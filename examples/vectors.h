/* SPDX-License-Identifier: MIT */
/* The input of the vector_add examples, and the check of their result. */
#ifndef EXAMPLES_VECTORS_H
#define EXAMPLES_VECTORS_H

#include <stdbool.h>
#include <stdint.h>

#define EXAMPLE_FLOATS 1000000U

struct vectors {
	uint32_t count;
	float *a, *b;
	float *sum; /* starts as zeros, which no right sum is */
};

/* Exits if there is no memory. */
struct vectors vectors_new(uint32_t count, uint32_t seed);
void vectors_free(struct vectors *v);

/* Names the first wrong element on stderr. */
bool vectors_check(const struct vectors *v);

#endif
