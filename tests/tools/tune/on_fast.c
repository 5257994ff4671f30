// SPDX-License-Identifier: MIT
/* Preloaded into the tool: runs the script $ON_FAST just after it has switched to fast mode. */
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/uapi/aclhost.h"

int ioctl(int fd, unsigned long request, ...)
{
	char *command[] = { "bash", "-c", getenv("ON_FAST"), NULL };
	va_list arguments;
	long result;
	pid_t child;

	va_start(arguments, request);
	result = syscall(SYS_ioctl, fd, request, va_arg(arguments, void *));
	va_end(arguments);
	if (!result && request == ACLHOST_IOCTL_TRY_FAST_DMA &&
	    !posix_spawnp(&child, command[0], NULL, NULL, command, NULL))
		waitpid(child, NULL, 0);
	return (int)result;
}
