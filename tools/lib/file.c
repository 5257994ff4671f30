// SPDX-License-Identifier: MIT
#include "tools/lib/file.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define DRAFT_SUFFIX ".aclhost-new"

static int read_all(int fd, const char *path, GString *content, struct error *error)
{
	struct stat status;
	char block[4096];
	ssize_t size;

	if (!fstat(fd, &status) && S_ISFIFO(status.st_mode))
		return error_set(error, ESPIPE, "move it away", "%s is a pipe, not a file", path);
	while ((size = read(fd, block, sizeof(block))) > 0) {
		g_string_append_len(content, block, size);
		if (content->len > (size_t)FILE_LIMIT_MIB << 20)
			return error_set(error, EFBIG, "move it away", "%s is larger than %d MiB",
					 path, FILE_LIMIT_MIB);
	}
	return size ? file_error("read", path, error) : 0;
}

/* In a folder that users can change, their links could make root show or copy any file. */
/* NOLINTNEXTLINE(misc-no-recursion): the count is bounded */
static int open_through_own_links(const char *path, int links_left)
{
	g_autofree char *folder = g_path_get_dirname(path), *next = NULL;
	int no_link = !geteuid() && path_is_exposed(folder) ? O_NOFOLLOW : 0;
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC | no_link);
	char target[PATH_MAX] = "";
	struct stat status;
	bool is_roots;

	if (fd >= 0 || errno != ELOOP || !no_link || !links_left)
		return fd;
	fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	is_roots = !fstat(fd, &status) && !status.st_uid &&
		   readlinkat(fd, "", target, sizeof(target) - 1) > 0;
	close(fd);
	next = g_build_filename(g_path_is_absolute(target) ? "/" : folder, target, NULL);
	errno = ELOOP;
	return is_roots ? open_through_own_links(next, links_left - 1) : -1;
}

int file_load(const char *path, GString **content, struct error *error)
{
	int fd, ret;

	*content = g_string_new(NULL);
	fd = open_through_own_links(path, MAXSYMLINKS);
	if (fd < 0 && errno == ELOOP && !geteuid() && path_is_exposed(path))
		return error_set(
			error, EPERM, "replace the link by its target, or run this as that user",
			"root does not read %s, because it is a link that another user can change",
			path);
	if (fd < 0)
		return errno == ENOENT ? 0 : file_error("read", path, error);
	ret = read_all(fd, path, *content, error);
	close(fd);
	if (ret)
		g_string_truncate(*content, 0);
	return ret;
}

char *file_text(const char *path)
{
	struct error ignored;
	GString *content;

	file_load(path, &content, &ignored);
	return g_string_free(content, FALSE);
}

char **file_lines(const char *path)
{
	g_autofree char *text = file_text(path);

	return lines_of(text);
}

mode_t file_mode(const char *path)
{
	struct stat status;

	return lstat(path, &status) ? 0 : status.st_mode;
}

static int unreadable(const char *path, int code)
{
	(void)path;
	errno = code;
	return code != ENOENT && code != ENOTDIR;
}

int folder_read(const char *folder, const char *pattern, char ***paths, struct error *error)
{
	g_autoptr(GString) quoted = g_string_new(NULL);
	GPtrArray *list = strings_new();
	glob_t found = { 0 };
	int ret;

	for (const char *next = folder; *next; next++)
		g_string_append_printf(quoted, "%s%c", strchr("*?[\\", *next) ? "\\" : "", *next);
	g_string_append_printf(quoted, "/%s", pattern);
	ret = glob(quoted->str, GLOB_PERIOD, unreadable, &found);
	ret = ret && ret != GLOB_NOMATCH ? file_error("list", folder, error) : 0;
	for (size_t i = 0; i < found.gl_pathc; i++)
		g_ptr_array_add(list, g_strdup(found.gl_pathv[i]));
	globfree(&found);
	*paths = strings_finish(list);
	return ret;
}

char **folder_paths(const char *folder, const char *pattern)
{
	struct error ignored;
	char **paths;

	folder_read(folder, pattern, &paths, &ignored);
	return paths;
}

static int make_one_folder(const char *path, int (*announce)(const char *, struct error *),
			   struct error *error)
{
	int ret = path_check_parent(path, error);

	if (!ret && announce)
		ret = announce(path, error);
	if (!ret && mkdir(path, 0755))
		ret = file_error("make", path, error);
	return ret;
}

int folder_make(const char *path, int (*announce)(const char *, struct error *),
		struct error *error)
{
	g_autofree char *real = NULL;
	int ret = path_resolve(path, &real, error);

	for (size_t end = 1; !ret && end <= strlen(real); end++) {
		g_autofree char *part = real[end] && real[end] != '/' ? NULL : g_strndup(real, end);

		if (part && !file_mode(part))
			ret = make_one_folder(part, announce, error);
	}
	return ret;
}

/*
 * Where a user could swap a part of the path for a link, root follows none. All changes go through
 * the open folder, so a later swap changes nothing either.
 */
/* NOLINTNEXTLINE(misc-no-recursion): once for each part of the path */
static int open_folder_of(const char *path)
{
	const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
	g_autofree char *folder = g_path_get_dirname(path);
	int above, fd;

	if (geteuid() || !strcmp(folder, path) || !path_is_exposed(folder))
		return open(folder, flags);
	above = open_folder_of(folder);
	if (above < 0)
		return -1;
	fd = openat(above, basename(folder), flags | O_NOFOLLOW);
	close(above);
	return fd;
}

static int folder_error(const char *action, const char *path, struct error *error)
{
	if (errno != ENOTDIR || geteuid() || !path_is_exposed(path))
		return file_error(action, path, error);
	return error_set(
		error, EPERM, "replace the link by its target, or run this as that user",
		"root does not follow a link that another user can change, on the way to %s", path);
}

/* So that changes reach the disk in the order in which they were made. */
static int sync_and_close(int folder, int result)
{
	fsync(folder);
	close(folder);
	return result;
}

/* Only root can keep another user's file theirs. */
static bool make_draft(int folder, const char *name, struct span content, const struct stat *like)
{
	bool keep_owner = like->st_mode && !geteuid(), done;
	FILE *file;
	int fd;

	if (S_ISLNK(like->st_mode)) {
		g_autofree char *target = g_strndup(content.data, content.size);

		return !symlinkat(target, folder, name) &&
		       (!keep_owner ||
			!fchownat(folder, name, like->st_uid, like->st_gid, AT_SYMLINK_NOFOLLOW));
	}
	fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	file = fd < 0 ? NULL : fdopen(fd, "w");
	if (!file)
		return false;
	done = (!keep_owner || !fchown(fileno(file), like->st_uid, like->st_gid)) &&
	       !fchmod(fileno(file), like->st_mode ? like->st_mode & ACCESSPERMS : 0644) &&
	       fwrite(content.data, 1, content.size, file) == content.size && !fflush(file) &&
	       !fsync(fileno(file));
	return !fclose(file) && done;
}

int file_put(const char *path, struct span content, const struct stat *like, struct error *error)
{
	g_autofree char *draft = g_strconcat(basename(path), DRAFT_SUFFIX, NULL);
	int folder = open_folder_of(path), ret = 0;

	if (folder < 0)
		return folder_error("write", path, error);
	unlinkat(folder, draft, 0);
	if (!make_draft(folder, draft, content, like) ||
	    renameat(folder, draft, folder, basename(path))) {
		ret = file_error("write", path, error);
		unlinkat(folder, draft, 0);
	}
	return sync_and_close(folder, ret);
}

int file_save(const char *path, struct span content, struct error *error)
{
	g_autoptr(GString) now = NULL;
	struct stat like;

	if (!access(path, F_OK) && !file_load(path, &now, error) &&
	    span_equals((struct span){ now->str, now->len }, content))
		return 0;
	if (lstat(path, &like) || !S_ISREG(like.st_mode))
		like.st_mode = 0;
	return file_put(path, content, &like, error);
}

int file_link(const char *path, const char *target, struct error *error)
{
	struct stat like = { .st_mode = S_IFLNK, .st_uid = geteuid(), .st_gid = getegid() };

	return file_put(path, span_of(target), &like, error);
}

/* NFS has no RENAME_NOREPLACE. */
int file_rename(const char *from, const char *to, struct error *error)
{
	int folder, ret = 0;

	if (file_mode(to))
		return error_set(error, EEXIST, "remove one of the two",
				 "cannot rename %s, because %s exists", from, to);
	folder = open_folder_of(from);
	if (folder < 0)
		return folder_error("rename", from, error);
	if (renameat(folder, basename(from), folder, basename(to)))
		ret = file_error("rename", from, error);
	return sync_and_close(folder, ret);
}

static int remove_entry(const char *path, struct error *error)
{
	struct stat status;
	int folder, ret = 0;

	if (lstat(path, &status))
		return errno == ENOENT || errno == ENOTDIR ? 0 : file_error("remove", path, error);
	folder = open_folder_of(path);
	if (folder < 0)
		return folder_error("remove", path, error);
	if (unlinkat(folder, basename(path), S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0))
		ret = file_error("remove", path, error);
	return sync_and_close(folder, ret);
}

int file_remove_draft(const char *path, struct error *error)
{
	g_autofree char *draft = g_strconcat(path, DRAFT_SUFFIX, NULL);

	return remove_entry(draft, error);
}

int file_remove(const char *path, struct error *error)
{
	return file_remove_draft(path, error) ?: remove_entry(path, error);
}
