/* SPDX-License-Identifier: MIT */
/* What a program or library says about itself, read without loading it. */
#ifndef TOOLS_LIB_BINARY_H
#define TOOLS_LIB_BINARY_H

#include "tools/lib/string_list.h"

enum binary_trait {
	BINARY_FOREIGN = 1 << 0, /* for another processor or word size */
	BINARY_DYNAMIC = 1 << 1,
	BINARY_DEFINES_MMD = 1 << 2,
	BINARY_DEFINES_OPENCL = 1 << 3,
	BINARY_FROM_SOURCE = 1 << 4, /* imports clCreateProgramWithSource */
	BINARY_FROM_IL = 1 << 5,
	BINARY_FROM_BINARY = 1 << 6,
	BINARY_SPIR_BUNDLE = 1 << 7, /* SYCL kernels */
	BINARY_FPGA_BUNDLE = 1 << 8,
	BINARY_NO_SECTIONS = 1 << 9, /* so it shows no symbols or bundles */
	BINARY_LAUNCHES = 1 << 10,   /* imports a call that starts a kernel */
	BINARY_DEFINES_ICD = 1 << 11,
	BINARY_DEFINES_FPGA_ICD = 1 << 12,
};

struct binary {
	unsigned int traits;
	char *soname, *interpreter; /* empty if it has none */
	GPtrArray *needed;	    /* the names of its libraries */
};

void binary_clear(struct binary *binary);
typedef struct binary Binary;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Binary, binary_clear)

/* -ENOEXEC if it is no ELF file, or the errno of opening it. Fills in a g_auto(Binary) even then.
 */
int binary_read(struct binary *binary, const char *path);

#endif
