// SPDX-License-Identifier: MIT
/* Never ask about a device here: even for its name, the runtime resets the board's kernels. */
#include "tools/cmd/doctor/platforms.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

/* OpenCL's binary interface, so that the tool needs neither its headers nor its library. */
#define CL_PLATFORM_VERSION 0x0901
#define CL_PLATFORM_NAME 0x0902
#define CL_DEVICE_TYPE_ACCELERATOR (1 << 3)

struct opencl {
	int32_t (*get_platforms)(uint32_t room, void **platforms, uint32_t *count);
	int32_t (*get_info)(void *platform, uint32_t what, size_t room, void *value, size_t *size);
	int32_t (*get_devices)(void *platform, uint64_t type, uint32_t room, void **devices,
			       uint32_t *count);
};

static void describe(struct platforms *platforms, const struct opencl *cl, void *id, int index)
{
	struct platform *platform = &platforms->list[index];

	cl->get_info(id, CL_PLATFORM_NAME, sizeof(platform->name) - 1, platform->name, NULL);
	if (platforms->emulator < 0 && strstr(platform->name, "FPGA Emulation"))
		platforms->emulator = index;
	if (platforms->boards >= 0 || (!strstr(platform->name, "FPGA SDK for OpenCL") &&
				       !strstr(platform->name, "Altera SDK for OpenCL")))
		return;
	platforms->boards = index;
	cl->get_info(id, CL_PLATFORM_VERSION, sizeof(platform->version) - 1, platform->version,
		     NULL);
	/* Every ICD object starts with a pointer to its driver's table of calls. */
	platform->file = file_at(*(void **)id);
	cl->get_devices(id, CL_DEVICE_TYPE_ACCELERATOR, 0, NULL, &platform->devices);
}

static void ask(void *job)
{
	struct platforms *platforms = job;
	const struct software *software = platforms->software;
	void *library, *ids[MAX_PLATFORMS];
	struct opencl cl;
	uint32_t count = 0;

	if (platforms->pyopencl)
		setenv("PYOPENCL_HOME", platforms->pyopencl, 1);
	if (*software->linked.name) {
		load_support(software);
		dlopen(software->linked.name, RTLD_NOW | RTLD_GLOBAL);
	}
	library = dlopen(platforms->opencl, RTLD_LAZY | RTLD_GLOBAL);
	if (!library || !(cl.get_platforms = dlsym(library, "clGetPlatformIDs")) ||
	    !(cl.get_info = dlsym(library, "clGetPlatformInfo")) ||
	    !(cl.get_devices = dlsym(library, "clGetDeviceIDs"))) {
		platforms->load_failure = line_format("%s", dlerror());
		return;
	}
	if (cl.get_platforms(MAX_PLATFORMS, ids, &count))
		return;
	platforms->count = MIN(count, MAX_PLATFORMS);
	for (unsigned int i = 0; i < platforms->count; i++)
		describe(platforms, &cl, ids[i], (int)i);
}

static int index_or_none(const struct platforms *platforms, int index)
{
	return index >= 0 && index < (int)platforms->count ? index : -1;
}

bool platforms_ask(struct platforms *platforms, struct child *child)
{
	const size_t start = offsetof(struct platforms, load_failure);

	platforms->boards = -1;
	platforms->emulator = -1;
	child_will_load(platforms->opencl);
	if (!child_run(child, ask, platforms, (char *)platforms + start,
		       sizeof(*platforms) - start))
		return false;
	end_text(platforms->load_failure.text);
	platforms->count = MIN(platforms->count, MAX_PLATFORMS);
	platforms->boards = index_or_none(platforms, platforms->boards);
	platforms->emulator = index_or_none(platforms, platforms->emulator);
	for (unsigned int i = 0; i < platforms->count; i++) {
		end_text(platforms->list[i].name);
		end_text(platforms->list[i].version);
		end_text(platforms->list[i].file.name);
	}
	return true;
}
