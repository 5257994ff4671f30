// SPDX-License-Identifier: MIT
#include "tools/lib/runtime_search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/file.h"

#define IN_SDK "/host/linux64/lib/" RUNTIME_LIBRARY
/* Such as intelFPGA_pro/19.1/hld and altera/aclrte-linux64, and oneAPI's two layouts. */
#define USUAL_SDKS                                            \
	"/opt/{{[iI]ntel,altera,aclrte}*{,/*,/*/*,/*/*/hld}," \
	"intel/oneapi/compiler/*/{linux/lib,opt}/oclfpga}"
#define LOADER_CACHE "/etc/ld.so.cache"

void runtimes_registered(struct text *names)
{
	struct error ignored;
	struct text entry;
	glob_t found;

	folder_list(ICD_FOLDER, "*.icd", &found, &ignored);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		file_read(found.gl_pathv[i], &entry, &ignored);
		for_each_line(line, &entry)
			if (names_runtime(line.word) && !text_has(names, line.word))
				text_print(names, "%s\n", line.word);
	}
	globfree(&found);
}

void runtimes_add(struct text *files, const char *path)
{
	struct path real;

	if (realpath(path, real.name) && S_ISREG(file_status(real.name, NULL).st_mode) &&
	    !strchr(real.name, '\n') && !text_has(files, real.name))
		text_print(files, "%s\n", real.name);
}

/* dlopen() would find it too, but would run its code. The cache holds each path as a C string. */
static void add_by_name(struct text *files, const char *name)
{
	struct path folders = path_of("%s", getenv("LD_LIBRARY_PATH") ?: "");
	struct path ending = path_of("/%s", name);
	FILE *cache = fopen(LOADER_CACHE, "re");
	char *text = NULL;
	size_t room = 0;

	for (char *rest = folders.name, *folder; (folder = strsep(&rest, ":"));)
		if (*folder)
			runtimes_add(files, PATH("%s/%s", folder, name));
	if (!cache)
		return;
	while (getdelim(&text, &room, '\0', cache) > 0)
		if (*text == '/' && ends_with(text, ending.name))
			runtimes_add(files, text);
	free(text);
	fclose(cache);
}

void runtimes_search(struct text *files, const char *sdk)
{
	const char *const sdks[] = { sdk, getenv("INTELFPGAOCLSDKROOT"),
				     getenv("ALTERAOCLSDKROOT") };
	struct text names = { 0 };
	glob_t found = { 0 };

	runtimes_registered(&names);
	for_each_line(name, &names) {
		if (strchr(name.word, '/'))
			runtimes_add(files, name.word);
		else
			add_by_name(files, name.word);
	}
	for (size_t i = 0; i < ARRAY_SIZE(sdks); i++)
		if (sdks[i] && *sdks[i])
			runtimes_add(files, PATH("%s" IN_SDK, sdks[i]));
	/* sudo and the package managers drop those variables. */
	glob(USUAL_SDKS IN_SDK, GLOB_BRACE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		runtimes_add(files, found.gl_pathv[i]);
	globfree(&found);
}

bool runtimes_need_mmd_14(const struct text *files)
{
	for_each_line(file, files)
		if (runtime_of(file.word).needs_mmd_14)
			return true;
	return false;
}
