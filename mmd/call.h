/* SPDX-License-Identifier: MIT */
/* What begins and ends every exported call. */
#ifndef MMD_CALL_H
#define MMD_CALL_H

#include <stdbool.h>
#include <stdint.h>

#include "mmd/core/error.h"
#include "mmd/log.h"

struct session;

extern _Thread_local struct thread_state {
	bool in_call;		     /* so another call can come only from a signal handler */
	struct session *callback_of; /* NULL outside a callback */
	bool request_failed;
} this_thread;

struct call {
	struct session *session; /* set by call_use() */
	struct thread_state *thread;
	struct error error;
	bool in_gate;
	bool interrupts_another;
	int cancel_state;
	int64_t start_ns; /* 0 if the call is not logged */
	char text[160];
};

int call_enter(struct call *call);
int call_enter_logged(struct call *call, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* A format describes the call for the log. call_end() must follow, on failure too. */
#define call_begin(call, ...) \
	(log_has(LOG_RESULTS) ? call_enter_logged(call, __VA_ARGS__) : call_enter(call))
/* For a call that the runtime makes in a tight loop. */
#define call_begin_frequent(call, ...) \
	(log_has(LOG_ALL) ? call_enter_logged(call, __VA_ARGS__) : call_enter(call))
/* Finds the handle's session, and keeps it open until the call ends. */
int call_use(struct call *call, int handle);
/* The same, and keeps programming off the board until then. */
int call_use_board(struct call *call, int handle);
/* Passes on the result. The first prints call->error if it is negative. */
int call_end(struct call *call, int result);
int call_end_quietly(struct call *call, int result);

#endif
