// SPDX-License-Identifier: MIT
/*
 * Takes over what releases 0.1.0 and 0.2.0 stored. Both cut lines out of the vendor's files. The
 * first kept their history beside them, and the second in the record. A run that is killed here can
 * be repeated, because nothing is deleted before what replaces it is on disk.
 */
#include <string.h>

#include "tools/install/edit.h"
#include "tools/install/record.h"
#include "tools/install/rename.h"
#include "tools/install/steps.h"
#include "tools/lib/registry.h"

#define SAVED ".aclhost-saved" /* the file as it was */
#define TAKEN ".aclhost-taken" /* the lines that were cut out */

/* Adds the files that have either of those beside them. */
static void find_histories(const char *folder, GPtrArray *files)
{
	g_auto(GStrv) found = folder_paths(folder, "*.aclhost-*");

	for_each_string(path, found) {
		if (!g_str_has_suffix(path, SAVED) && !g_str_has_suffix(path, TAKEN))
			continue;
		*strrchr(path, '.') = '\0';
		strings_add_once(files, path);
	}
}

static int record_history(const char *path, struct error *error)
{
	g_autofree char *saved = g_strconcat(path, SAVED, NULL);
	g_autofree char *taken = g_strconcat(path, TAKEN, NULL);
	g_autoptr(GString) was = NULL, took = NULL;
	int ret = file_load(saved, &was, error) ?: file_load(taken, &took, error);

	if (ret)
		return ret;
	edit_remember(path, saved, was);
	for_each_file_line(line, record_get(RECORD_TOOK, path))
		lines_add_once(took, &line);
	record_set(RECORD_TOOK, path, lines_span(took));
	return 0;
}

static int remove_history(const char *path, struct error *error)
{
	g_autofree char *saved = g_strconcat(path, SAVED, NULL);
	g_autofree char *taken = g_strconcat(path, TAKEN, NULL);

	return file_remove(taken, error) ?: file_remove(saved, error);
}

/* One in a folder that is missing, and may only be unmounted, stays on record. */
static bool is_renamed_today(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);

	if (!file_mode(folder))
		return false;
	if (g_str_has_suffix(path, ".fcd"))
		return g_strcmp0(basename(path), fcd_own_name(folder)) != 0;
	return g_str_has_suffix(path, ".icd") && strcmp(basename(path), ICD_ENTRY) != 0;
}

/* The whole file takes the name of one that is set aside, and what was left of it is the rest. */
static int convert_to_renamed(const char *path, struct error *error)
{
	g_autofree char *off = rename_off_path(path), *rest = rename_rest_path(path);
	int ret = file_mode(off) ? 0 : edit_undo_into(path, off, error);

	if (!ret && file_mode(off) && file_mode(path) && !file_mode(rest))
		ret = file_rename(path, rest, error);
	ret = ret ?: file_remove_draft(path, error);
	if (!ret)
		edit_forget(path);
	return ret;
}

int migrate(char *const *folders, struct error *error)
{
	GPtrArray *found = strings_new();
	g_auto(GStrv) histories = NULL;
	g_auto(GStrv) edited = NULL;
	int ret = 0;

	for_each_string(folder, folders)
		find_histories(folder, found);
	histories = strings_finish(found);
	for_each_string(path, histories)
		ret = ret ?: record_history(path, error);
	edited = record_names(RECORD_MODE);
	for_each_string(path, edited)
		if (!ret && is_renamed_today(path))
			ret = convert_to_renamed(path, error);
	for_each_string(path, histories)
		ret = ret ?: record_save(error) ?: remove_history(path, error);
	return ret;
}
