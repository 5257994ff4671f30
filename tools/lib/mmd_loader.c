// SPDX-License-Identifier: MIT
#include "tools/lib/mmd_loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#define FIND(mmd, call) ((mmd)->call = dlsym((mmd)->library, "aocl_mmd_" #call))
#define MISSING(mmd, call) (FIND(mmd, call) ? NULL : "aocl_mmd_" #call)

const char *loader_bind(struct mmd *mmd)
{
	const char *const missing[] = {
		MISSING(mmd, get_offline_info),
		MISSING(mmd, get_info),
		MISSING(mmd, open),
		MISSING(mmd, close),
		MISSING(mmd, set_interrupt_handler),
		MISSING(mmd, set_status_handler),
		MISSING(mmd, yield),
		MISSING(mmd, read),
		MISSING(mmd, write),
		MISSING(mmd, copy),
	};

	FIND(mmd, program);
	FIND(mmd, reprogram);
	for (size_t i = 0; i < ARRAY_SIZE(missing); i++)
		if (missing[i])
			return missing[i];
	return NULL;
}

const char *loader_version(const struct mmd *mmd)
{
	bool is_year = !strncmp(mmd->version, "20", 2) && strcspn(mmd->version, ".") == 4;

	return mmd->version + (is_year ? 2 : 0);
}

int loader_ask_version(struct mmd *mmd)
{
	int ret = mmd->get_offline_info(AOCL_MMD_VERSION, sizeof(mmd->version) - 1, mmd->version,
					NULL);

	mmd->keeps_memory = strverscmp(loader_version(mmd), "18.1") >= 0;
	return ret;
}

int loader_open(struct mmd *mmd, const char *path, struct error *error)
{
	const char *missing;

	*mmd = (struct mmd){ .library = dlopen(path, RTLD_NOW) };
	if (!mmd->library)
		return error_set(error, ELIBACC, "give the path of an MMD library", "%s",
				 dlerror());
	missing = loader_bind(mmd);
	if (missing)
		return error_set(error, ELIBBAD, NULL,
				 "not an MMD library: %s: undefined symbol: %s", path, missing);
	if (loader_ask_version(mmd))
		return error_set(error, ELIBBAD, NULL, "%s does not tell its version", path);
	if (mmd->keeps_memory ? !mmd->program : !mmd->reprogram)
		return error_set(error, ELIBBAD, NULL,
				 "%s lacks the programming call of version %s", path, mmd->version);
	return 0;
}

int loader_list(const struct mmd *mmd, struct mmd_names *names, struct error *error)
{
	char *rest;

	*names = (struct mmd_names){ 0 };
	if (mmd->get_offline_info(AOCL_MMD_BOARD_NAMES, sizeof(names->text), names->text, NULL))
		return error_set(error, EIO, NULL, "the library does not list its boards");
	for (char *name = strtok_r(names->text, ";", &rest); name;
	     name = strtok_r(NULL, ";", &rest)) {
		if (names->count == MMD_MAX_BOARDS)
			return error_set(error, E2BIG, NULL, "the library lists over %d boards",
					 MMD_MAX_BOARDS);
		names->name[names->count++] = name;
	}
	return 0;
}
