// SPDX-License-Identifier: MIT
#include "tools/install/edit.h"

#include <string.h>

#include "tools/install/record.h"
#include "tools/lib/output.h"

bool edit_any_line(const char *line, bool gone, const void *context)
{
	(void)line, (void)gone, (void)context;
	return true;
}

static bool is_ours(const char *path, const struct edit *edit, const char *word)
{
	return *word && (lines_have(record_get(RECORD_ADDED, path), word) ||
			 (edit->is_ours && edit->is_ours(word)));
}

void edit_remember(const char *path, const char *source, const GString *content)
{
	g_autofree char *link = g_file_read_link(source, NULL), *mode = NULL;
	struct stat status;

	if (record_has(RECORD_MODE, path))
		return;
	if (!lstat(source, &status))
		mode = g_strdup_printf("%#o %u %u", status.st_mode, status.st_uid, status.st_gid);
	record_set(RECORD_MODE, path, span_of(mode ?: "0"));
	record_set(RECORD_LINK, path, span_of(link ?: ""));
	record_set(RECORD_WAS, path, lines_span(content));
}

void edit_forget(const char *path)
{
	static const char *const keys[] = { RECORD_MODE, RECORD_LINK, RECORD_WAS, RECORD_TOOK,
					    RECORD_ADDED };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		record_forget(keys[i], path);
}

/* The file with each line that we took back in it, before the one that it stood before. */
static GString *with_taken_lines(const char *path, const GString *now)
{
	const GString *was = record_get(RECORD_WAS, path), *took = record_get(RECORD_TOOK, path);
	GString *result = g_string_new(NULL);

	for_each_file_line(line, now) {
		bool is_old = took->len && *line.word && lines_have(was, line.word);

		for_each_file_line(earlier, was) {
			if (!is_old || !strcmp(earlier.word, line.word))
				break;
			if (lines_have(took, earlier.word) && !lines_have(now, earlier.word))
				lines_add_once(result, &earlier);
		}
		lines_add(result, line.raw);
	}
	for_each_file_line(line, took)
		lines_add_once(result, &line);
	return result;
}

/* What a reader makes of it: each line once, without blanks. */
static GString *meaning_of(const GString *text)
{
	GString *words = g_string_new(NULL);

	for_each_file_line(line, text)
		if (*line.word && !lines_have(words, line.word))
			lines_add(words, span_of(line.word));
	return words;
}

static int save_or_remove(const char *path, const GString *text, struct error *error)
{
	return span_trim(lines_span(text)).size ? file_save(path, lines_span(text), error)
						: file_remove(path, error);
}

/* As after a write that failed. Then a full disk need not take it again. */
static bool is_original(const char *path, const char *file)
{
	g_autofree char *link = g_file_read_link(file, NULL);
	g_autoptr(GString) now = NULL;
	struct error ignored;

	return file_mode(file) && !strcmp(link ?: "", record_get(RECORD_LINK, path)->str) &&
	       !file_load(file, &now, &ignored) &&
	       g_string_equal(now, record_get(RECORD_WAS, path));
}

/* Needs no room for the record, so a full /var does not stand in the way back. */
static int undo(const char *path, const struct edit *edit, const GString *now, const char *to,
		struct error *error)
{
	const GString *was = record_get(RECORD_WAS, path), *link = record_get(RECORD_LINK, path);
	g_autoptr(GString) all = with_taken_lines(path, now), result = g_string_new(NULL);
	g_autoptr(GString) meant = meaning_of(was), means = NULL;
	char *next = record_get(RECORD_MODE, path)->str;
	struct stat like = { 0 };

	like.st_mode = (mode_t)strtoul(next, &next, 8);
	like.st_uid = (uid_t)strtoul(next, &next, 10);
	like.st_gid = (gid_t)strtoul(next, NULL, 10);
	for_each_file_line(line, all)
		if (!is_ours(path, edit, line.word) ||
		    lines_have(record_get(RECORD_TOOK, path), line.word))
			lines_add(result, line.raw);
	means = meaning_of(result);

	if (like.st_mode && g_string_equal(means, meant))
		return is_original(path, to)
			       ? 0
			       : file_put(to, lines_span(link->len ? link : was), &like, error);
	if (!file_mode(to) && means->len && S_ISREG(like.st_mode))
		return file_put(to, lines_span(result), &like, error);
	return !strcmp(to, path) && g_string_equal(result, now) ? 0
								: save_or_remove(to, result, error);
}

int edit_undo_into(const char *path, const char *to, struct error *error)
{
	g_autoptr(GString) now = NULL;

	return file_load(path, &now, error) ?: undo(path, &(struct edit){ 0 }, now, to, error);
}

static void move_ahead(GString *text, const GString *added, const struct edit *edit)
{
	g_autoptr(GString) before = g_string_new_len(text->str, (gssize)text->len);
	const char *last = NULL;
	bool passed = false;

	for_each_file_line(line, before) {
		if (lines_have(added, line.word))
			passed = true;
		else if (edit->stays_behind(line.word))
			last = passed ? NULL : line.raw.data;
	}
	if (!last)
		return;
	g_string_truncate(text, 0);
	for_each_file_line(line, before) {
		if (line.raw.data == last)
			lines_add(text, lines_span(added));
		if (!lines_have(added, line.word))
			lines_add(text, line.raw);
	}
}

static void record_more(const char *key, const char *path, const GString *more)
{
	const GString *known = record_get(key, path);
	g_autoptr(GString) all = g_string_new_len(known->str, (gssize)known->len);

	for_each_file_line(line, more)
		lines_add_once(all, &line);
	record_set(key, path, lines_span(all));
}

/* All lines keep their order, because aocl numbers boards in the order of its list. */
static int change(const char *path, const struct edit *edit, const GString *now,
		  const GString *took, const GString *added, struct error *error)
{
	g_autoptr(GString) all = with_taken_lines(path, now), result = g_string_new(NULL);
	bool placed = false;

	for_each_file_line(line, all) {
		bool ours = is_ours(path, edit, line.word);

		if (ours && !placed)
			lines_add(result, lines_span(added));
		else if (!ours && !lines_have(took, line.word))
			lines_add(result, line.raw);
		placed |= ours;
	}
	if (!placed)
		lines_add(result, lines_span(added));
	if (edit->stays_behind)
		move_ahead(result, added, edit);

	/* Until the file is written, the record must fit it both as it is and as it will be. */
	edit_remember(path, path, now);
	record_more(RECORD_TOOK, path, took);
	record_more(RECORD_ADDED, path, added);
	return record_save(error) ?: save_or_remove(path, result, error);
}

static void choose(const char *path, const struct edit *edit, const GString *now, GString *took,
		   GString *added)
{
	const GString *gone = record_get(RECORD_TOOK, path);
	g_autoptr(GString) wanted = g_string_new(edit->lines);

	for_each_file_line(line, gone)
		if (edit->must_go && edit->must_go(line.word, true, edit->context))
			lines_add_once(took, &line);
	for_each_file_line(line, now)
		if (*line.word && edit->must_go && !is_ours(path, edit, line.word) &&
		    edit->must_go(line.word, lines_have(gone, line.word), edit->context))
			lines_add_once(took, &line);
	for_each_file_line(line, wanted)
		if (is_ours(path, edit, line.word) || lines_have(took, line.word) ||
		    !lines_have(now, line.word))
			lines_add(added, line.raw);
}

int edit_file(const char *path, const struct edit *edit, struct error *error)
{
	g_autoptr(GString) now = NULL, took = g_string_new(NULL), added = g_string_new(NULL);
	int ret;

	if (!edit->lines && !record_has(RECORD_MODE, path) &&
	    !g_file_test(path, G_FILE_TEST_IS_REGULAR))
		return 0;
	ret = file_load(path, &now, error);
	if (ret)
		return ret;
	choose(path, edit, now, took, added);
	ret = took->len || added->len ? change(path, edit, now, took, added, error)
				      : undo(path, edit, now, path, error);
	if (ret)
		return ret;
	for_each_file_line(line, now)
		if (lines_have(took, line.word) && !is_ours(path, edit, line.word))
			say("Set aside %s in %s.", line.word, path);
	for_each_file_line(line, record_get(RECORD_TOOK, path))
		if (!lines_have(took, line.word))
			say("Restored %s in %s.", line.word, path);
	record_set(RECORD_TOOK, path, lines_span(took));
	record_set(RECORD_ADDED, path, lines_span(added));
	if (!took->len && !added->len)
		edit_forget(path);
	return file_remove_draft(path, error);
}
