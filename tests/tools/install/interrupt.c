// SPDX-License-Identifier: MIT
/* Preloaded: kills the process before its KILL_AT-th change, or fails its FAIL_AT-th. */
#include <errno.h>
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

static int change(long call, long first, long second)
{
	static long step;

	if (is_step("KILL_AT", ++step))
		raise(SIGKILL);
	if (!is_step("FAIL_AT", step))
		return (int)syscall(call, first, second);
	errno = ENOSPC;
	return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int rename(const char *from, const char *to)
{
	return change(SYS_rename, (long)from, (long)to);
}

int mkdir(const char *path, mode_t mode)
{
	return change(SYS_mkdir, (long)path, mode);
}

/* Removing what is not there is no change. */
int remove(const char *path)
{
	struct stat status;

	return lstat(path, &status)
		       ?: change(S_ISDIR(status.st_mode) ? SYS_rmdir : SYS_unlink, (long)path, 0);
}

int rmdir(const char *path)
{
	return change(SYS_rmdir, (long)path, 0);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
