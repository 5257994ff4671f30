// SPDX-License-Identifier: MIT
/* For a real board: aoc -board=a10gx vector_add.cl -o vector_add.aocx */
__kernel void vector_add(__global const float *restrict a, __global const float *restrict b,
			 __global float *restrict c)
{
	size_t i = get_global_id(0);

	c[i] = a[i] + b[i];
}
