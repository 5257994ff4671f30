// SPDX-License-Identifier: MIT
#include "tools/lib/paths.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

int file_error(const char *action, const char *path, struct error *error)
{
	int code = errno ?: EIO;
	const char *advice = "fix that and try again";

	if (code == EACCES || code == EPERM)
		advice = "run this as root, or see 'aclhost install --help' for ways without root";
	else if (code == ENOSPC || code == EDQUOT)
		advice = "make room there and try again";
	return error_set(error, code, advice, "cannot %s %s: %s", action, path, strerror(code));
}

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

static char *from_root(const char *path)
{
	g_autofree char *here = g_path_is_absolute(path) ? NULL : g_get_current_dir();
	char *whole = g_build_filename(here ?: "/", path, NULL);

	for (size_t end = strlen(whole); end > 1 && whole[end - 1] == '/'; end--)
		whole[end - 1] = '\0';
	return whole;
}

/* Where a link points, as an absolute path. NULL if it is no link, or one of a loop. */
static char *link_target(const char *path)
{
	g_autofree char *target = g_file_read_link(path, NULL);
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *real = realpath(folder, NULL);
	g_autofree char *joined = NULL;

	if (!target || !real || (access(path, F_OK) && errno == ELOOP))
		return NULL;
	joined = g_build_filename(g_path_is_absolute(target) ? "/" : real, target, NULL);
	return from_root(joined);
}

/* The topmost part of an absolute path that another user can change, or NULL. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each part, and the kernel bounds the links */
static char *exposed_part(const char *path, bool sticky_protects)
{
	g_autofree char *parent = g_path_get_dirname(path);
	g_autofree char *target = NULL;
	struct stat status;
	bool exists = !lstat(path, &status);
	/* Anybody can add what is missing to a sticky folder. */
	char *found = strcmp(parent, path) ? exposed_part(parent, exists) : NULL;

	if (found || !exists)
		return found;
	if (others_can_write(&status, sticky_protects))
		return g_strdup(path);
	target = link_target(path);
	return target ? exposed_part(target, sticky_protects) : NULL;
}

bool path_is_exposed(const char *path)
{
	g_autofree char *whole = from_root(path);
	g_autofree char *part = exposed_part(whole, false);

	return part;
}

static int check_for_root(const char *folder, bool sticky_protects, struct error *error)
{
	g_autofree char *whole = from_root(folder);
	g_autofree char *part = geteuid() ? NULL : exposed_part(whole, sticky_protects);

	if (!part)
		return 0;
	return error_set(
		error, EPERM,
		"run this as that user, or leave it to root alone with 'chown root' and 'chmod go-w'",
		"root does not write in %s, because another user can change %s", whole,
		strcmp(part, whole) ? part : "it");
}

int path_check_folder(const char *folder, struct error *error)
{
	return check_for_root(folder, false, error);
}

int path_check_parent(const char *path, struct error *error)
{
	g_autofree char *whole = from_root(path);
	g_autofree char *parent = g_path_get_dirname(whole);

	return check_for_root(parent, true, error);
}

/* As realpath() of an absolute path, whose last parts may be missing. */
/* NOLINTNEXTLINE(misc-no-recursion): as exposed_part() */
static char *resolve(const char *path)
{
	g_autofree char *parent = NULL, *above = NULL, *name = NULL;
	char *real = realpath(path, NULL);

	if (real || errno != ENOENT)
		return real;
	name = link_target(path);
	if (name)
		return resolve(name);
	parent = g_path_get_dirname(path);
	above = resolve(parent);
	name = g_path_get_basename(path);
	if (!above || !strcmp(name, "."))
		return g_steal_pointer(&above);
	return strcmp(name, "..") ? g_build_filename(above, name, NULL) : g_path_get_dirname(above);
}

int path_resolve(const char *given, char **path, struct error *error)
{
	g_autofree char *whole = from_root(given);
	g_autofree char *real = resolve(whole);

	*path = NULL;
	if (!real)
		return file_error("reach", given, error);
	/* That user would choose which of root's folders is meant. */
	if (!geteuid() && strcmp(whole, real) != 0 && path_is_exposed(whole) &&
	    !path_is_exposed(real))
		return error_set(
			error, EPERM, "replace the link by its target, or run this as that user",
			"root does not follow %s, because it leads through a link that another user can change",
			given);
	for (const char *next = real; *next; next++)
		if (g_ascii_iscntrl(*next) || (*next == ' ' && !next[1]))
			return error_set(error, EINVAL, "choose another folder",
					 "'%s' holds a control character or ends in a blank", real);
	*path = g_steal_pointer(&real);
	return 0;
}
