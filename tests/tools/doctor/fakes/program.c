// SPDX-License-Identifier: MIT
/* A host program to be examined. If it is run, it counts the first platform's devices. */
#define CL_TARGET_OPENCL_VERSION 210
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef IMPORTS
void *const imports[] = { clEnqueueNDRangeKernel, IMPORTS };
#else
void *const imports[] = { clCreateProgramWithSource }; /* as clinfo, which starts no kernel */
#endif

#ifdef SPIR_BUNDLE
__attribute__((section("__CLANG_OFFLOAD_BUNDLE__sycl-spir64"))) const char kernels[] = "SPIR-V";
#endif

__attribute__((constructor)) static void leave_trace(void)
{
	FILE *trace = fopen(getenv("FAKE_TRACE") ?: "/dev/null", "ae");

	if (trace) {
		fputs("run\n", trace);
		fclose(trace);
	}
}

int main(void)
{
	cl_platform_id platform;
	cl_uint count = 0;
	cl_int status = clGetPlatformIDs(1, &platform, NULL);

	if (!status)
		status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 0, NULL, &count);
	printf("status %d, %u devices\n", status, count);
	return status != CL_SUCCESS;
}
