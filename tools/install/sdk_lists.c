// SPDX-License-Identifier: MIT
/* The SDK's lists of board packages, in which aocl looks for boards and aoc for hardware files. */
#include <string.h>
#include <unistd.h>

#include "tools/install/edit.h"
#include "tools/install/record.h"
#include "tools/install/rename.h"
#include "tools/install/steps.h"
#include "tools/lib/board_env.h"
#include "tools/lib/output.h"
#include "tools/lib/registry.h"

/* What decides whether a package stays in a list. */
struct rules {
	const struct host_types *types;
	const GString *libraries_aside;
	struct stat own_hardware;
};

/* st_mode is 0 if the package has none. */
static struct stat hardware_of(const char *root)
{
	g_autofree char *folder = NULL;
	g_auto(BoardEnv) env = { 0 };
	struct error ignored;
	struct stat status;

	board_env_read(&env, root, &ignored);
	folder = g_strdup_printf("%s/%s/", root, *env.hardware ? env.hardware : "hardware");
	return *root && !stat(folder, &status) ? status : (struct stat){ 0 };
}

static bool has_hardware(const char *root)
{
	return hardware_of(root).st_mode;
}

/*
 * aoc needs a package with hardware files, but refuses a variant that two packages have. Any other
 * goes with its library, even if its board_env.xml no longer tells.
 */
static bool package_must_go(const char *root, bool gone, const void *context)
{
	g_autofree char *start = g_build_filename(root, "linux64/", NULL);
	struct stat hardware = hardware_of(root);
	const struct rules *rules = context;
	g_auto(BoardEnv) env = { 0 };
	struct error ignored;

	if (hardware.st_mode)
		return hardware.st_dev == rules->own_hardware.st_dev &&
		       hardware.st_ino == rules->own_hardware.st_ino;
	for_each_file_line(library, rules->libraries_aside)
		if (g_str_has_prefix(library.word, start))
			return true;
	board_env_read(&env, root, &ignored);
	return stands_aside(rules->types, env.types, gone);
}

/* aoc takes the BSP of this variable only while the list is empty, so it must join us there. */
static void add_default_bsp(const char *path, GString *lines)
{
	const char *given = getenv(PACKAGE_VARIABLE);
	g_auto(GStrv) listed = file_lines(path);
	g_autofree char *bsp = NULL;
	struct error ignored;

	for_each_file_line(line, record_get(RECORD_ADDED, path))
		if (!is_own_package(line.word) && has_hardware(line.word))
			lines_add(lines, line.raw);
	if (!given || !*given || path_resolve(given, &bsp, &ignored) || is_own_package(bsp) ||
	    !has_hardware(bsp) || path_is_exposed(bsp))
		return;
	for_each_string(root, listed)
		if (has_hardware(root))
			return;
	if (!lines_have(lines, bsp))
		g_string_append_printf(lines, "%s\n", bsp);
}

/* NULL if the library lies in no package. */
static char *package_of(const char *library)
{
	const char *end = g_strrstr(library, LIBRARY_FOLDER);
	char *root;

	if (!end || end + strlen(LIBRARY_FOLDER) != basename(library))
		return NULL;
	root = g_strndup(library, (size_t)(end - library));
	if (g_str_has_suffix(root, PACKAGE_14 "/.."))
		root[strlen(root) - strlen(PACKAGE_14 "/..")] = '\0';
	return root;
}

/* Lists the package whose library is registered in fcd_folder. */
static int update(const char *folder, const char *fcd_folder, struct rules rules,
		  struct error *error)
{
	g_autofree char *path = g_build_filename(folder, PACKAGE_LIST, NULL);
	struct edit edit = { .is_ours = is_own_package, .context = &rules };
	const char *library = fcd_library(fcd_folder);
	g_autofree char *package = package_of(library);
	g_autoptr(GString) lines = g_string_new(package);

	if (fcd_is_served(fcd_folder))
		edit.must_go = package_must_go;
	if (!package)
		return edit_file(path, &edit, error);
	rules.own_hardware = hardware_of(package);
	if (rules.own_hardware.st_mode) {
		g_string_append(lines, "\n");
	} else {
		/* 'aocl link-config' hands out the library that the listed package names. */
		bool older = sdk_has_own_list(folder) || g_str_has_suffix(library, LIBRARY_14);

		g_string_append(lines, older ? PACKAGE_14 "\n" : "\n");
		add_default_bsp(path, lines);
		/* The last package is the default of aoc 20.3. */
		edit.stays_behind = has_hardware;
	}
	edit.lines = lines->str;
	return edit_file(path, &edit, error);
}

static int add_place(GPtrArray *places, const char *given, struct error *error)
{
	g_autofree char *place = NULL;
	int ret;

	if (!given || !*given)
		return 0;
	ret = path_resolve(given, &place, error) ?: record_make_folder(place, error);
	if (!ret)
		strings_add_once(places, place);
	return ret;
}

/* Root may have the variable from a user's environment module. */
static const char *list_of_variable(void)
{
	const char *folder = getenv(LIST_18_VARIABLE);

	if (!folder || !*folder || geteuid() || !path_is_exposed(folder))
		return folder;
	warn_user("%s, which " LIST_18_VARIABLE
		  " names, is left alone, because another user can change it",
		  folder);
	return NULL;
}

/* The lists that lie apart from the .fcd files: those that were named now, or at an earlier run. */
static int update_named(GPtrArray *done, const char *first, const struct host_goal *goal,
			struct rules rules, struct error *error)
{
	g_auto(GStrv) edited = record_names(RECORD_MODE);
	g_autoptr(GPtrArray) places = strings_new();
	int ret = 0;

	if (goal->package)
		ret = add_place(places, list_of_variable(), error)
			      ?: add_place(places, goal->sdk, error);
	for_each_string(path, edited) {
		g_autofree char *folder = g_path_get_dirname(path);

		/* An SDK may have been deleted since. */
		if (!strcmp(basename(path), PACKAGE_LIST) && file_mode(folder))
			strings_add_once(places, folder);
	}
	for (guint i = 0; !ret && i < places->len; i++)
		if (!strings_have(done, places->pdata[i]))
			ret = update(places->pdata[i], first, rules, error);
	return ret;
}

int sdk_lists_update(char *const *folders, const char *first, const struct host_goal *goal,
		     const struct host_types *types, struct error *error)
{
	g_autoptr(GString) libraries_aside = g_string_new(NULL);
	const struct rules rules = { types, .libraries_aside = libraries_aside };
	g_autoptr(GPtrArray) done = strings_new();
	int ret = 0;

	for_each_string(folder, folders) {
		rename_list_libraries(folder, libraries_aside);
		strings_add_once(done, folder);
	}
	for_each_string(folder, folders)
		ret = ret ?: update(folder, folder, rules, error);
	/* A container or a user may have been given only the folder of .fcd files. */
	if (strings_have(done, BOARDS_DEFAULT) && !eaccess(LIST_18_DEFAULT, W_OK)) {
		ret = ret ?: update(LIST_18_DEFAULT, BOARDS_DEFAULT, rules, error);
		strings_add_once(done, LIST_18_DEFAULT);
	}
	return ret ?: update_named(done, first, goal, rules, error);
}
