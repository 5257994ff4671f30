// SPDX-License-Identifier: MIT
/* How callers, callbacks and the library's threads wait for each other. */
#include "mmd/session.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#include "mmd/core/clock.h"
#include "mmd/numa.h"

/* Ticks, and no deadline, so that the time in which a debugger stops the process does not count. */
#define TICK_MS 100
#define STUCK_TICKS 100

_Thread_local struct thread_state this_thread;

void threads_init(struct session *session)
{
	pthread_condattr_t monotonic;

	pthread_condattr_init(&monotonic);
	pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
	pthread_cond_init(&session->changed, &monotonic);
	pthread_condattr_destroy(&monotonic);
}

int thread_start(const struct session *session, struct thread *thread, const char *name,
		 void *(*run)(void *), void *arg, struct error *error)
{
	sigset_t all, before;
	int code;

	if (thread->started)
		return 0;

	/* The thread inherits the mask, so it never takes one of the application's signals. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	code = pthread_create(&thread->id, NULL, run, arg);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (code)
		return error_set(error, code, "raise the process limit",
				 "cannot start a thread: %s", strerror(code));
	pthread_setname_np(thread->id, name);
	numa_confine(thread->id, session->numa_node);
	thread->started = true;
	return 0;
}

int thread_may_wait(const char *call, struct error *error)
{
	if (!this_thread.callback_of)
		return 0;
	return error_set(error, EDEADLK, "do it on another thread",
			 "cannot %s a board from inside a callback", call);
}

int thread_await(struct session *session, bool (*ready)(const struct session *),
		 struct error *error)
{
	int64_t tick_ms = clock_ms() + TICK_MS;
	uint64_t suspect = 0;
	int ticks = 0;

	while (!ready(session)) {
		const struct callback *oldest;

		pthread_cond_timedwait(
			&session->changed, session->lock,
			&(struct timespec){ tick_ms / 1000, tick_ms % 1000 * 1000000 });
		if (clock_ms() < tick_ms)
			continue;
		tick_ms = clock_ms() + TICK_MS;
		oldest = TAILQ_FIRST(&session->callbacks);
		/* The driver bounds what the board does, and the callback may be waiting for that.
		 */
		if (!oldest || session->in_gate || session->programming == PROGRAMMING_LOADS)
			continue;
		ticks = oldest->number == suspect ? ticks + 1 : 0;
		suspect = oldest->number;
		if (ticks == STUCK_TICKS)
			return error_set(error, ETIMEDOUT,
					 "release any lock that it needs, and call again",
					 "%s: a callback has not returned for %d s", session->name,
					 STUCK_TICKS * TICK_MS / 1000);
	}
	return 0;
}

void gate_enter(struct session *session)
{
	while (session->programming == PROGRAMMING_LOADS)
		pthread_cond_wait(&session->changed, session->lock);
	session->in_gate++;
}

void gate_leave(struct session *session)
{
	if (!--session->in_gate && session->programming == PROGRAMMING_LOADS)
		pthread_cond_broadcast(&session->changed);
}

void callback_begin(struct session *session, struct callback *callback)
{
	callback->number = ++session->last_number;
	TAILQ_INSERT_TAIL(&session->callbacks, callback, link);
	callback->before = this_thread;
	this_thread.callback_of = session;
	this_thread.in_call = false;
}

void callback_end(struct session *session, struct callback *callback)
{
	this_thread.in_call = callback->before.in_call;
	this_thread.callback_of = callback->before.callback_of;
	TAILQ_REMOVE(&session->callbacks, callback, link);
}
