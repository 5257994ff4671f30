// SPDX-License-Identifier: MIT
/*
 * An OpenCL driver with one platform, for a real loader. As Intel's runtime, it has as many devices
 * as $FAKE_DEVICES says (default 1), no platform with "none", and misbehaves with "abort",
 * "abort-early" and "noise".
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VERSION "OpenCL 1.2 " PLATFORM ", Version 2025.0"

#ifdef PLATFORM
#define DEVICES "1"
#else
#define PLATFORM "Intel(R) FPGA SDK for OpenCL(TM)"
#define DEVICES (getenv("FAKE_DEVICES") ?: "1")
int clGetPlatformIDsIntelFPGA;
#endif

__attribute__((constructor)) static void start(void)
{
	if (!strcmp(DEVICES, "noise"))
		puts("a banner");
	if (!strcmp(DEVICES, "abort-early"))
		abort();
}

static cl_int get_info(cl_platform_id id, cl_platform_info what, size_t room, void *value,
		       size_t *size)
{
	const char *text = what == CL_PLATFORM_NAME ? PLATFORM : VERSION;

	(void)id;
	if (what == CL_PLATFORM_EXTENSIONS)
		text = "cl_khr_icd";
	if (size)
		*size = strlen(text) + 1;
	snprintf(value, value ? room : 0, "%s", text);
	return CL_SUCCESS;
}

static cl_int get_devices(cl_platform_id id, cl_device_type type, cl_uint room,
			  cl_device_id *devices, cl_uint *count)
{
	(void)id, (void)room, (void)devices;
	*count = type & CL_DEVICE_TYPE_ACCELERATOR ? (cl_uint)strtoul(DEVICES, NULL, 10) : 0;
	return *count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_icd_dispatch calls = { .clGetPlatformInfo = get_info, .clGetDeviceIDs = get_devices };
static cl_icd_dispatch *platform = &calls;

static cl_int get_platforms(cl_uint room, cl_platform_id *ids, cl_uint *count)
{
	if (!strcmp(DEVICES, "abort"))
		abort();
	if (!strcmp(DEVICES, "none"))
		return CL_PLATFORM_NOT_FOUND_KHR;
	if (room)
		*ids = (cl_platform_id)&platform;
	if (count)
		*count = 1;
	return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *func_name)
{
	if (!strcmp(func_name, "clGetPlatformInfo"))
		return get_info;
	return strcmp(func_name, "clIcdGetPlatformIDsKHR") ? NULL : get_platforms;
}

/* For programs that link the runtime directly. */
#define EXPORT(name, call) typeof(call) export_##call __asm__(#name) __attribute__((alias(#call)))

EXPORT(clGetPlatformIDs, get_platforms);
EXPORT(clGetPlatformInfo, get_info);
EXPORT(clGetDeviceIDs, get_devices);
