// SPDX-License-Identifier: MIT
/* A line is "KEY NAME" as it stands, or "KEY NAME<tab>VALUE" with \xNN for awkward bytes. */
#include "tools/install/record.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "tools/lib/allocate.h"

#define HOME "/var/lib/aclhost"

static struct record_entry *entries;
static struct path file;
static bool changed;

/* With key NULL, any entry. */
const struct record_entry *record_next(const char *key, const struct record_entry *entry)
{
	for (entry = entry ? entry->next : entries; entry; entry = entry->next)
		if (!entry->forgotten && (!key || !strcmp(entry->key, key)))
			return entry;
	return NULL;
}

/* Where the entry hangs, or would. */
static struct record_entry **find(const char *key, const char *name)
{
	struct record_entry **link = &entries;

	while (*link && ((*link)->forgotten || strcmp((*link)->key, key) != 0 ||
			 strcmp((*link)->name, name) != 0))
		link = &(*link)->next;
	return link;
}

static void put(const char *key, const char *name, struct span value)
{
	struct record_entry **link = find(key, name), *entry = *link;

	if (!entry) {
		entry = *link = allocated(calloc(1, sizeof(*entry)));
		entry->key = allocated(strdup(key));
		entry->name = allocated(strdup(name));
	} else if (span_equals(value, (struct span){ entry->value, entry->size })) {
		return;
	}
	free(entry->value);
	entry->value = value.size ? memcpy(allocate(value.size, 1), value.data, value.size) : NULL;
	entry->size = value.size;
	changed = true;
}

void record_forget(const char *key, const char *name)
{
	struct record_entry *entry = *find(key, name);

	if (entry)
		changed = entry->forgotten = true;
}

void record_set(const char *key, const char *name, struct span value)
{
	if (value.size)
		put(key, name, value);
	else
		record_forget(key, name);
}

bool record_get(const char *key, const char *name, struct text *value)
{
	const struct record_entry *entry = *find(key, name);

	if (value)
		*value = (struct text){ 0 };
	if (value && entry && entry->size)
		text_add(value, (struct span){ entry->value, entry->size });
	return entry;
}

static void escape(FILE *out, struct span text, char end)
{
	for (size_t i = 0; i < text.size; i++) {
		unsigned char byte = (unsigned char)text.data[i];

		fprintf(out, iscntrl(byte) || byte == '\\' ? "\\x%02x" : "%c", byte);
	}
	fputc(end, out);
}

/* In place. Returns the size. */
static size_t unescape(char *text)
{
	size_t size = 0;

	for (const char *next = text; *next; size++) {
		bool coded = starts_with(next, "\\x") && strspn(next + 2, "0123456789abcdef") >= 2;

		text[size] =
			(char)(coded ? strtol((char[3]){ next[2], next[3] }, NULL, 16) : *next);
		next += coded ? 4 : 1;
	}
	text[size] = '\0';
	return size;
}

int record_save(struct error *error)
{
	FILE *out;
	size_t size;
	char *data;
	int ret;

	if (!changed)
		return 0;
	out = allocated(open_memstream(&data, &size));
	for_each_recorded(entry, NULL) {
		fprintf(out, entry->value ? "%s " : "%s %s\n", entry->key, entry->name);
		if (entry->value) {
			escape(out, span_of(entry->name), '\t');
			escape(out, (struct span){ entry->value, entry->size }, '\n');
		}
	}
	if (ferror(out) | fclose(out))
		allocated(NULL);
	ret = size ? file_put(file.name, (struct span){ data, size }, &(struct stat){ 0 }, error)
		   : file_remove(file.name, error);
	changed = ret;
	free(data);
	return ret;
}

static int load(struct error *error)
{
	struct stat status = file_status(file.name, NULL);
	char *line = NULL;
	size_t room = 0;
	FILE *in;
	int ret;

	if (!status.st_mode)
		return 0;
	/* In a shared folder, it could otherwise have us write any file. */
	if (!S_ISREG(status.st_mode) || status.st_uid != geteuid())
		return error_set(error, EEXIST, "run this as its owner",
				 "%.600s is not this user's record", file.name);
	in = fopen(file.name, "re");
	if (!in)
		return file_error("read", file.name, error);
	while (getline(&line, &room, in) > 0) {
		char *value = line, *name, *key;

		line[strcspn(line, "\r\n")] = '\0';
		name = strsep(&value, "\t");
		key = strsep(&name, " ");
		if (name && value)
			unescape(name);
		if (*key)
			put(key, name ?: "", (struct span){ value, value ? unescape(value) : 0 });
	}
	ret = feof(in) ? 0 : file_error("read", file.name, error);
	free(line);
	fclose(in);
	changed = false;
	return ret;
}

int record_open(const char *user_folder, struct error *error)
{
	const char *folder = geteuid() ? user_folder : HOME;
	int lock;

	file = path_of("%s/%s", folder, geteuid() ? USER_RECORD : "record");
	if (!geteuid() && mkdir(HOME, 0700) && errno != EEXIST)
		return file_error("make", HOME, error);
	lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (lock < 0)
		return errno == ENOENT ? 0 : file_error("open", folder, error);
	if (flock(lock, LOCK_EX | LOCK_NB))
		return error_set(error, EBUSY, "wait for its end",
				 "another install or uninstall is running");
	return load(error);
}

int record_close(struct error *error)
{
	int ret = record_save(error) ?: file_remove_draft(file.name, error);

	/* It stays if it holds a record. */
	if (!geteuid())
		rmdir(HOME);
	return ret;
}

int record_note(const char *key, const char *name, struct error *error)
{
	put(key, name, (struct span){ 0 });
	return record_save(error);
}

static int note_made(const char *path, struct error *error)
{
	return record_note(RECORD_MADE, path, error);
}

/* A user's record has no place until their folder is made. */
int record_make_folder(const char *path, struct error *error)
{
	return folder_make(path, geteuid() ? NULL : note_made, error);
}
