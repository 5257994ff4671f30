// SPDX-License-Identifier: MIT
/* The .fcd files, by which the runtime finds a library. */
#include <string.h>
#include <unistd.h>

#include "tools/install/edit.h"
#include "tools/install/record.h"
#include "tools/install/rename.h"
#include "tools/install/steps.h"
#include "tools/lib/output.h"
#include "tools/lib/registry.h"

const char *fcd_own_name(const char *folder)
{
	return strcmp(folder, BOARDS_LEGACY) ? OWN_FCD : NULL;
}

const char *fcd_library(const char *folder)
{
	g_autofree char *path = g_build_filename(folder, OWN_FCD, NULL);
	g_auto(GStrv) lines = file_lines(path);

	for_each_string(line, lines)
		if (is_own_library(line))
			return g_intern_string(line);
	return "";
}

bool fcd_is_served(const char *folder)
{
	return !strcmp(folder, BOARDS_LEGACY) || *fcd_library(folder);
}

/* The older library serves every runtime, so it stays once it is there. */
static const char *choose_library(const char *folder, const struct host_goal *goal)
{
	if (goal->library)
		return goal->library;
	if (goal->needs_14 && !record_has(RECORD_CHOSEN, LIBRARY_18))
		return LIBRARY_14;
	return g_str_has_suffix(fcd_library(folder), LIBRARY_14) ? LIBRARY_14 : LIBRARY_18;
}

/* An upgrade runs install without options, and must not overrule the operator. */
static int remember_choice(const struct host_goal *goal, struct error *error)
{
	if (!goal->library)
		return 0;
	if (goal->needs_14 && !strcmp(goal->library, LIBRARY_18))
		return record_add(RECORD_CHOSEN, LIBRARY_18, error);
	record_forget(RECORD_CHOSEN, LIBRARY_18);
	return 0;
}

int fcd_register(const char *folder, const struct host_goal *goal, struct error *error)
{
	g_autofree char *library =
		g_strconcat(goal->package, LIBRARY_FOLDER, choose_library(folder, goal), NULL);
	g_autofree char *path = g_build_filename(folder, OWN_FCD, NULL);
	g_autofree char *line = g_strconcat(library, "\n", NULL);
	const struct edit edit = { line, is_own_library, .must_go = edit_any_line };
	int ret;

	if (access(library, R_OK))
		return error_set(error, ENOENT, "install aclhost again", "cannot read %s: %m",
				 library);
	ret = record_make_folder(folder, error);
	/* Whoever can change the folder runs code in every OpenCL program. */
	if (!ret && !record_has(RECORD_FOLDER, folder))
		ret = path_check_folder(folder, error);
	ret = ret ?: record_add(RECORD_FOLDER, folder, error) ?: remember_choice(goal, error);
	return ret ?: edit_file(path, &edit, error);
}

static char **wanted_aliases(const char *library)
{
	g_autofree char *folder = g_path_get_dirname(library);
	GPtrArray *aliases = strings_new();

	for_each_board_type(type)
		if (*library && type->from_file && *type->library)
			g_ptr_array_add(aliases,
					g_strdup_printf("%s/lib%s_mmd.so", folder, type->library));
	return strings_finish(aliases);
}

static int remove_stale_alias(const char *alias, char **wanted, const char *library,
			      struct error *error)
{
	g_autofree char *target = g_file_read_link(alias, NULL);
	int ret;

	if (g_strv_contains((const char *const *)wanted, alias) &&
	    (!target || !strcmp(target, basename(library))))
		return 0;
	ret = target ? file_remove(alias, error) : file_remove_draft(alias, error);
	if (!ret)
		record_forget(RECORD_ALIAS, alias);
	return ret;
}

/* For programs that were linked with the vendor's library. */
int fcd_link_aliases(const char *library, struct error *error)
{
	g_auto(GStrv) made = record_names(RECORD_ALIAS), wanted = wanted_aliases(library);
	g_autofree char *folder = g_path_get_dirname(library);
	int ret = 0;

	for_each_string(alias, made)
		ret = ret ?: remove_stale_alias(alias, wanted, library, error);
	for_each_string(alias, wanted) {
		if (ret || file_mode(alias))
			continue;
		if (eaccess(folder, W_OK))
			warn_user(
				"cannot make %s: %m; programs that are linked with that library need such a link to %s",
				alias, library);
		else
			ret = record_add(RECORD_ALIAS, alias, error)
				      ?: file_link(alias, basename(library), error);
	}
	return ret;
}

/* A second line for our library would list each board twice. */
static bool library_must_go(const char *line, bool gone, const void *types)
{
	return is_own_library(line) ||
	       stands_aside(types, vendor_library_types(basename(line)), gone);
}

int fcd_set_aside(char *const *folders, const struct host_types *types, struct error *error)
{
	int ret = 0;

	for_each_string(folder, folders) {
		struct renaming how = { ".fcd", fcd_own_name(folder), .context = types };

		/* Where the runtime would not find our library, nothing may be set aside. */
		if (fcd_is_served(folder))
			how.must_go = library_must_go;
		ret = ret ?: rename_files(folder, &how, error);
	}
	return ret;
}

static int unregister(const char *folder, struct error *error)
{
	g_autofree char *fcd = g_build_filename(folder, OWN_FCD, NULL);
	g_autofree char *list = g_build_filename(folder, PACKAGE_LIST, NULL);
	g_autofree char *user_record = g_build_filename(folder, USER_RECORD, NULL);
	bool registered = fcd_own_name(folder) && *fcd_library(folder);
	int ret = edit_file(list, &(struct edit){ .is_ours = is_own_package }, error);

	if (!ret && fcd_own_name(folder))
		ret = edit_file(fcd, &(struct edit){ .is_ours = is_own_library }, error);
	if (ret)
		return ret;
	if (registered)
		say("Removed our library from %s.", fcd);
	if (!geteuid() && file_mode(user_record))
		warn_user("a user has registered in %s too; have them run 'aclhost uninstall'",
			  folder);
	record_forget(RECORD_FOLDER, folder);
	return 0;
}

/* The vendor's libraries are back everywhere before ours goes anywhere. */
int fcd_restore(char *const *folders, struct error *error)
{
	int ret = 0;

	for_each_string(folder, folders) {
		const struct renaming how = { ".fcd", .except = fcd_own_name(folder) };

		ret = ret ?: rename_files(folder, &how, error);
	}
	for_each_string(folder, folders)
		if (!ret && file_mode(folder))
			ret = unregister(folder, error);
		else if (!ret)
			record_forget(RECORD_FOLDER, folder);
	return ret;
}
