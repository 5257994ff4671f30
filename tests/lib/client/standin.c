// SPDX-License-Identifier: MIT
/* Built once for each release, with RELEASE as its text and MAJOR as its first number. */
#include "tests/lib/client/standin.h"

#include <pthread.h>
#include <string.h>

#ifndef RELEASE
#define RELEASE "19.1"
#define MAJOR 19
#endif

extern struct standin standin;

const char platform_version[] = "OpenCL 1.0 Intel(R) FPGA SDK for OpenCL(TM), Version " RELEASE;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int depth;

#if MAJOR >= 2024
char acl_mutex_wrapper;
void acl_lock(void) __asm__("_ZN19acl_mutex_wrapper_t4lockEv");
void acl_unlock(void) __asm__("_ZN19acl_mutex_wrapper_t6unlockEv");
#endif

void acl_lock(void)
{
	if (depth++)
		return;
	standin.lock_waiters++;
	pthread_mutex_lock(&mutex);
	standin.lock_waiters--;
}

void acl_unlock(void)
{
	if (!--depth)
		pthread_mutex_unlock(&mutex);
}

static bool is_locked(void)
{
	return depth;
}

// NOLINTNEXTLINE(readability-non-const-parameter): OpenCL fixes the signature
int clGetEventInfo(void *event, unsigned int id, size_t size, void *value, size_t *used)
{
	(void)event, (void)id, (void)used;
	memcpy(value, &standin.command_type, size);
	return 0;
}

static int get_offline_info(aocl_mmd_offline_info_t id, size_t size, void *value, size_t *used)
{
	return standin.mmd_get_offline_info(id, size, value, used);
}

static int open_board(const char *name)
{
	return standin.mmd_open(name);
}

static int write_board(int handle, aocl_mmd_op_t op, size_t length, const void *data, int interface,
		       size_t offset)
{
	return standin.mmd_write(handle, op, length, data, interface, offset);
}

int acl_mem_migrate_buffer(int handle, aocl_mmd_op_t op, size_t length, const void *data,
			   int interface, size_t offset)
{
	return write_board(handle, op, length, data, interface, offset);
}

struct standin standin = {
	.get_offline_info = get_offline_info,
	.open = open_board,
	.write = write_board,
	.migrate = acl_mem_migrate_buffer,
	.lock = acl_lock,
	.unlock = acl_unlock,
	.is_locked = is_locked,
	.command_type = COMMAND_WRITE,
	.has_one_pll_number = MAJOR != 2025,
};
