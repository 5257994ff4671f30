// SPDX-License-Identifier: MIT
#include "tools/install/edit.h"

#include <stdlib.h>
#include <string.h>

#include "tools/install/record.h"
#include "tools/lib/output.h"
#include "tools/lib/paths.h"

/* The first release kept a file's history beside it: the file as it was, and the lines taken. */
#define SAVED_SUFFIX ".aclhost-saved"
#define TAKEN_SUFFIX ".aclhost-taken"

struct file {
	const char *path;
	const struct edit *edit;
	struct text now, took, added;
};

bool edit_any_line(const char *line, bool gone, const void *context)
{
	(void)line, (void)gone, (void)context;
	return true;
}

static bool is_ours(const struct file *file, const char *word)
{
	return *word &&
	       (text_has(&file->added, word) || (file->edit->is_ours && file->edit->is_ours(word)));
}

static bool must_go(const struct file *file, const char *word)
{
	const struct edit *edit = file->edit;

	return *word && edit->must_go &&
	       edit->must_go(word, text_has(&file->took, word), edit->context);
}

static void add_once(struct text *text, const struct text_line *line)
{
	if (*line->word && !text_has(text, line->word))
		text_add(text, line->raw);
}

/* A link that root does not follow must not keep it from the other files. */
static int pass_over_link(int ret, const struct error *error)
{
	if (ret != -EXPOSED_LINK)
		return ret;
	warn_user("%s", error_line(error).text);
	return 0;
}

/* source has the content, and is how the file was. Only the first call counts. */
static void remember(const char *path, const char *source, const struct text *content)
{
	struct path link = { "" };
	struct stat status = source ? file_status(source, &link) : (struct stat){ 0 };

	if (record_get(RECORD_MODE, path, NULL))
		return;
	record_set(RECORD_MODE, path,
		   span_of(status.st_mode
				   ? PATH("%#o %u %u", status.st_mode, status.st_uid, status.st_gid)
				   : "0"));
	record_set(RECORD_LINK, path, span_of(link.name));
	record_set(RECORD_WAS, path, text_span(content));
}

static int recall(struct file *file, struct error *error)
{
	struct path saved = path_of("%s" SAVED_SUFFIX, file->path);
	struct text was, taken;
	int ret = pass_over_link(file_read(saved.name, &was, error), error)
			  ?: pass_over_link(
				     file_read(PATH("%s" TAKEN_SUFFIX, file->path), &taken, error),
				     error);

	if (ret)
		return ret;
	record_get(RECORD_TOOK, file->path, &file->took);
	record_get(RECORD_ADDED, file->path, &file->added);
	if (was.exists || taken.exists)
		remember(file->path, was.exists ? saved.name : NULL, &was);
	for_each_line(line, &taken)
		add_once(&file->took, &line);
	record_set(RECORD_TOOK, file->path, text_span(&file->took));
	return 0;
}

static int write_or_remove(const struct file *file, const struct text *text, struct error *error)
{
	if (text_equals(text, &file->now))
		return 0;
	return span_trim(text_span(text)).size ? file_write(file->path, text, error)
					       : file_remove(file->path, error);
}

/* Needs no room for the record, so a full /var does not stand in the way back. */
static int restore(const struct file *file, struct error *error)
{
	struct text mode, link, was, result = { 0 };
	struct stat like = { 0 };
	struct path link_now;
	char *next;

	record_get(RECORD_MODE, file->path, &mode);
	record_get(RECORD_LINK, file->path, &link);
	record_get(RECORD_WAS, file->path, &was);
	like.st_mode = (mode_t)strtoul(mode.data, &next, 8);
	like.st_uid = (uid_t)strtoul(next, &next, 10);
	like.st_gid = (gid_t)strtoul(next, NULL, 10);

	for_each_line(line, like.st_mode ? &was : &file->now)
		if (!*line.word || text_has(&file->took, line.word) ||
		    (!is_ours(file, line.word) && text_has(&file->now, line.word)))
			text_add(&result, line.raw);
	for_each_line(line, &file->now)
		if (!is_ours(file, line.word))
			add_once(&result, &line);
	for_each_line(line, &file->took)
		add_once(&result, &line);

	if (!like.st_mode || !text_equals(&result, &was))
		return write_or_remove(file, &result, error);
	if (file_status(file->path, &link_now).st_mode && !strcmp(link_now.name, link.data) &&
	    text_equals(&was, &file->now))
		return 0;
	return file_put(file->path, text_span(link.size ? &link : &was), &like, error);
}

/* Adds the lines that come back, as far as they stood before the one given, or all for NULL. */
static void put_back(struct text *result, const struct file *file, const struct text *took,
		     const char *before)
{
	struct text was;

	record_get(RECORD_WAS, file->path, &was);
	if (before && !text_has(&was, before))
		return;
	for_each_line(line, &was) {
		if (before && !strcmp(line.word, before))
			return;
		if (text_has(&file->took, line.word) && !text_has(took, line.word) &&
		    !text_has(&file->now, line.word))
			add_once(result, &line);
	}
}

static void move_ahead(struct text *result, const struct text *added, const struct edit *edit)
{
	const struct text before = *result;
	const char *last = NULL;
	bool passed = false;

	for_each_line(line, &before) {
		if (text_has(added, line.word))
			passed = true;
		else if (edit->stays_behind(line.word))
			last = passed ? NULL : line.raw.data;
	}
	if (!last || before.overflow)
		return;
	*result = (struct text){ 0 };
	for_each_line(line, &before) {
		if (line.raw.data == last)
			text_add(result, text_span(added));
		if (!text_has(added, line.word))
			text_add(result, line.raw);
	}
}

/* All lines keep their order, because aocl numbers boards in the order of its list. */
static int change(const struct file *file, const struct text *took, const struct text *added,
		  struct error *error)
{
	struct text result = { 0 }, all_took = file->took, all_added = file->added;
	bool placed = !added->size;

	for_each_line(line, &file->now) {
		if (is_ours(file, line.word) && !placed) {
			put_back(&result, file, took, NULL);
			text_add(&result, text_span(added));
			placed = true;
		} else if (!is_ours(file, line.word) && !text_has(took, line.word)) {
			put_back(&result, file, took, line.word);
			text_add(&result, line.raw);
		}
	}
	for_each_line(line, &file->took)
		if (!text_has(took, line.word))
			add_once(&result, &line);
	if (!placed)
		text_add(&result, text_span(added));
	if (file->edit->stays_behind)
		move_ahead(&result, added, file->edit);

	/* Until the file is written, the record must fit it both as it is and as it will be. */
	for_each_line(line, took)
		add_once(&all_took, &line);
	for_each_line(line, added)
		add_once(&all_added, &line);
	if (all_took.overflow)
		return error_set(error, EFBIG, "shorten it", "%.600s has over %d KiB to set aside",
				 file->path, TEXT_LIMIT / 1024);
	remember(file->path, file->path, &file->now);
	record_set(RECORD_TOOK, file->path, text_span(&all_took));
	record_set(RECORD_ADDED, file->path, text_span(&all_added));
	return record_save(error) ?: write_or_remove(file, &result, error);
}

static void choose(const struct file *file, struct text *took, struct text *added)
{
	struct text wanted = { 0 };

	for_each_line(line, &file->took)
		if (must_go(file, line.word))
			add_once(took, &line);
	for_each_line(line, &file->now)
		if (!is_ours(file, line.word) && must_go(file, line.word))
			add_once(took, &line);
	text_add(&wanted, span_of(file->edit->lines ?: ""));
	for_each_line(line, &wanted)
		if (is_ours(file, line.word) || text_has(took, line.word) ||
		    !text_has(&file->now, line.word))
			text_add(added, line.raw);
}

static void settle(const struct file *file, const struct text *took, const struct text *added)
{
	for_each_line(line, &file->now)
		if (text_has(took, line.word) && !is_ours(file, line.word))
			say("Set aside %s in %s.", line.word, file->path);
	for_each_line(line, &file->took)
		if (!text_has(took, line.word))
			say("Restored %s in %s.", line.word, file->path);
	record_set(RECORD_TOOK, file->path, text_span(took));
	record_set(RECORD_ADDED, file->path, text_span(added));
	if (took->size || added->size)
		return;
	record_forget(RECORD_MODE, file->path);
	record_forget(RECORD_LINK, file->path);
	record_forget(RECORD_WAS, file->path);
}

int edit_file(const char *path, const struct edit *edit, struct error *error)
{
	struct file file = { .path = path, .edit = edit };
	struct text took = { 0 }, added = { 0 };
	int ret = file_read(path, &file.now, error);

	if (ret && !edit->lines)
		return ret == -EISDIR ? 0 : pass_over_link(ret, error);
	ret = ret ?: recall(&file, error);
	if (ret)
		return ret;
	choose(&file, &took, &added);
	ret = took.size || added.size ? change(&file, &took, &added, error) : restore(&file, error);
	if (ret)
		return ret;
	settle(&file, &took, &added);
	return file_remove_draft(path, error)
		       ?: file_remove(PATH("%s" TAKEN_SUFFIX, path), error)
				  ?: file_remove(PATH("%s" SAVED_SUFFIX, path), error);
}
