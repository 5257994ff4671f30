/* SPDX-License-Identifier: MIT */
/* The releases of Intel's OpenCL runtime, and the faults of each. */
#ifndef MMD_RUNTIME_RELEASE_H
#define MMD_RUNTIME_RELEASE_H

#include "mmd/core/span.h"

#define RELEASE(major, minor) (10 * (major) + (minor))

/* docs/dev/runtimes.md has the evidence for each, and what the library does about it. */
enum runtime_fault {
	/* It reads the MMD's version in the program's locale, where 18.1 may be 18. */
	RUNTIME_PARSES_BY_LOCALE = 1 << 0,
	/* It goes on after failed programming, register accesses and copies between boards. */
	RUNTIME_IGNORES_FAILURES = 1 << 1,
	/* It gives each row of a rectangle the same op, and takes any row's end for that of all. */
	RUNTIME_SHARES_OP_AMONG_ROWS = 1 << 2,
	/* It unmaps a buffer that lives on the host into the board, at the host's address. */
	RUNTIME_UNMAPS_TO_HOST_ADDRESS = 1 << 3,
	/* Its interrupt handler shares the register window and more with its other threads. */
	RUNTIME_HANDLER_TAKES_NO_LOCK = 1 << 4,
	/* It uses the PLL interface number of the board that it opened last for all boards. */
	RUNTIME_HAS_ONE_PLL_NUMBER = 1 << 5,
	/* The callback of clEnqueueFillBuffer reads that call's stack. */
	RUNTIME_FILLS_FROM_STACK = 1 << 6,
	/* It sets the kernel clock only when it programs, which it skips if the hash matches. */
	RUNTIME_TRUSTS_HASH = 1 << 7,
	/* It hands out all the memory that a design declares, fitted or not. */
	RUNTIME_TRUSTS_MEMORY_SIZE = 1 << 8,
};

struct runtime_release {
	uint32_t number;   /* a RELEASE(), or 0 if the file does not tell */
	bool needs_mmd_14; /* it knows nothing of aocl_mmd_program */
};

/* From the bytes of a libalteracl.so. */
struct runtime_release runtime_release_read(struct span file);
/* Likewise. A release that we do not know has them all. */
unsigned int runtime_release_faults(struct span file);

/* The RELEASE() with which a text such as "18.1.2 277" starts, or 0. */
uint32_t runtime_release_number(struct span text);

#endif
