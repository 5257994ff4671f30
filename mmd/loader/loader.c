// SPDX-License-Identifier: MIT
#include "mmd/loader/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#define FIND(mmd, call) ((mmd)->call = dlsym((mmd)->library, "aocl_mmd_" #call))

int loader_open(struct mmd *mmd, const char *path, struct error *error)
{
	*mmd = (struct mmd){ .library = dlopen(path, RTLD_NOW) };
	if (!mmd->library)
		return error_set(error, ELIBACC, "%.800s; give the path of an MMD library",
				 dlerror());
	if (!FIND(mmd, get_offline_info) || !FIND(mmd, get_info) || !FIND(mmd, open) ||
	    !FIND(mmd, close) || !FIND(mmd, set_interrupt_handler) ||
	    !FIND(mmd, set_status_handler) || !FIND(mmd, yield) || !FIND(mmd, read) ||
	    !FIND(mmd, write) || !FIND(mmd, copy))
		return error_set(error, ELIBBAD, "not an MMD library: %s", dlerror());
	FIND(mmd, program);
	FIND(mmd, reprogram);

	if (mmd->get_offline_info(AOCL_MMD_VERSION, sizeof(mmd->version) - 1, mmd->version, NULL))
		return error_set(error, ELIBBAD, "%s does not tell its version", path);
	mmd->keeps_memory = strverscmp(mmd->version, "18.1") >= 0;
	if (mmd->keeps_memory ? !mmd->program : !mmd->reprogram)
		return error_set(error, ELIBBAD, "%s lacks the programming call of version %s",
				 path, mmd->version);
	return 0;
}

int loader_list(const struct mmd *mmd, struct mmd_names *names, struct error *error)
{
	char *rest;

	*names = (struct mmd_names){ 0 };
	if (mmd->get_offline_info(AOCL_MMD_BOARD_NAMES, sizeof(names->text), names->text, NULL))
		return error_set(error, EIO, "the library does not list its boards");
	for (char *name = strtok_r(names->text, ";", &rest); name;
	     name = strtok_r(NULL, ";", &rest)) {
		if (names->count == MMD_MAX_BOARDS)
			return error_set(error, E2BIG, "the library lists over %d boards",
					 MMD_MAX_BOARDS);
		names->name[names->count++] = name;
	}
	return 0;
}
