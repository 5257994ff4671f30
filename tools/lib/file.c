// SPDX-License-Identifier: MIT
#include "tools/lib/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/paths.h"

#define DRAFT_SUFFIX ".aclhost-new"

int file_error(const char *action, const char *path, struct error *error)
{
	int code = errno ?: EIO;
	const char *advice = "fix that and try again";

	if (code == EXPOSED_LINK)
		return error_set(
			error, EXPOSED_LINK,
			"replace the link by its target, or run this as that user",
			"root does not %s %.600s, because it leads through a link that another user can change",
			action, path);
	if (code == EACCES || code == EPERM)
		advice = "run this as root, or see 'aclhost install --help' for ways without root";
	else if (code == ENOSPC || code == EDQUOT)
		advice = "make room there and try again";
	error_format(error, advice, "cannot %s %.600s: %s", action, path, strerror(code));
	return -code;
}

static int unreadable(const char *path, int code)
{
	(void)path;
	errno = code;
	return code != ENOENT && code != ENOTDIR;
}

int folder_list(const char *folder, const char *pattern, glob_t *found, struct error *error)
{
	char quoted[2 * PATH_MAX + NAME_MAX + 2];
	size_t used = 0;
	int ret;

	for (size_t i = 0; folder[i] && i < PATH_MAX; i++) {
		if (strchr("*?[\\", folder[i]))
			quoted[used++] = '\\';
		quoted[used++] = folder[i];
	}
	snprintf(quoted + used, sizeof(quoted) - used, "/%s", pattern);
	*found = (glob_t){ 0 };
	ret = glob(quoted, GLOB_PERIOD, unreadable, found);
	return ret && ret != GLOB_NOMATCH ? file_error("list", folder, error) : 0;
}

int file_read(const char *path, struct text *text, struct error *error)
{
	struct place place;
	int fd = path_reach(path, true, &place)
			 ? openat(place.folder, place.name.name,
				  O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
			 : -1;
	ssize_t size = fd < 0 ? -1 : read(fd, text->data, sizeof(text->data));
	int ret = size < 0 && errno != ENOENT ? file_error("read", path, error) : 0;

	if (fd >= 0)
		close(fd);
	path_leave(&place);
	if (size > TEXT_LIMIT)
		ret = error_set(error, EFBIG, "move it away", "%.600s is larger than %d KiB", path,
				TEXT_LIMIT / 1024);
	text->exists = fd >= 0;
	text->overflow = false;
	text->size = ret || size < 0 ? 0 : (size_t)size;
	text->data[text->size] = '\0';
	return ret;
}

struct stat file_status(const char *path, struct path *link)
{
	struct path target = { "" };
	struct place place;

	if (!path_reach(path, false, &place) ||
	    (S_ISLNK(place.status.st_mode) &&
	     readlinkat(place.folder, place.name.name, target.name, PATH_MAX) < 0))
		place.status.st_mode = 0;
	if (link)
		*link = target;
	path_leave(&place);
	return place.status;
}

/* Only root can keep another user's file theirs. */
static bool make_draft(int folder, const char *name, struct span content, const struct stat *like)
{
	bool keep_owner = like->st_mode && !geteuid(), done;
	FILE *file;
	int fd;

	if (S_ISLNK(like->st_mode))
		return !symlinkat(PATH("%.*s", (int)content.size, content.data), folder, name) &&
		       (!keep_owner ||
			!fchownat(folder, name, like->st_uid, like->st_gid, AT_SYMLINK_NOFOLLOW));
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

/* So that changes reach the disk in the order in which they were made. */
static void sync_folder(const struct place *place)
{
	int fd = openat(place->folder, ".", O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return;
	fsync(fd);
	close(fd);
}

int file_put(const char *path, struct span content, const struct stat *like, struct error *error)
{
	struct place place;
	struct path draft;
	int ret = 0;

	if (!path_reach(path, false, &place))
		return file_error("write", path, error);
	draft = path_of("%s" DRAFT_SUFFIX, place.name.name);
	unlinkat(place.folder, draft.name, 0);
	if (!make_draft(place.folder, draft.name, content, like) ||
	    renameat(place.folder, draft.name, place.folder, place.name.name)) {
		ret = file_error("write", path, error);
		unlinkat(place.folder, draft.name, 0);
	}
	sync_folder(&place);
	path_leave(&place);
	return ret;
}

int file_write(const char *path, const struct text *text, struct error *error)
{
	struct stat like = file_status(path, NULL);
	struct text now;

	if (text->overflow)
		return error_set(error, EFBIG, "shorten it", "%.600s would exceed %d KiB", path,
				 TEXT_LIMIT / 1024);
	if (!file_read(path, &now, error) && now.exists && text_equals(&now, text))
		return 0;
	like.st_mode = S_ISREG(like.st_mode) ? like.st_mode : 0;
	return file_put(path, text_span(text), &like, error);
}

static int remove_entry(const char *path, struct error *error)
{
	struct place place;
	int ret = 0;

	if (!path_reach(path, false, &place))
		return errno == ENOENT || errno == ENOTDIR ? 0 : file_error("remove", path, error);
	if (place.status.st_mode) {
		if (unlinkat(place.folder, place.name.name,
			     S_ISDIR(place.status.st_mode) ? AT_REMOVEDIR : 0))
			ret = file_error("remove", path, error);
		sync_folder(&place);
	}
	path_leave(&place);
	return ret;
}

int file_remove_draft(const char *path, struct error *error)
{
	return remove_entry(PATH("%s" DRAFT_SUFFIX, path), error);
}

int file_remove(const char *path, struct error *error)
{
	return file_remove_draft(path, error) ?: remove_entry(path, error);
}

int folder_make(const char *path, int (*announce)(const char *, struct error *),
		struct error *error)
{
	int ret = 0;

	for (size_t end = 1; !ret && end <= strlen(path); end++) {
		struct place place;
		struct path part;

		if (path[end] && path[end] != '/')
			continue;
		part = path_of("%.*s", (int)end, path);
		if (!path_reach(part.name, true, &place))
			return file_error("make", part.name, error);
		if (!place.status.st_mode) {
			ret = announce ? announce(part.name, error) : 0;
			if (!ret && mkdirat(place.folder, place.name.name, 0755))
				ret = file_error("make", part.name, error);
		}
		path_leave(&place);
	}
	return ret;
}
