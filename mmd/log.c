// SPDX-License-Identifier: MIT
#include "mmd/log.h"

#include <stdio.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "mmd/core/line.h"
#include "mmd/core/variable.h"

atomic_int log_known_level = LOG_UNREAD;

int log_read_level(void)
{
	log_known_level = MAX(variable_level("ACLHOST_DEBUG"), variable_level("ACL_PCIE_DEBUG"));
	return log_known_level;
}

void log_line(const char *text, const char *ending)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	fprintf(stderr, "aclhost: %lld.%06ld [%d/%ld] %s %s\n", (long long)now.tv_sec,
		now.tv_nsec / 1000, getpid(), syscall(SYS_gettid), text, ending);
}

void log_duration(int64_t start_ns, const char *format, ...)
{
	char duration[32];
	va_list args;

	snprintf(duration, sizeof(duration), "in %lld us",
		 (long long)(clock_ns() - start_ns) / 1000);
	va_start(args, format);
	log_line(line_vformat(format, args).text, duration);
	va_end(args);
}
