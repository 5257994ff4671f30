/* SPDX-License-Identifier: MIT */
/* The log that ACLHOST_DEBUG switches on. */
#ifndef MMD_LOG_H
#define MMD_LOG_H

#include <stdbool.h>
#include <stdint.h>

enum log_level {
	LOG_RESULTS = 1,
	LOG_ALL, /* also when a call begins, which shows where a program hangs */
};

int log_level(void);
void log_line(const char *text, const char *ending);
/* Whether the frequent calls are logged too. */
bool log_has_all(void);
/* Logs a callback or a queued transfer, if start_ns is not 0. */
int64_t log_start(void);
void log_end(int64_t start_ns, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
