// SPDX-License-Identifier: MIT
#include "tools/install/rename.h"

#include <string.h>

#include "tools/lib/output.h"

#define MARK ".aclhost-"

char *rename_off_path(const char *path)
{
	return g_strconcat(path, MARK "off", NULL);
}

char *rename_rest_path(const char *path)
{
	return g_strconcat(path, MARK "rest", strrchr(path, '.'), NULL);
}

/* Each file of that ending under its own name, whether it has that name now or not. */
static int list_files(const char *folder, const char *ending, char ***paths, struct error *error)
{
	g_autofree char *pattern = g_strconcat("*", ending, "*", NULL);
	g_autofree char *marked = g_strconcat(ending, MARK, NULL);
	GPtrArray *list = strings_new();
	g_auto(GStrv) found = NULL;
	int ret = folder_read(folder, pattern, &found, error);

	for_each_string(path, found) {
		char *mark = strstr(basename(path), marked);

		if (mark)
			mark[strlen(ending)] = '\0';
		if (g_str_has_suffix(path, ending))
			strings_add_once(list, path);
	}
	*paths = strings_finish(list);
	return ret;
}

/* The rest gets the lines kept of original, and keeps any that somebody else has put in it. */
static int write_rest(const char *path, const GString *original, const GString *kept,
		      struct error *error)
{
	g_autofree char *rest = rename_rest_path(path);
	g_autoptr(GString) now = NULL, text = g_string_new(kept ? kept->str : NULL);
	int ret = file_load(rest, &now, error);
	struct stat like;

	if (ret)
		return ret;
	for_each_file_line(line, now)
		if (!lines_have(original, line.word))
			lines_add_once(text, &line);
	if (!text->len)
		return file_remove(rest, error);
	if (file_mode(rest) || stat(path, &like))
		return file_save(rest, lines_span(text), error);
	return file_put(rest, lines_span(text), &like, error);
}

/*
 * The name is in use again, as after the vendor's 'aocl install'. That would have overwritten the
 * first file, so the newer one counts. The first is kept for the operator.
 */
static int resolve_clash(const char *path, const char *off, struct error *error)
{
	g_autoptr(GString) first = NULL, newer = NULL;
	g_autofree char *old = NULL;
	int ret = file_load(off, &first, error) ?: file_load(path, &newer, error);

	if (ret || g_string_equal(first, newer))
		return ret ?: file_remove(path, error);
	for (int number = 1; !old || file_mode(old); number++) {
		g_free(old);
		old = g_strdup_printf("%s" MARK "old.%d", path, number);
	}
	ret = write_rest(path, first, NULL, error) ?: file_rename(off, old, error);
	if (!ret)
		warn_user("%s was written again while it was set aside; the earlier one is now %s",
			  path, old);
	return ret;
}

static void add_lines_aside(const char *path, GString *lines)
{
	g_autofree char *off = rename_off_path(path), *rest = rename_rest_path(path);
	g_auto(GStrv) all = file_lines(off), kept = file_lines(rest);

	for_each_string(line, all)
		if (!g_strv_contains((const char *const *)kept, line))
			lines_add(lines, span_of(line));
}

/* The rest comes before the file goes, and goes after it is back, so its lines are always there. */
static int set_aside_or_restore(const char *path, const char *off, const struct renaming *how,
				struct error *error)
{
	g_autoptr(GString) text = NULL, gone = g_string_new(NULL);
	g_autoptr(GString) going = g_string_new(NULL), kept = g_string_new(NULL);
	const bool is_off = file_mode(off);
	int ret = file_load(is_off ? off : path, &text, error);

	if (ret)
		return ret;
	add_lines_aside(path, gone);
	for_each_file_line(line, text) {
		bool goes = *line.word && how->must_go &&
			    how->must_go(line.word, lines_have(gone, line.word), how->context);

		lines_add_once(goes ? going : kept, &line);
	}
	if (going->len)
		ret = write_rest(path, text, kept, error)
			      ?: (is_off ? 0 : file_rename(path, off, error));
	else
		ret = (is_off ? file_rename(off, path, error) : 0)
			      ?: write_rest(path, text, NULL, error);
	if (ret)
		return ret;
	for_each_file_line(line, going)
		if (!lines_have(gone, line.word))
			say("Set aside %s in %s.", line.word, path);
	for_each_file_line(line, gone)
		if (!lines_have(going, line.word))
			say("Restored %s in %s.", line.word, path);
	return 0;
}

static int update_file(const char *path, const struct renaming *how, struct error *error)
{
	g_autofree char *off = rename_off_path(path), *rest = rename_rest_path(path);
	int ret = file_mode(off) && file_mode(path) ? resolve_clash(path, off, error) : 0;

	if (ret)
		return ret;
	if (file_mode(off) ||
	    (g_file_test(path, G_FILE_TEST_IS_REGULAR) && (how->must_go || file_mode(rest))))
		return set_aside_or_restore(path, off, how, error);
	return file_remove_draft(rest, error);
}

int rename_files(const char *folder, const struct renaming *how, struct error *error)
{
	g_auto(GStrv) paths = NULL;
	int ret = list_files(folder, how->ending, &paths, error);

	for_each_string(path, paths)
		if (!ret && g_strcmp0(basename(path), how->except) != 0)
			ret = update_file(path, how, error);
	return ret;
}

void rename_list_libraries(const char *folder, GString *libraries)
{
	g_auto(GStrv) paths = NULL;
	struct error ignored;

	list_files(folder, ".fcd", &paths, &ignored);
	for_each_string(path, paths)
		add_lines_aside(path, libraries);
}
