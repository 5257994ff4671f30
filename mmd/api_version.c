// SPDX-License-Identifier: MIT
/* The runtime picks its programming call by the version, and fails if it finds both. */
#include "mmd/aocl_mmd.h"
#include "mmd/api.h"

#ifdef MMD_14

const char api_version[] = "14.1";

int aocl_mmd_reprogram(int handle, void *image, size_t size)
{
	return api_program(handle, image, size, false);
}

#else

const char api_version[] = "18.1";

int aocl_mmd_program(int handle, void *image, size_t size, aocl_mmd_program_mode_t mode)
{
	return api_program(handle, image, size, mode & AOCL_MMD_PROGRAM_PRESERVE_GLOBAL_MEM);
}

#endif
