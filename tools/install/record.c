// SPDX-License-Identifier: MIT
/* A line is "KEY NAME" as it stands, or "KEY NAME<tab>VALUE" with \xNN for awkward bytes. */
#include "tools/install/record.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "tools/lib/output.h"
#include "tools/lib/registry.h"

#define HOME "/var/lib/aclhost"

struct entry {
	const char *key, *name; /* interned */
	GString *value;
};

static GArray *entries;
static char *file;
static bool changed;
static int lock = -1;

static struct entry *entry_at(guint index)
{
	return &g_array_index(entries, struct entry, index);
}

/* The number of entries if there is none. */
static guint find(const char *key, const char *name)
{
	guint i = 0;

	while (i < entries->len &&
	       (strcmp(entry_at(i)->key, key) != 0 || strcmp(entry_at(i)->name, name) != 0))
		i++;
	return i;
}

bool record_has(const char *key, const char *name)
{
	return find(key, name) < entries->len;
}

const GString *record_get(const char *key, const char *name)
{
	static char nothing[1];
	static const GString empty = { .str = nothing };

	return record_has(key, name) ? entry_at(find(key, name))->value : &empty;
}

char **record_names(const char *key)
{
	GPtrArray *names = strings_new();

	for (guint i = 0; i < entries->len; i++)
		if (!strcmp(entry_at(i)->key, key))
			strings_add_once(names, entry_at(i)->name);
	return strings_finish(names);
}

void record_warn_of_entries(void)
{
	for (guint i = 0; i < entries->len; i++)
		warn_user("'%s %s' stays on record, because it could not be undone",
			  entry_at(i)->key, entry_at(i)->name);
}

void record_forget(const char *key, const char *name)
{
	guint index = find(key, name);

	if (index == entries->len)
		return;
	g_string_free(entry_at(index)->value, TRUE);
	g_array_remove_index(entries, index);
	changed = true;
}

static void put(const char *key, const char *name, struct span value)
{
	struct entry entry = { g_intern_string(key), g_intern_string(name), NULL };
	guint index = find(key, name);

	if (index < entries->len && span_equals(value, lines_span(entry_at(index)->value)))
		return;
	entry.value = g_string_new_len(value.data, (gssize)value.size);
	record_forget(key, name);
	g_array_insert_val(entries, index, entry);
	changed = true;
}

void record_set(const char *key, const char *name, struct span value)
{
	if (value.size)
		put(key, name, value);
	else
		record_forget(key, name);
}

static void escape(GString *out, struct span text, char end)
{
	for (size_t i = 0; i < text.size; i++) {
		unsigned char byte = (unsigned char)text.data[i];

		g_string_append_printf(
			out, g_ascii_iscntrl(byte) || byte == '\\' ? "\\x%02x" : "%c", byte);
	}
	g_string_append_c(out, end);
}

/* In place. Returns the size. */
static size_t unescape(char *text)
{
	size_t size = 0;

	for (const char *next = text; *next; size++) {
		bool coded = !strncmp(next, "\\x", 2) && strspn(next + 2, "0123456789abcdef") >= 2;

		text[size] =
			(char)(coded ? strtol((char[3]){ next[2], next[3] }, NULL, 16) : *next);
		next += coded ? 4 : 1;
	}
	text[size] = '\0';
	return size;
}

int record_save(struct error *error)
{
	g_autoptr(GString) out = g_string_new(NULL);
	int ret;

	if (!changed)
		return 0;
	for (guint i = 0; i < entries->len; i++) {
		const struct entry *entry = entry_at(i);

		if (!entry->value->len) {
			g_string_append_printf(out, "%s %s\n", entry->key, entry->name);
			continue;
		}
		g_string_append_printf(out, "%s ", entry->key);
		escape(out, span_of(entry->name), '\t');
		escape(out, lines_span(entry->value), '\n');
	}
	/* The next run could not read it. */
	if (out->len > (size_t)FILE_LIMIT_MIB << 20)
		return error_set(error, EFBIG, "move the large " PACKAGE_LIST " or .fcd file away",
				 "%s would be larger than %d MiB", file, FILE_LIMIT_MIB);
	ret = out->len ? file_save(file, lines_span(out), error) : file_remove(file, error);
	changed = ret;
	return ret;
}

static int load(struct error *error)
{
	g_autoptr(GString) text = NULL;
	struct stat status;
	int ret;

	if (lstat(file, &status))
		return 0;
	/* In a shared folder, it could otherwise have us write any file. */
	if (!S_ISREG(status.st_mode) || status.st_uid != geteuid())
		return error_set(error, EEXIST, "run this as its owner",
				 "%s is not this user's record", file);
	ret = file_load(file, &text, error);
	for (char *rest = text->str, *value; (value = strsep(&rest, "\r\n"));) {
		char *name = strsep(&value, "\t");
		const char *key = strsep(&name, " ");

		if (name && value)
			unescape(name);
		if (*key)
			put(key, name ?: "", (struct span){ value, value ? unescape(value) : 0 });
	}
	changed = false;
	return ret;
}

int record_open(const char *user_folder, struct error *error)
{
	const char *folder = geteuid() ? user_folder : HOME;

	entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
	file = g_build_filename(folder, geteuid() ? USER_RECORD : "record", NULL);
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
	int ret = record_save(error) ?: file_remove_draft(file, error);

	/* It stays if it holds a record. */
	if (!geteuid())
		rmdir(HOME);
	/* install may go on to adopt a card. */
	close(lock);
	lock = -1;
	return ret;
}

int record_add(const char *key, const char *name, struct error *error)
{
	put(key, name, (struct span){ 0 });
	return record_save(error);
}

static int add_made(const char *path, struct error *error)
{
	return record_add(RECORD_MADE, path, error);
}

/* A user's record has no place until their folder is made. */
int record_make_folder(const char *path, struct error *error)
{
	return folder_make(path, geteuid() ? NULL : add_made, error);
}
