// SPDX-License-Identifier: MIT
/* The SDK's lists of board packages, in which aocl looks for boards and aoc for hardware files. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/install/edit.h"
#include "tools/install/record.h"
#include "tools/install/steps.h"
#include "tools/lib/board_env.h"
#include "tools/lib/output.h"
#include "tools/lib/paths.h"
#include "tools/lib/registry.h"

struct list {
	const struct host_types *types;
	struct stat own_hardware;
};

/* st_mode is 0 if the package has none. */
static struct stat hardware_of(const char *root)
{
	struct error ignored;
	struct stat status;
	struct bsp bsp;

	bsp_read(&bsp, root, &ignored);
	if (!*root ||
	    stat(PATH("%s/%s/", root, *bsp.hardware.name ? bsp.hardware.name : "hardware"),
		 &status))
		return (struct stat){ 0 };
	return status;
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
	struct path start = path_of("%s%slinux64/", root, ends_with(root, "/") ? "" : "/");
	struct stat hardware = hardware_of(root);
	const struct list *list = context;
	struct error ignored;
	struct text took;
	struct bsp bsp;

	if (hardware.st_mode)
		return hardware.st_dev == list->own_hardware.st_dev &&
		       hardware.st_ino == list->own_hardware.st_ino;
	for_each_recorded(entry, RECORD_TOOK) {
		record_get(RECORD_TOOK, entry->name, &took);
		for_each_line(line, &took)
			if (starts_with(line.word, start.name))
				return true;
	}
	bsp_read(&bsp, root, &ignored);
	return stands_aside(list->types, bsp.types, gone);
}

/* aoc takes the BSP of this variable only while the list is empty, so it must join us there. */
static void add_default_bsp(const char *path, struct text *lines)
{
	const char *given = getenv(PACKAGE_VARIABLE);
	struct error ignored;
	struct path bsp;
	struct text text;

	record_get(RECORD_ADDED, path, &text);
	for_each_line(line, &text)
		if (!is_own_package(line.word) && has_hardware(line.word))
			text_add(lines, line.raw);
	if (!given || !*given || absolute_path(given, &bsp, &ignored) || is_own_package(bsp.name) ||
	    !has_hardware(bsp.name) || path_is_exposed(bsp.name))
		return;
	file_read(path, &text, &ignored);
	for_each_line(line, &text)
		if (has_hardware(line.word))
			return;
	if (!text_has(lines, bsp.name))
		text_print(lines, "%s\n", bsp.name);
}

/* Lists the package whose library is registered in fcd_folder. */
static int update(const char *folder, const char *fcd_folder, const struct host_types *types,
		  struct error *error)
{
	struct path path = path_of("%s/" PACKAGE_LIST, folder),
		    library = folder_library(fcd_folder);
	struct path home = path_of("%s/", folder_of(library.name).name);
	struct list list = { .types = types };
	struct edit edit = { .is_ours = is_own_package, .context = &list };
	struct text lines = { 0 };

	if (folder_has_ours(fcd_folder))
		edit.must_go = package_must_go;
	if (!ends_with(home.name, LIBRARY_FOLDER))
		return edit_file(path.name, &edit, error);
	home.name[strlen(home.name) - strlen(LIBRARY_FOLDER)] = '\0';
	if (ends_with(home.name, PACKAGE_14 "/.."))
		home = folder_of(folder_of(home.name).name);
	list.own_hardware = hardware_of(home.name);
	if (list.own_hardware.st_mode) {
		text_print(&lines, "%s\n", home.name);
	} else {
		/* 'aocl link-config' hands out the library that the listed package names. */
		bool older = sdk_has_own_list(folder) || ends_with(library.name, LIBRARY_14);

		text_print(&lines, "%s%s\n", home.name, older ? PACKAGE_14 : "");
		add_default_bsp(path.name, &lines);
		/* The last package is the default of aoc 20.3. */
		edit.stays_behind = has_hardware;
	}
	edit.lines = lines.data;
	return edit_file(path.name, &edit, error);
}

static int add_place(struct text *places, const char *given, struct error *error)
{
	struct path place;
	int ret;

	if (!given || !*given)
		return 0;
	ret = absolute_path(given, &place, error) ?: record_make_folder(place.name, error);
	if (!ret)
		text_print(places, "%s\n", place.name);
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

int lists_update(const struct text *folders, const char *first, const struct host_goal *goal,
		 const struct host_types *types, struct error *error)
{
	struct text places = { 0 }, done = *folders;
	int ret = 0;

	for_each_line(folder, folders)
		ret = ret ?: update(folder.word, folder.word, types, error);
	/* A container or a user may have been given only the folder of .fcd files. */
	if (text_has(folders, BOARDS_DEFAULT) && !eaccess(LIST_18_DEFAULT, W_OK)) {
		ret = ret ?: update(LIST_18_DEFAULT, BOARDS_DEFAULT, types, error);
		text_print(&done, LIST_18_DEFAULT "\n");
	}
	if (!ret && goal->package)
		ret = add_place(&places, list_of_variable(), error)
			      ?: add_place(&places, goal->sdk, error);
	for_each_recorded(file, RECORD_MODE)
		if (ends_with(file->name, "/" PACKAGE_LIST))
			text_print(&places, "%s\n", folder_of(file->name).name);
	for_each_line(place, &places) {
		/* An SDK may have been deleted since. */
		if (ret || text_has(&done, place.word) || !file_status(place.word, NULL).st_mode)
			continue;
		ret = update(place.word, first, types, error);
		text_add(&done, place.raw);
	}
	return ret;
}
