// SPDX-License-Identifier: MIT
#include "mmd/log.h"

#include <stdatomic.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "mmd/core/clock.h"
#include "mmd/core/line.h"
#include "mmd/core/variable.h"

/* Read at the first call, so that a program can still set the variable. */
int log_level(void)
{
	static atomic_int known = -1;

	if (known < 0)
		known = MAX(variable_level("ACLHOST_DEBUG"), variable_level("ACL_PCIE_DEBUG"));
	return known;
}

void log_line(const char *text, const char *ending)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	fprintf(stderr, "aclhost: %lld.%06ld [%d/%ld] %s %s\n", (long long)now.tv_sec,
		now.tv_nsec / 1000, getpid(), syscall(SYS_gettid), text, ending);
}

bool log_has_all(void)
{
	return log_level() >= LOG_ALL;
}

int64_t log_start(void)
{
	return log_level() ? clock_ns() : 0;
}

void log_end(int64_t start_ns, const char *format, ...)
{
	char duration[32];
	va_list args;

	if (!start_ns)
		return;
	snprintf(duration, sizeof(duration), "in %lld us",
		 (long long)(clock_ns() - start_ns) / 1000);
	va_start(args, format);
	log_line(line_vformat(format, args).text, duration);
	va_end(args);
}
