// SPDX-License-Identifier: MIT
/* Preloaded, it makes every child outlast its kill, as one that is stuck in the kernel does. */
#include <signal.h>

int kill(pid_t pid, int sig)
{
	(void)pid, (void)sig;
	return 0;
}
