// SPDX-License-Identifier: MIT
#include "examples/client/library.h"

#include <dlfcn.h>
#include <err.h>
#include <stdarg.h>
#include <string.h>

#define FIND(mmd, call) ((mmd)->call = dlsym((mmd)->library, "aocl_mmd_" #call))

bool failure(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vwarnx(format, args);
	va_end(args);
	return false;
}

bool mmd_load(struct mmd *mmd, const char *path)
{
	*mmd = (struct mmd){ .library = dlopen(path, RTLD_NOW) };
	if (!mmd->library)
		return failure("%s", dlerror());
	if (!FIND(mmd, get_offline_info) || !FIND(mmd, get_info) || !FIND(mmd, open) ||
	    !FIND(mmd, close) || !FIND(mmd, set_interrupt_handler) ||
	    !FIND(mmd, set_status_handler) || !FIND(mmd, yield) || !FIND(mmd, read) ||
	    !FIND(mmd, write) || !FIND(mmd, copy))
		return failure("not an MMD library: %s", dlerror());
	FIND(mmd, program);
	FIND(mmd, reprogram);

	if (mmd->get_offline_info(AOCL_MMD_VERSION, sizeof(mmd->version), mmd->version, NULL))
		return failure("%s does not tell its version", path);
	mmd->keeps_memory = strverscmp(mmd->version, "18.1") >= 0;
	if (mmd->keeps_memory ? !mmd->program : !mmd->reprogram)
		return failure("%s lacks the programming call of version %s", path, mmd->version);
	return true;
}

bool mmd_list(const struct mmd *mmd, struct mmd_names *names)
{
	char *rest;

	names->count = 0;
	if (mmd->get_offline_info(AOCL_MMD_BOARD_NAMES, sizeof(names->text), names->text, NULL))
		return failure("the library does not list its boards");
	for (char *name = strtok_r(names->text, ";", &rest); name;
	     name = strtok_r(NULL, ";", &rest)) {
		if (names->count == MMD_MAX_BOARDS)
			return failure("the library lists over %d boards", MMD_MAX_BOARDS);
		names->name[names->count++] = name;
	}
	return true;
}

int mmd_program(const struct mmd *mmd, int handle, void *fpga_bin, size_t size)
{
	if (mmd->keeps_memory)
		return mmd->program(handle, fpga_bin, size, AOCL_MMD_PROGRAM_PRESERVE_GLOBAL_MEM);
	return mmd->reprogram(handle, fpga_bin, size);
}
