// SPDX-License-Identifier: MIT
/* The .fcd files, by which the runtime finds a library. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "tools/install/edit.h"
#include "tools/install/record.h"
#include "tools/install/steps.h"
#include "tools/lib/output.h"
#include "tools/lib/registry.h"

struct path folder_library(const char *folder)
{
	struct error ignored;
	struct text fcd;

	file_read(PATH("%s/" OWN_FCD, folder), &fcd, &ignored);
	for_each_line(line, &fcd)
		if (is_own_library(line.word))
			return path_of("%s", line.word);
	return (struct path){ "" };
}

/* The older library serves every runtime, so it stays once it is there. */
static const char *choose_library(const char *folder, const struct host_goal *goal)
{
	if (goal->library)
		return goal->library;
	if (goal->needs_14 && !record_get(RECORD_CHOSEN, LIBRARY_18, NULL))
		return LIBRARY_14;
	return ends_with(folder_library(folder).name, LIBRARY_14) ? LIBRARY_14 : LIBRARY_18;
}

/* An upgrade runs install without options, and must not overrule the operator. */
static int remember_choice(const struct host_goal *goal, struct error *error)
{
	if (!goal->library)
		return 0;
	if (goal->needs_14 && !strcmp(goal->library, LIBRARY_18))
		return record_note(RECORD_CHOSEN, LIBRARY_18, error);
	record_forget(RECORD_CHOSEN, LIBRARY_18);
	return 0;
}

int folder_register(const char *folder, const struct host_goal *goal, struct error *error)
{
	struct path library =
		path_of("%s" LIBRARY_FOLDER "%s", goal->package, choose_library(folder, goal));
	int ret;

	if (access(library.name, R_OK))
		return error_set(error, ENOENT, "install aclhost again", "cannot read %.600s: %m",
				 library.name);
	ret = record_make_folder(folder, error) ?: record_note(RECORD_FOLDER, folder, error);
	ret = ret ?: remember_choice(goal, error);
	return ret
		       ?: edit_file(PATH("%s/" OWN_FCD, folder),
				    &(struct edit){ PATH("%s\n", library.name), is_own_library,
						    .must_go = edit_any_line },
				    error);
}

static struct path alias_of(const struct board_type *type, const char *library)
{
	if (!type->from_file || !*type->library || !*library)
		return (struct path){ "" };
	return path_of("%s/lib%s_mmd.so", folder_of(library).name, type->library);
}

static bool alias_is_wanted(const char *path, const char *library)
{
	struct path target;

	file_status(path, &target);
	if (*target.name && strcmp(target.name, basename(library)) != 0)
		return false;
	for_each_board_type(type)
		if (!strcmp(path, alias_of(type, library).name))
			return true;
	return false;
}

/* For programs that were linked with the vendor's library. */
int folder_link_aliases(const char *folder, struct error *error)
{
	struct stat link = { .st_mode = S_IFLNK, .st_uid = geteuid(), .st_gid = getegid() };
	struct path library = folder ? folder_library(folder) : (struct path){ "" };
	int ret = 0;

	for_each_recorded(alias, RECORD_ALIAS) {
		if (ret || alias_is_wanted(alias->name, library.name))
			continue;
		if (S_ISLNK(file_status(alias->name, NULL).st_mode))
			ret = file_remove(alias->name, error);
		if (!ret)
			record_forget(RECORD_ALIAS, alias->name);
	}
	for_each_board_type(type) {
		struct path alias = alias_of(type, library.name);

		if (ret || !*alias.name || file_status(alias.name, NULL).st_mode)
			continue;
		if (eaccess(folder_of(alias.name).name, W_OK))
			warn_user(
				"cannot make %s: %m; programs that are linked with that library need such a link to %s",
				alias.name, library.name);
		else
			ret = record_note(RECORD_ALIAS, alias.name, error)
				      ?: file_put(alias.name, span_of(basename(library.name)),
						  &link, error);
	}
	return ret;
}

/* Those that match the pattern, and those on record, which may be absent now. Not ours. */
static int edit_fcds(const char *folder, const char *pattern, const struct edit *edit,
		     struct error *error)
{
	struct path own = path_of("%s/" OWN_FCD, folder);
	glob_t found;
	int ret = folder_list(folder, pattern, &found, error);

	for (size_t i = 0; !ret && i < found.gl_pathc; i++) {
		char *path = found.gl_pathv[i], *suffix = strstr(basename(path), ".fcd.aclhost-");

		if (suffix)
			suffix[strlen(".fcd")] = '\0';
		if (ends_with(path, ".fcd") && strcmp(path, own.name) != 0)
			ret = edit_file(path, edit, error);
	}
	globfree(&found);
	for_each_recorded(entry, RECORD_MODE)
		if (!ret && ends_with(entry->name, ".fcd") && strcmp(entry->name, own.name) != 0 &&
		    !strcmp(folder_of(entry->name).name, folder))
			ret = edit_file(entry->name, edit, error);
	return ret;
}

/* A second line for our library would list each board twice. */
static bool library_must_go(const char *line, bool gone, const void *types)
{
	return is_own_library(line) ||
	       stands_aside(types, vendor_library_types(basename(line)), gone);
}

/* Where the runtime would not find our library, nothing may be set aside. */
bool folder_has_ours(const char *folder)
{
	return !strcmp(folder, BOARDS_LEGACY) || *folder_library(folder).name;
}

int folders_set_aside(const struct text *folders, const struct host_types *types,
		      struct error *error)
{
	const struct edit edit = { .must_go = library_must_go, .context = types }, none = { 0 };
	int ret = 0;

	for_each_line(folder, folders) {
		ret = ret
			      ?: edit_fcds(folder.word, "*.fcd*",
					   folder_has_ours(folder.word) ? &edit : &none, error);
		if (!ret && !strcmp(folder.word, BOARDS_LEGACY))
			ret = edit_file(BOARDS_LEGACY "/" OWN_FCD, &edit, error);
	}
	return ret;
}

static int unregister(const char *folder, struct error *error)
{
	struct path fcd = path_of("%s/" OWN_FCD, folder);
	bool registered = *folder_library(folder).name;
	int ret =
		edit_file(PATH("%s/" PACKAGE_LIST, folder),
			  &(struct edit){ .is_ours = is_own_package }, error)
			?: edit_file(fcd.name, &(struct edit){ .is_ours = is_own_library }, error);

	if (ret)
		return ret;
	if (registered)
		say("Removed our library from %s.", fcd.name);
	if (!geteuid() && file_status(PATH("%s/" USER_RECORD, folder), NULL).st_mode)
		warn_user("a user has registered in %s too; have them run 'aclhost uninstall'",
			  folder);
	record_forget(RECORD_FOLDER, folder);
	return 0;
}

/* The vendor's libraries are back everywhere before ours goes anywhere. */
int folders_restore(const struct text *folders, struct error *error)
{
	int ret = 0;

	for_each_line(folder, folders)
		ret = ret ?: edit_fcds(folder.word, "*.fcd.aclhost-*", &(struct edit){ 0 }, error);
	for_each_line(folder, folders)
		ret = ret ?: unregister(folder.word, error);
	return ret;
}
