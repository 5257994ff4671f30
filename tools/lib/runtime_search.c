// SPDX-License-Identifier: MIT
#include "tools/lib/runtime_search.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/file.h"

/* Such as intelFPGA_pro/19.1/hld and altera/aclrte-linux64, and oneAPI's two layouts. */
#define USUAL_SDKS                                            \
	"/opt/{{[iI]ntel,altera,aclrte}*{,/*,/*/*,/*/*/hld}," \
	"intel/oneapi/compiler/*/{linux/lib,opt}/oclfpga}"
#define LOADER_CACHE "/etc/ld.so.cache"

char **runtimes_in_icd_files(void)
{
	g_auto(GStrv) paths = folder_paths(ICD_FOLDER, "*.icd");
	GPtrArray *names = strings_new();

	for_each_string(path, paths) {
		g_auto(GStrv) lines = file_lines(path);

		for_each_string(line, lines)
			if (names_runtime(line))
				strings_add_once(names, line);
	}
	return strings_finish(names);
}

/* folder may be empty. */
static void add_file(GPtrArray *files, const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *real = realpath(path, NULL);

	if (real && S_ISREG(file_mode(real)))
		strings_add_once(files, real);
}

/* dlopen() would find it too, but would run its code. The cache holds each path as a C string. */
static void add_by_name(GPtrArray *files, const char *name)
{
	g_auto(GStrv) folders = g_strsplit(getenv("LD_LIBRARY_PATH") ?: "", ":", -1);
	g_autoptr(GString) cache = NULL;
	struct error ignored;

	for_each_string(folder, folders)
		if (*folder)
			add_file(files, folder, name);
	file_load(LOADER_CACHE, &cache, &ignored);
	for (const char *text = cache->str; text < cache->str + cache->len;
	     text += strlen(text) + 1)
		if (*text == '/' && !strcmp(basename(text), name))
			add_file(files, "", text);
}

char **runtimes_find(const char *sdk, const char *extra)
{
	const char *const sdks[] = { sdk, getenv("INTELFPGAOCLSDKROOT"),
				     getenv("ALTERAOCLSDKROOT") };
	g_auto(GStrv) names = runtimes_in_icd_files();
	GPtrArray *files = strings_new();
	glob_t found = { 0 };

	for_each_string(name, names) {
		if (strchr(name, '/'))
			add_file(files, "", name);
		else
			add_by_name(files, name);
	}
	for (size_t i = 0; i < ARRAY_SIZE(sdks); i++)
		if (sdks[i] && *sdks[i])
			add_file(files, sdks[i], RUNTIME_IN_SDK);
	/* sudo and the package managers drop those variables. */
	glob(USUAL_SDKS RUNTIME_IN_SDK, GLOB_BRACE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		add_file(files, "", found.gl_pathv[i]);
	globfree(&found);
	if (extra)
		add_file(files, "", extra);
	return strings_finish(files);
}

bool runtimes_want_mmd_14(char *const *files)
{
	for_each_string(file, files)
		if (runtime_of(file).needs_mmd_14)
			return true;
	return false;
}
