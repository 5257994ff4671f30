/* SPDX-License-Identifier: MIT */
/* For small lists, where a command can do nothing better than end. */
#ifndef TOOLS_LIB_ALLOCATE_H
#define TOOLS_LIB_ALLOCATE_H

#include <err.h>
#include <stdlib.h>

#include "mmd/core/image/kinds.h"

/* Takes what calloc() or its like returned. */
static inline void *allocated(void *memory)
{
	if (!memory)
		errx(EXIT_FAILURE, "out of memory; " MORE_MEMORY);
	return memory;
}

/* Zeroed, and with one to spare. */
#define allocate(count, size) allocated(calloc((count) + 1, size))

#endif
