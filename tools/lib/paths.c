// SPDX-License-Identifier: MIT
#include "tools/lib/paths.h"

#include <ctype.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "tools/lib/file.h"

#define MAX_LINKS 40

/*
 * Whoever can change this program is trusted already. So is the owner of /, who is root under
 * another number in a user namespace.
 */
static bool others_can_write(const struct stat *status, bool sticky_protects)
{
	static struct stat program, top;
	bool shared = S_ISDIR(status->st_mode) || S_ISREG(status->st_mode);

	if (!top.st_mode && !stat("/", &top))
		stat((const char *)getauxval(AT_EXECFN), &program);
	if (status->st_uid && status->st_uid != program.st_uid && status->st_uid != top.st_uid)
		return true;
	if (!shared || (sticky_protects && S_ISDIR(status->st_mode) && status->st_mode & S_ISVTX))
		return false;
	return status->st_mode & S_IWOTH ||
	       (status->st_mode & S_IWGRP &&
		!(program.st_mode & S_IWGRP && status->st_gid == program.st_gid));
}

static void enter(struct place *place, int folder)
{
	if (place->folder >= 0)
		close(place->folder);
	place->folder = folder;
}

void path_leave(struct place *place)
{
	enter(place, -1);
}

/* Moves the first part of rest to the place's name. Returns that part opened, or -1. */
static int open_part(struct place *place, struct path *rest)
{
	const char *part = rest->name + strspn(rest->name, "/");
	int length = (int)strcspn(part, "/"), fd;
	struct stat folder;

	if (*rest->name == '/') {
		enter(place, open("/", O_PATH | O_CLOEXEC));
		*place->real.name = '\0';
	}
	place->name = length ? path_of("%.*s", length, part) : path_of(".");
	*rest = path_of("%s", part + length + strspn(part + length, "/"));
	place->status.st_mode = 0;
	fd = openat(place->folder, place->name.name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	if (fd >= 0 && !fstat(fd, &place->status))
		place->exposed |= others_can_write(&place->status, true);
	else if (errno == ENOENT && !fstat(place->folder, &folder))
		place->exposed |= others_can_write(&folder, false);
	return fd;
}

static int follow_link(const struct place *place, int link, struct path *rest)
{
	struct path target = { "" };

	if (place->exposed && !geteuid())
		return EXPOSED_LINK;
	if (readlinkat(link, "", target.name, PATH_MAX) < 0)
		return errno;
	*rest = path_of("%s/%s", target.name, rest->name);
	return 0;
}

static void extend(struct path *real, const char *name)
{
	if (!strcmp(name, ".."))
		*(strrchr(real->name, '/') ?: real->name) = '\0';
	else if (*name && strcmp(name, ".") != 0)
		*real = path_of("%s/%s", real->name, name);
}

static void give_up(struct place *place, struct path *rest)
{
	for (char *next = rest->name; next;)
		extend(&place->real, strsep(&next, "/"));
	path_leave(place);
}

bool path_reach(const char *path, bool follow, struct place *place)
{
	char here[PATH_MAX] = "";
	int code = *path == '/' || getcwd(here, sizeof(here)) ? 0 : errno, links = 0;
	struct path rest = path_of("%s/%s", here, path);

	*place = (struct place){ .folder = -1 };
	while (!code && *rest.name) {
		bool too_long = strlen(rest.name) >= PATH_MAX;
		int fd = open_part(place, &rest);

		if (too_long) {
			code = ENAMETOOLONG;
		} else if (S_ISLNK(place->status.st_mode) && (follow || *rest.name)) {
			code = ++links > MAX_LINKS ? ELOOP : follow_link(place, fd, &rest);
		} else {
			code = fd < 0 && (*rest.name || errno != ENOENT) ? errno : 0;
			extend(&place->real, place->name.name);
			if (*rest.name) {
				enter(place, fd);
				continue;
			}
		}
		if (fd >= 0)
			close(fd);
	}
	if (code)
		give_up(place, &rest);
	errno = code;
	return !code;
}

bool path_is_exposed(const char *path)
{
	struct place place;

	if (path_reach(path, true, &place))
		path_leave(&place);
	return place.exposed;
}

int absolute_path(const char *given, struct path *path, struct error *error)
{
	struct place place;

	if (path_reach(given, true, &place))
		path_leave(&place);
	else if (errno != ENOENT)
		return file_error("reach", given, error);
	*path = *place.real.name ? place.real : path_of("/");
	for (const char *next = path->name; *next; next++)
		if (iscntrl((unsigned char)*next) || (*next == ' ' && !next[1]))
			return error_set(error, EINVAL, "choose another folder",
					 "'%.600s' holds a control character or ends in a blank",
					 path->name);
	return 0;
}
