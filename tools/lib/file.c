// SPDX-License-Identifier: MIT
#include "tools/lib/file.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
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

int file_load(const char *path, GString **content, struct error *error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	/* A user's link there could make root show or copy any file. */
	int no_link = !geteuid() && path_is_exposed(folder) ? O_NOFOLLOW : 0;
	int fd, ret;

	*content = g_string_new(NULL);
	fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC | no_link);
	if (fd < 0 && errno == ELOOP && no_link)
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

static int check_folder_of(const char *path, struct error *error)
{
	g_autofree char *folder = g_path_get_dirname(path);

	return path_check_folder(folder, error);
}

/* So that changes reach the disk in the order in which they were made. */
static void sync_folder_of(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return;
	fsync(fd);
	close(fd);
}

/* Only root can keep another user's file theirs. */
static bool make_draft(const char *path, struct span content, const struct stat *like)
{
	bool keep_owner = like->st_mode && !geteuid(), done;
	FILE *file;
	int fd;

	if (S_ISLNK(like->st_mode)) {
		g_autofree char *target = g_strndup(content.data, content.size);

		return !symlink(target, path) &&
		       (!keep_owner || !lchown(path, like->st_uid, like->st_gid));
	}
	fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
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
	g_autofree char *draft = g_strconcat(path, DRAFT_SUFFIX, NULL);
	int ret = check_folder_of(path, error);

	if (ret)
		return ret;
	unlink(draft);
	if (!make_draft(draft, content, like) || rename(draft, path)) {
		ret = file_error("write", path, error);
		unlink(draft);
	}
	sync_folder_of(path);
	return ret;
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
	int ret = check_folder_of(from, error) ?: check_folder_of(to, error);

	if (ret)
		return ret;
	if (file_mode(to))
		return error_set(error, EEXIST, "remove one of the two",
				 "cannot rename %s, because %s exists", from, to);
	if (rename(from, to))
		return file_error("rename", from, error);
	sync_folder_of(to);
	return 0;
}

static int remove_entry(const char *path, struct error *error)
{
	struct stat status;
	int ret;

	if (lstat(path, &status))
		return errno == ENOENT || errno == ENOTDIR ? 0 : file_error("remove", path, error);
	ret = S_ISDIR(status.st_mode) ? path_check_parent(path, error)
				      : check_folder_of(path, error);
	if (ret)
		return ret;
	if (remove(path))
		return file_error("remove", path, error);
	sync_folder_of(path);
	return 0;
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
