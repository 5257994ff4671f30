// SPDX-License-Identifier: MIT
#include "tools/install/host.h"

#include <string.h>
#include <unistd.h>

#include "mmd/core/scan.h"
#include "tools/install/edit.h"
#include "tools/install/record.h"
#include "tools/install/steps.h"
#include "tools/lib/board_file.h"
#include "tools/lib/inventory.h"
#include "tools/lib/output.h"
#include "tools/lib/registry.h"
#include "tools/lib/sysfs.h"

static char **current;

char *const *host_folders(void)
{
	return current;
}

const char *host_library(void)
{
	return fcd_library(current[0]);
}

static int find_current_folders(struct error *error)
{
	g_autofree char *legacy = realpath(BOARDS_LEGACY, NULL), *first = NULL;
	const char *const *folders = registry_folders();
	int ret = strcmp(*folders, BOARDS_DEFAULT) ? path_resolve(*folders, &first, error) : 0;

	if (ret)
		return ret;
	current = g_strdupv((char **)folders);
	if (first) {
		g_free(current[0]);
		current[0] = g_steal_pointer(&first);
	}
	if (!strcmp(current[0], legacy ?: BOARDS_LEGACY))
		return error_set(error, EINVAL, "unset " BOARDS_VARIABLE,
				 "the runtime would read %s twice and list each board twice",
				 BOARDS_LEGACY);
	return 0;
}

/* Root starts nothing in one that another user can change. */
static void add_if_changeable(GPtrArray *folders, const char *folder)
{
	if (geteuid() ? !eaccess(folder, W_OK) : !path_is_exposed(folder))
		strings_add_once(folders, folder);
}

/* All in which we may have changed something. */
static char **known_folders(void)
{
	g_auto(GStrv) recorded = record_names(RECORD_FOLDER);
	GPtrArray *folders = strings_new();

	if (!geteuid() && *recorded)
		strings_add_once(folders, BOARDS_LEGACY);
	else
		add_if_changeable(folders, BOARDS_LEGACY);
	for_each_string(folder, current)
		if (geteuid() || !path_is_exposed(folder))
			strings_add_once(folders, folder);
	for_each_string(folder, recorded)
		strings_add_once(folders, folder);
	return strings_finish(folders);
}

/* With the usual ones, where aocl may have registered us, for root. */
static char **all_folders(void)
{
	g_auto(GStrv) known = known_folders();
	GPtrArray *folders = strings_new();

	for_each_string(folder, known)
		strings_add_once(folders, folder);
	if (!geteuid()) {
		add_if_changeable(folders, BOARDS_DEFAULT);
		add_if_changeable(folders, BOARDS_ONEAPI);
	}
	return strings_finish(folders);
}

int host_open(struct error *error)
{
	g_auto(GStrv) folders = NULL;
	int ret = find_current_folders(error) ?: record_open(current[0], error);

	if (ret)
		return ret;
	/* Every user's programs read what we write. */
	umask(022);
	folders = all_folders();
	return migrate(folders, error);
}

int host_close(int result, struct error *error)
{
	struct error later;
	int ret = record_close(result ? &later : error);

	return result ?: ret;
}

/* Goes by the cards that our module has in fact, so it also tidies up after a refused one. */
static int follow_kernel(const struct host_goal *goal, struct host_types *types,
			 struct error *error)
{
	g_auto(GStrv) folders = known_folders();
	int ret = kernel_read_types(goal, types, error);

	if (!ret && kernel_is_ours())
		ret = modprobe_blacklist_vendor(types, error);
	if (!geteuid() && path_is_exposed(current[0]))
		warn_user("another user can change %s; use 'chown root' and 'chmod go-w' on it",
			  current[0]);
	ret = ret ?: fcd_set_aside(folders, types, error);
	return ret ?: sdk_lists_update(folders, current[0], goal, types, error);
}

/* A card that ours refuses goes back to the vendor's module. The first error is the result. */
static int trade_boards(const struct host_goal *goal, struct host_types *types, struct error *error)
{
	int refused = kernel_take_boards(goal, error), ret;
	struct error later, *next = refused ? &later : error;

	ret = kernel_read_types(goal, types, next);
	if (!ret) {
		kernel_return_modules(types);
		ret = follow_kernel(goal, types, next);
	}
	if (refused)
		error_report(ret, &later);
	return refused ?: ret;
}

/* All that must be in place before the vendor's stack loses a board. */
static int prepare(const struct host_goal *goal, struct error *error)
{
	/* Going on without a bad board file would take its card from us at the next boot. */
	int ret = board_files_load(error);

	if (!ret && goal->runtime)
		ret = icd_check(goal, error);
	if (!ret && !geteuid())
		ret = modprobe_write_boards(error);
	if (!ret && !goal->no_module)
		ret = kernel_prepare(goal, error);
	for_each_string(folder, current)
		if (!ret && goal->package)
			ret = fcd_register(folder, goal, error);
	if (!ret && !geteuid())
		ret = modprobe_allow_own(error);
	return ret ?: modprobe_enable(goal->enable, error) ?: fcd_link_aliases(host_library(), error);
}

int host_apply(const struct host_goal *goal, struct host_types *types, struct error *error)
{
	int ret = prepare(goal, error);

	if (ret)
		return ret;
	if (!goal->no_module && kernel_is_ours() && module_is_loaded(DRIVER_NAME))
		ret = trade_boards(goal, types, error);
	else
		ret = follow_kernel(goal, types, error);
	/* Late, because only now can we read the boards that the vendor's module had. */
	if (!ret && goal->runtime)
		ret = icd_register(goal, error);
	if (!ret && goal->package && !geteuid())
		ret = icd_register_by_name(goal, error)
			      ?: containers_register(goal, host_library(), error);
	return ret;
}

static bool is_installed(void)
{
	return *host_library();
}

static int need_root(struct error *error)
{
	return geteuid() ? error_set(error, EPERM, "run this with sudo",
				     "only root can change " BOARD_FOLDER)
			 : 0;
}

static int check_not_held(const struct board_type *type, struct error *error)
{
	g_auto(Inventory) inventory = { 0 };
	int ret = inventory_take(&inventory, error);

	if (ret)
		return ret;
	for_each_card(card, &inventory) {
		struct pci_ids ids = sysfs_pci_ids(card->id.address);

		if (card->info.holder.held &&
		    board_type_of_ids(&ids) == board_type_named(type->name))
			return error_set(error, EBUSY, "end its job and try again", "%s is in use",
					 card->id.name);
	}
	return 0;
}

int host_adopt(const struct board_type *type, struct host_types *types, struct error *error)
{
	g_autofree char *text = board_file_format(type);
	struct board_type added = *type;
	int ret;

	*types = (struct host_types){ 0 };
	added.bsp = NULL;
	ret = need_root(error) ?: board_file_admit(&added, error);
	ret = ret ?: check_not_held(&added, error) ?: folder_make(BOARD_FOLDER, NULL, error);
	ret = ret ?: file_save(board_file_path(added.name), span_of(text), error);
	if (ret || is_installed())
		return ret ?: host_apply(&(struct host_goal){ 0 }, types, error);
	say("aclhost is not installed here; 'sudo aclhost install' will take the card.");
	return 0;
}

/* The vendor's names are known only while the file is there, so its software comes back first. */
int host_disown(const struct board_type *type, struct error *error)
{
	struct host_goal goal = { .release = board_type_bit(type) };
	g_autofree char *name = g_strdup(type->name);
	struct host_types types;
	int ret = need_root(error) ?: check_not_held(type, error);

	if (!ret && is_installed())
		ret = host_apply(&goal, &types, error);
	/* Names that differ only in case are one type. */
	while (!ret && file_mode(board_file_path(name)))
		ret = file_remove(board_file_path(name), error);
	if (ret)
		return ret;
	rmdir(BOARD_FOLDER);
	return is_installed() ? host_apply(&(struct host_goal){ 0 }, &types, error) : 0;
}

static int remove_settings(struct error *error)
{
	g_auto(GStrv) rules = NULL;
	int ret = folder_read("/etc/udev/rules.d", "70-aclhost-fast-*.rules", &rules, error);

	for_each_string(rule, rules)
		ret = ret ?: file_remove(rule, error);
	return ret ?: file_remove(SETTINGS_FILE, error);
}

/* A folder that others have put something in stays. */
static void remove_made(void)
{
	g_auto(GStrv) folders = record_names(RECORD_MADE);
	struct error ignored;
	bool progress = true;

	while (progress) {
		progress = false;
		for_each_string(folder, folders)
			progress |= S_ISDIR(file_mode(folder)) && !file_remove(folder, &ignored);
	}
	for_each_string(folder, folders)
		record_forget(RECORD_MADE, folder);
}

/* Goes on after a failure. Lines without a folder stay on record, since it may be unmounted. */
static int undo_edits(struct error *error)
{
	g_auto(GStrv) edited = record_names(RECORD_MODE);
	int ret = 0;

	for_each_string(path, edited) {
		g_autofree char *folder = g_path_get_dirname(path);

		if (file_mode(folder))
			ret = edit_file(path, &(struct edit){ 0 }, error) ?: ret;
		else if (!record_has(RECORD_TOOK, path))
			edit_forget(path);
	}
	return ret;
}

/* An ordinary user undoes only a registration in a folder of their own. */
int host_undo(bool no_module, bool purge, struct error *error)
{
	g_auto(GStrv) folders = all_folders(), unloaded = record_names(RECORD_UNLOADED);
	int ret = fcd_restore(folders, error) ?: fcd_link_aliases("", error);

	if (!ret && !geteuid())
		ret = modprobe_undo(error) ?: icd_restore(error) ?: containers_restore(error);
	if (ret)
		return ret;
	/* The vendor's library is back, and needs its module even if an SDK's list is stuck. */
	ret = undo_edits(error);
	if (!no_module && kernel_is_ours())
		kernel_hand_back();
	if (!ret && purge)
		ret = remove_settings(error);
	if (ret)
		return ret;
	for_each_string(module, unloaded)
		record_forget(RECORD_UNLOADED, module);
	record_forget(RECORD_CHOSEN, LIBRARY_18);
	remove_made();
	record_warn_of_entries();
	/* Root has passed over a folder that another user can change. */
	return is_installed() ? path_check_folder(current[0], error) : 0;
}
