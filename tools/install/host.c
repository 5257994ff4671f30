// SPDX-License-Identifier: MIT
#include "tools/install/host.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mmd/core/scan.h"
#include "tools/install/edit.h"
#include "tools/install/record.h"
#include "tools/install/steps.h"
#include "tools/lib/board_file.h"
#include "tools/lib/inventory.h"
#include "tools/lib/output.h"
#include "tools/lib/paths.h"
#include "tools/lib/registry.h"
#include "tools/lib/sysfs.h"

static struct text current;
static struct path first; /* of those */

const struct text *host_folders(void)
{
	return &current;
}

struct path host_library(void)
{
	return folder_library(first.name);
}

static void add_folder(struct text *folders, const char *folder)
{
	if (!text_has(folders, folder))
		text_print(folders, "%s\n", folder);
}

int host_open(struct error *error)
{
	const char *const *folders = registry_folders();
	char legacy[PATH_MAX];
	int ret;

	first = path_of("%s", *folders);
	ret = strcmp(*folders, BOARDS_DEFAULT) ? absolute_path(*folders, &first, error) : 0;
	if (ret)
		return ret;
	if (!strcmp(first.name, realpath(BOARDS_LEGACY, legacy) ?: BOARDS_LEGACY))
		return error_set(error, EINVAL, NEXT_STEP("unset %s", BOARDS_VARIABLE),
				 "the runtime would read %s twice and list each board twice",
				 BOARDS_LEGACY);
	add_folder(&current, first.name);
	while (*++folders)
		add_folder(&current, *folders);
	/* Every user's programs read what we write. */
	umask(022);
	return record_open(first.name, error);
}

int host_close(int result, struct error *error)
{
	struct error later;
	int ret = record_close(result ? &later : error);

	return result ?: ret;
}

/* All in which we may have changed something. */
static void known_folders(struct text *folders)
{
	if (!geteuid() || !eaccess(BOARDS_LEGACY, W_OK))
		add_folder(folders, BOARDS_LEGACY);
	for_each_line(folder, &current)
		add_folder(folders, folder.word);
	for_each_recorded(folder, RECORD_FOLDER)
		add_folder(folders, folder->name);
}

/* Goes by the cards that our module has in fact, so it also tidies up after a refused one. */
static int follow_kernel(const struct host_goal *goal, bool with_modules, struct host_types *types,
			 struct error *error)
{
	struct text folders = { 0 };
	int ret = kernel_survey(goal, types, error);

	if (!ret && with_modules) {
		kernel_return_modules(types);
		ret = kernel_survey(goal, types, error);
	}
	if (!ret && kernel_is_ours())
		ret = modprobe_blacklist_vendor(types, error);
	known_folders(&folders);
	ret = ret ?: folders_set_aside(&folders, types, error);
	return ret ?: lists_update(&folders, first.name, goal, types, error);
}

int host_converge(const struct host_goal *goal, struct host_types *types, struct error *error)
{
	/* Going on without a bad board file would take its card from us at the next boot. */
	int ret = board_files_load(error), refused;
	struct error later;
	bool with_modules;

	ret = ret ?: icd_check(goal, false, error);
	if (!ret && !geteuid())
		ret = modprobe_describe_boards(true, error);
	if (!ret && !goal->no_module)
		ret = kernel_prepare(goal, error);
	with_modules = !goal->no_module && kernel_is_ours() && module_is_loaded(DRIVER_NAME);
	for_each_line(folder, &current)
		if (!ret && goal->package)
			ret = folder_register(folder.word, goal, error);
	if (!ret && !geteuid())
		ret = modprobe_blacklist_own(false, error);
	ret = ret ?: modprobe_enable(goal->enable, error);
	ret = ret ?: folder_link_aliases(first.name, error);
	if (ret)
		return ret;
	refused = with_modules ? kernel_take_boards(goal, error) : 0;
	ret = follow_kernel(goal, with_modules, types, refused ? &later : error);
	if (refused)
		error_report(ret, &later);
	if (refused || ret || !goal->runtime)
		return refused ?: ret;
	/* Last, because only now can we read the boards that the vendor's module had. */
	return icd_check(goal, true, error) ?: icd_register(goal->runtime, error);
}

static bool is_installed(void)
{
	return *folder_library(first.name).name;
}

static int need_root(struct error *error)
{
	return geteuid() ? error_set(error, EPERM, "run this with sudo",
				     "only root can change " BOARD_FOLDER)
			 : 0;
}

static int check_not_held(const struct board_type *type, struct error *error)
{
	struct inventory inventory;
	int ret = inventory_take(&inventory, error);

	for (size_t i = 0; !ret && i < inventory.count; i++) {
		const struct card *card = &inventory.cards[i];
		struct pci_ids ids = sysfs_pci_ids(card->id.address);

		if (card->info.holder.held &&
		    board_type_of_ids(&ids) == board_type_named(type->name))
			ret = error_set(error, EBUSY, "end its job and try again", "%s is in use",
					card->id.name);
	}
	inventory_free(&inventory);
	return ret;
}

int host_adopt(const struct board_type *type, struct host_types *types, struct error *error)
{
	struct board_type added = *type;
	struct text text;
	int ret;

	*types = (struct host_types){ 0 };
	board_file_print(type, &text);
	added.bsp = NULL;
	ret = need_root(error) ?: board_file_admit(&added, error);
	ret = ret ?: check_not_held(&added, error) ?: folder_make(BOARD_FOLDER, NULL, error);
	ret = ret ?: file_write(board_file_path(added.name), &text, error);
	if (ret || is_installed())
		return ret ?: host_converge(&(struct host_goal){ 0 }, types, error);
	say("aclhost is not installed here; 'sudo aclhost install' will take the card.");
	return 0;
}

/* The vendor's names are known only while the file is there, so its software comes back first. */
int host_disown(const struct board_type *type, struct error *error)
{
	struct host_goal goal = { .release = board_type_bit(type) };
	const struct line name = line_format("%s", type->name);
	struct host_types types;
	int ret = need_root(error) ?: check_not_held(type, error);

	if (!ret && is_installed())
		ret = host_converge(&goal, &types, error);
	/* Names that differ only in case are one type. */
	while (!ret && file_status(board_file_path(name.text), NULL).st_mode)
		ret = file_remove(board_file_path(name.text), error);
	if (ret)
		return ret;
	rmdir(BOARD_FOLDER);
	return is_installed() ? host_converge(&(struct host_goal){ 0 }, &types, error) : 0;
}

static int remove_settings(struct error *error)
{
	glob_t rules;
	int ret = folder_list("/etc/udev/rules.d", "70-aclhost-fast-*.rules", &rules, error);

	for (size_t i = 0; !ret && i < rules.gl_pathc; i++)
		ret = file_remove(rules.gl_pathv[i], error);
	globfree(&rules);
	return ret ?: file_remove(SETTINGS_FILE, error);
}

/* A folder that others have put something in stays. */
static void remove_made(void)
{
	struct error ignored;
	bool progress = true;

	while (progress) {
		progress = false;
		for_each_recorded(folder, RECORD_MADE)
			progress |= S_ISDIR(file_status(folder->name, NULL).st_mode) &&
				    !file_remove(folder->name, &ignored);
	}
	for_each_recorded(folder, RECORD_MADE)
		record_forget(RECORD_MADE, folder->name);
}

/* An ordinary user undoes only a registration in a folder of their own. */
int host_undo(bool no_module, bool purge, struct error *error)
{
	struct text folders = { 0 };
	int ret;

	known_folders(&folders);
	if (!geteuid()) {
		add_folder(&folders, BOARDS_DEFAULT);
		add_folder(&folders, BOARDS_ONEAPI);
	}
	ret = folders_restore(&folders, error) ?: folder_link_aliases(NULL, error);
	if (!ret && !geteuid())
		ret = modprobe_describe_boards(false, error);
	if (!ret && !geteuid())
		ret = modprobe_blacklist_vendor(&(struct host_types){ 0 }, error)
			      ?: modprobe_blacklist_own(own_module_is_installed(), error);
	for_each_recorded(file, RECORD_MODE)
		ret = ret ?: edit_file(file->name, &(struct edit){ 0 }, error);
	if (!ret && !no_module && kernel_is_ours())
		kernel_hand_back();
	if (!ret && purge)
		ret = remove_settings(error);
	if (ret)
		return ret;
	for_each_recorded(module, RECORD_UNLOADED)
		record_forget(RECORD_UNLOADED, module->name);
	record_forget(RECORD_CHOSEN, LIBRARY_18);
	remove_made();
	for_each_recorded(entry, NULL)
		warn_user("'%s %s' stays on record, because it could not be undone", entry->key,
			  entry->name);
	return 0;
}
