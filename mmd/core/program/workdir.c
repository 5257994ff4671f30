// SPDX-License-Identifier: MIT
/*
 * A killed process cannot remove its folder, and its programmer still needs it.
 * So each folder has a lock, which the programmer shares through its standard
 * output, and the next run removes the folders whose lock is free.
 */
#include "mmd/core/program/quartus.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "aclhost-quartus-"
#define OUTPUT "aclhost.output"
#define WALK_DESCRIPTORS 8
#define ADVICE "make room there, or set TMPDIR to another folder"

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
	(void)status, (void)kind, (void)walk;
	remove(path);
	return 0;
}

static void remove_tree(const char *path)
{
	nftw(path, remove_entry, WALK_DESCRIPTORS, FTW_DEPTH | FTW_PHYS);
}

static void remove_if_abandoned(const char *parent, const char *name)
{
	char path[PATH_MAX], output[PATH_MAX + sizeof("/" OUTPUT)];
	struct stat status;
	int fd;

	snprintf(path, sizeof(path), "%s/%s", parent, name);
	if (lstat(path, &status) || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
	    status.st_mode & (S_IRWXG | S_IRWXO))
		return;
	snprintf(output, sizeof(output), "%s/" OUTPUT, path);
	fd = open(output, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
	if (fd < 0)
		return;
	if (!flock(fd, LOCK_EX | LOCK_NB))
		remove_tree(path);
	close(fd);
}

static void sweep(const char *parent)
{
	DIR *listing = opendir(parent);
	const struct dirent *entry;

	if (!listing)
		return;
	while ((entry = readdir(listing)))
		if (!fnmatch(PREFIX "??????", entry->d_name, 0))
			remove_if_abandoned(parent, entry->d_name);
	closedir(listing);
}

/* The file gets its name only once it is locked, or a sweep could come between. */
static bool open_output(struct workdir *dir)
{
	dir->fd = open(dir->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (dir->fd < 0)
		return false;
	dir->output = openat(dir->fd, "new", O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
	if (dir->output < 0)
		return false;
	/* Where locks do not work, a sweep gets none either. */
	flock(dir->output, LOCK_EX | LOCK_NB);
	return !renameat(dir->fd, "new", dir->fd, OUTPUT);
}

int workdir_create(struct workdir *dir, struct error *error)
{
	const char *parent = secure_getenv("TMPDIR");

	if (!parent || !*parent)
		parent = P_tmpdir;
	sweep(parent);

	*dir = (struct workdir){ .fd = -1, .output = -1 };
	snprintf(dir->path, sizeof(dir->path), "%s/" PREFIX "XXXXXX", parent);
	if (!mkdtemp(dir->path))
		dir->path[0] = '\0';
	else if (open_output(dir))
		return 0;
	error_format(error, ADVICE, "cannot make a temporary folder in %s: %m", parent);
	workdir_remove(dir);
	return -EIO;
}

static bool write_all(int fd, struct span data)
{
	while (data.size) {
		ssize_t done = write(fd, data.data, data.size);

		if (done < 0 && errno != EINTR)
			return false;
		if (done > 0)
			data = (struct span){ data.data + done, data.size - (size_t)done };
	}
	return true;
}

int workdir_write(const struct workdir *dir, const char *name, struct span data,
		  struct error *error)
{
	int fd = openat(dir->fd, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	bool written = fd >= 0 && write_all(fd, data);

	if (fd >= 0 && close(fd))
		written = false;
	if (written)
		return 0;
	return error_set(error, EIO, ADVICE, "cannot write %zu bytes to %s/%s: %m", data.size,
			 dir->path, name);
}

void workdir_remove(struct workdir *dir)
{
	/* On NFS an open file would keep the folder from going. */
	if (dir->output >= 0)
		close(dir->output);
	if (dir->fd >= 0)
		close(dir->fd);
	if (dir->path[0])
		remove_tree(dir->path);
	*dir = (struct workdir){ .fd = -1, .output = -1 };
}
