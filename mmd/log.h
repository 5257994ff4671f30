/* SPDX-License-Identifier: MIT */
/* The log that ACLHOST_DEBUG switches on. While it is off, a call pays one test for it. */
#ifndef MMD_LOG_H
#define MMD_LOG_H

#include <stdatomic.h>
#include <stdbool.h>

#include "mmd/core/clock.h"

enum log_level {
	LOG_UNREAD = -1,
	LOG_RESULTS = 1,
	LOG_ALL, /* also the frequent calls, and each call's start, which shows a hang */
};

extern atomic_int log_known_level;
int log_read_level(void);

/* The variable is read at the first call, so that a program can still set it. */
static inline bool log_has(enum log_level level)
{
	int known = log_known_level;

	return known && (known == LOG_UNREAD ? log_read_level() : known) >= (int)level;
}

/* 0 if the log is off. */
static inline int64_t log_start(void)
{
	return log_has(LOG_RESULTS) ? clock_ns() : 0;
}

void log_line(const char *text, const char *ending);
void log_duration(int64_t start_ns, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define log_end(start_ns, ...) ((start_ns) ? log_duration(start_ns, __VA_ARGS__) : (void)0)

#endif
