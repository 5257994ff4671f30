// SPDX-License-Identifier: MIT
/* Preloaded: kills the process before its KILL_AT-th change, or fails its FAIL_AT-th. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_step(const char *variable, long step)
{
	const char *value = getenv(variable);

	return value && strtol(value, NULL, 10) == step;
}

static int change(long call, long first, long second, long third, long fourth)
{
	static long step;

	if (is_step("KILL_AT", ++step))
		raise(SIGKILL);
	if (!is_step("FAIL_AT", step))
		return (int)syscall(call, first, second, third, fourth);
	errno = ENOSPC;
	return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int renameat(int from_folder, const char *from, int to_folder, const char *to)
{
	return change(SYS_renameat, from_folder, (long)from, to_folder, (long)to);
}

int mkdir(const char *path, mode_t mode)
{
	return change(SYS_mkdir, (long)path, mode, 0, 0);
}

/* Removing what is not there is no change. */
int unlinkat(int folder, const char *name, int flags)
{
	struct stat status;

	return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW)
		       ?: change(SYS_unlinkat, folder, (long)name, flags, 0);
}

int rmdir(const char *path)
{
	return change(SYS_rmdir, (long)path, 0, 0, 0);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
