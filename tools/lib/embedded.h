/* SPDX-License-Identifier: MIT */
/* The images that a SYCL compiler has put into a program or a library. */
#ifndef TOOLS_LIB_EMBEDDED_H
#define TOOLS_LIB_EMBEDDED_H

#include "mmd/core/image/container.h"

struct embedded {
	size_t count;
	struct span *images; /* for g_free() */
	/* It has FPGA code that is none of those images. */
	bool compressed, for_emulator;
};

/* Whether a host file's section of this name holds code for an FPGA. */
bool embedded_in_section(const char *name);

/* file is of the kind IMAGE_HOST_CODE. */
void embedded_find(struct span file, struct embedded *found);

#endif
