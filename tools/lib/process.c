// SPDX-License-Identifier: MIT
#include "tools/lib/process.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mmd/core/clock.h"

#define KILL_WAIT_MS 2000

bool process_end(pid_t child)
{
	const int64_t deadline = clock_ms() + KILL_WAIT_MS;

	kill(child, SIGKILL);
	while (!waitpid(child, NULL, WNOHANG)) {
		if (clock_ms() >= deadline)
			return false;
		usleep(1000);
	}
	return true;
}
