// SPDX-License-Identifier: MIT
#include "tests/lib/client/library.h"

#include <dlfcn.h>
#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct standin *standin;

bool failure(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vwarnx(format, args);
	va_end(args);
	return false;
}

/* A closed runtime reads both versions by the locale, and then asks for the boards. */
static bool greet(struct mmd *mmd)
{
	char names[MMD_TEXT_SIZE];
	double version;

	if (!dlsym(mmd->library, "aocl_mmd_shared_mem_alloc") ||
	    !dlsym(mmd->library, "aocl_mmd_shared_mem_free"))
		return failure("the library lacks a call that the runtime requires");
	mmd->get_offline_info(AOCL_MMD_VERSION, sizeof(mmd->version), mmd->version, NULL);
	version = strtod(mmd->version, NULL);
	if (version > strtod("18.1", NULL))
		return failure("the library is newer than the runtime");
	mmd->get_offline_info(AOCL_MMD_BOARD_NAMES, sizeof(names), names, NULL);
	mmd->keeps_memory = version >= 18.1;
	return (mmd->keeps_memory ? mmd->program && !mmd->reprogram : !!mmd->reprogram) ||
	       failure("the library's programming call is not that of version %f", version);
}

static bool pose_as_runtime(struct mmd *mmd, const char *release)
{
	char path[128];
	void *runtime;

	snprintf(path, sizeof(path), "build/tests/runtimes/%s/libalteracl.so", release);
	runtime = dlopen(path, RTLD_NOW);
	if (!runtime)
		return failure("%s", dlerror());
	standin = dlsym(runtime, "standin");
	standin->mmd_get_offline_info = mmd->get_offline_info;
	standin->mmd_open = mmd->open;
	standin->mmd_write = mmd->write;
	mmd->get_offline_info = standin->get_offline_info;
	mmd->open = standin->open;
	mmd->write = standin->write;
	return greet(mmd);
}

bool mmd_load(struct mmd *mmd, const char *path)
{
	const char *release = getenv("MMD_RUNTIME");
	struct error error;

	if (loader_open(mmd, path, &error))
		return failure("%s", error_line(&error).text);
	return !release || pose_as_runtime(mmd, release);
}

bool mmd_list(const struct mmd *mmd, struct mmd_names *names)
{
	struct error error;

	return !loader_list(mmd, names, &error) || failure("%s", error_line(&error).text);
}

int mmd_program(const struct mmd *mmd, int handle, void *fpga_bin, size_t size)
{
	if (mmd->keeps_memory)
		return mmd->program(handle, fpga_bin, size, AOCL_MMD_PROGRAM_PRESERVE_GLOBAL_MEM);
	return mmd->reprogram(handle, fpga_bin, size);
}
