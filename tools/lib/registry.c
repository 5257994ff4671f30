// SPDX-License-Identifier: MIT
#include "tools/lib/registry.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "tools/lib/output.h"

#define VENDOR_MODULE "aclpci_%s_drv"

const char *const *registry_folders(void)
{
	static const char *folders[3];
	const char *given = getenv(BOARDS_VARIABLE);
	bool replaced = given && *given;

	folders[0] = replaced ? given : BOARDS_DEFAULT;
	folders[1] = replaced || access(BOARDS_ONEAPI, F_OK) ? NULL : BOARDS_ONEAPI;
	return folders;
}

/* Unlike /proc/self/exe, AT_EXECFN works in a bare chroot. */
char *own_program(void)
{
	return realpath((const char *)getauxval(AT_EXECFN), NULL);
}

int package_find(const char *given, char **package, struct error *error)
{
	g_autofree char *program = own_program();
	g_autofree char *folder = NULL, *own = NULL, *library = NULL;
	int ret;

	*package = NULL;
	if (!program)
		return file_error("find", "this program", error);
	folder = g_path_get_dirname(program);
	own = g_build_filename(folder, "../lib/aclhost", NULL);
	ret = path_resolve(given ?: own, package, error);
	if (ret)
		return ret;
	library = g_strconcat(*package, LIBRARY_FOLDER LIBRARY_18, NULL);
	if (access(library, R_OK))
		return error_set(error, ENOENT, "install aclhost again",
				 "cannot read aclhost's library in %s: %m", *package);
	return 0;
}

/* A version number may follow the name. */
static bool is_library(const char *file_name, const char *stem)
{
	g_autofree char *library = g_strdup_printf("lib%s_mmd.so", stem);

	return *stem && g_str_has_prefix(file_name, library);
}

uint32_t vendor_library_types(const char *file_name)
{
	uint32_t types = 0;

	for_each_board_type(type)
		if (is_library(file_name, type->library) ||
		    is_library(file_name, type->older_package))
			types |= board_type_bit(type);
	return types;
}

static bool is_module(const char *name, const char *package)
{
	g_autofree char *module = g_strdup_printf(VENDOR_MODULE, package);

	return !strcmp(name, module);
}

uint32_t vendor_module_types(const char *module)
{
	uint32_t types = 0;

	for_each_board_type(type)
		if (is_module(module, type->package) || is_module(module, type->older_package) ||
		    !strcmp(module, CVP_MODULE))
			types |= board_type_bit(type);
	return types;
}

static void add_module(GPtrArray *modules, const char *package)
{
	g_autofree char *module = g_strdup_printf(VENDOR_MODULE, package);

	if (*package)
		strings_add_once(modules, module);
}

char **vendor_module_names(void)
{
	GPtrArray *modules = strings_new();

	for_each_board_type(type) {
		add_module(modules, type->package);
		add_module(modules, type->older_package);
	}
	strings_add_once(modules, CVP_MODULE);
	return strings_finish(modules);
}

/* By the file that it leads to, since the vendor's names can be links to ours. */
bool is_own_library(const char *path)
{
	g_autofree char *real = *path == '/' ? realpath(path, NULL) : NULL;
	const char *name = basename(real ?: path);

	return !strcmp(name, LIBRARY_18) || !strcmp(name, LIBRARY_14);
}

/* The name also tells one that has been deleted. */
bool is_own_package(const char *root)
{
	g_autofree char *library = g_strconcat(root, LIBRARY_FOLDER LIBRARY_18, NULL);

	return *root &&
	       (g_str_has_suffix(root, "/aclhost") || g_str_has_suffix(root, "/aclhost/") ||
		g_str_has_suffix(root, "/aclhost" PACKAGE_14) || !access(library, F_OK));
}

/* Later SDKs leave the list to another of their modules. */
bool sdk_has_own_list(const char *sdk)
{
	g_autofree char *path = g_strconcat(sdk, SDK_COMMANDS, NULL);
	g_autofree char *source = file_text(path);

	return strstr(source, "/" PACKAGE_LIST "\"");
}

void registry_warn(const char *folder, const char *except, const char *advice)
{
	g_auto(GStrv) paths = folder_paths(folder, "*.fcd");

	for_each_string(path, paths) {
		g_auto(GStrv) lines = NULL;

		if (!strcmp(basename(path), except))
			continue;
		lines = file_lines(path);
		for_each_string(line, lines)
			if (is_own_library(line) || vendor_library_types(basename(line)))
				warn_user("%s still names %s; %s", path, line, advice);
	}
}
