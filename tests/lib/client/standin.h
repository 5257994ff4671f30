/* SPDX-License-Identifier: MIT */
/*
 * A library that an MMD takes for Intel's runtime, because it has that one's name, version text and
 * exports. The client makes those calls through it by which an MMD can tell its caller.
 */
#ifndef TESTS_LIB_CLIENT_STANDIN_H
#define TESTS_LIB_CLIENT_STANDIN_H

#include <stdbool.h>

#include "mmd/aocl_mmd.h"

#define COMMAND_WRITE 0x11f4
#define COMMAND_UNMAP 0x11fd

/* The library exports one of these as "standin". */
struct standin {
	/* The MMD's calls, which the client fills in. */
	typeof(aocl_mmd_get_offline_info) *mmd_get_offline_info;
	typeof(aocl_mmd_open) *mmd_open;
	typeof(aocl_mmd_write) *mmd_write;
	/* The same, made from within this library. */
	typeof(aocl_mmd_get_offline_info) *get_offline_info;
	typeof(aocl_mmd_open) *open;
	typeof(aocl_mmd_write) *write;
	/* The first upload of a CL_MEM_COPY_HOST_PTR buffer. */
	typeof(aocl_mmd_write) *migrate;

	/* The lock that every OpenCL call holds. */
	void (*lock)(void), (*unlock)(void);
	bool (*is_locked)(void); /* by this thread */
	_Atomic int lock_waiters;

	unsigned int command_type; /* of every event */
	bool has_one_pll_number;
};

#endif
