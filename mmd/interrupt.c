// SPDX-License-Identifier: MIT
/* The listener: a thread that waits for the kernel interrupt and calls the runtime. */
#include "mmd/session.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define FAULT_POLL_US 100000

/* How far the listener has got with the board's present fault. */
struct fault_progress {
	bool printed;
	bool notified;
};

/* Waits until interrupts are wanted. False once the session closes. */
static bool await_demand(struct session *session, unsigned int *pauses_ever, struct board *board)
{
	bool open;

	pthread_mutex_lock(session->lock);
	while (!session->stopping && (session->pauses || !session->interrupt_handler))
		pthread_cond_wait(&session->changed, session->lock);
	open = !session->stopping;
	*pauses_ever = session->pauses_ever;
	/* A copy, because the wait outlasts the start of programming. The descriptor never changes.
	 */
	*board = session->board;
	pthread_mutex_unlock(session->lock);
	return open;
}

/*
 * False if the session has ended meanwhile, and may be gone. The runtime closes a board with its
 * lock held, so a close cannot wait for a listener that is in here.
 */
static bool take_runtime_lock(struct session *session)
{
	const struct runtime *caller = session->runtime.caller;
	pthread_mutex_t *lock = session->lock;
	bool dismissed = false, open;

	pthread_mutex_lock(lock);
	open = !session->stopping;
	if (open)
		session->dismissed = &dismissed;
	pthread_mutex_unlock(lock);
	if (!open)
		return false;

	caller->lock(caller->mutex);
	pthread_mutex_lock(lock);
	open = !dismissed;
	if (open)
		session->dismissed = NULL;
	pthread_mutex_unlock(lock);
	if (!open)
		caller->unlock(caller->mutex);
	return open;
}

/*
 * What a wait brought is void if programming or a close began meanwhile. Nothing
 * is lost: a cause that is still pending ends the next wait at once.
 */
static aocl_mmd_interrupt_handler_fn begin_delivery(struct session *session,
						    unsigned int pauses_ever, void **data)
{
	aocl_mmd_interrupt_handler_fn handler = NULL;

	pthread_mutex_lock(session->lock);
	if (session->pauses_ever == pauses_ever)
		handler = session->interrupt_handler;
	*data = session->interrupt_data;
	session->delivering = handler;
	pthread_mutex_unlock(session->lock);
	return handler;
}

static void end_delivery(struct session *session)
{
	pthread_mutex_lock(session->lock);
	session->delivering = false;
	pthread_cond_broadcast(&session->changed);
	pthread_mutex_unlock(session->lock);
}

static void call(struct session *session, aocl_mmd_interrupt_handler_fn handler, void *data)
{
	int64_t start_ns = log_start();
	struct callback callback;

	callback_begin(session, &callback);
	handler(session->handle, data);
	callback_end(session, &callback);
	log_end(start_ns, "interrupt callback(%d)", session->handle);
}

/* A failed programming has been reported by its caller, and the next one repairs it. */
static bool is_failed_programming(const struct board *board, int result)
{
	struct aclhost_info info;
	struct error ignored;

	return result == -EIO && !board_query(board, &info, &ignored) &&
	       (info.fault == ACLHOST_FAULT_IMAGE || info.fault == ACLHOST_FAULT_KERNELS);
}

/*
 * Nothing tells a handler that its kernel will never end. But it touches the
 * board only while a launch is pending. So we call it as a question, and if it
 * does, the job hears of the failure. A program that has finished with the
 * board is left to end in peace.
 */
static void ask_for_waiters(struct session *session, aocl_mmd_interrupt_handler_fn handler,
			    void *data, int result, struct fault_progress *progress)
{
	if (progress->notified)
		return;
	this_thread.request_failed = false;
	call(session, handler, data);
	progress->notified = this_thread.request_failed;
	if (progress->notified)
		status_alarm(session, result);
}

static void *listen_to_board(void *arg)
{
	struct fault_progress progress = { 0 };
	struct session *session = arg;
	const struct runtime *caller = session->runtime.caller;
	unsigned int pauses_ever;
	struct board board;

	while (await_demand(session, &pauses_ever, &board)) {
		aocl_mmd_interrupt_handler_fn handler;
		struct error error;
		int ret = board_wait_kernel(&board, session->wake, &error);
		void *data;

		if (!ret)
			continue;
		if (runtime_needs_lock(caller) && !take_runtime_lock(session))
			break;
		handler = begin_delivery(session, pauses_ever, &data);
		if (handler && ret > 0) {
			progress = (struct fault_progress){ 0 };
			call(session, handler, data);
		} else if (handler && !is_failed_programming(&board, ret)) {
			if (!progress.printed)
				error_report(ret, &error);
			progress.printed = true;
			ask_for_waiters(session, handler, data, ret, &progress);
		}
		end_delivery(session);
		if (runtime_needs_lock(caller))
			caller->unlock(caller->mutex);
		if (handler && ret < 0)
			usleep(FAULT_POLL_US);
	}
	return NULL;
}

static int start_listener(struct session *session, struct error *error)
{
	if (session->wake < 0) {
		session->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
		if (session->wake < 0)
			return error_set(error, EMFILE, "raise the limit on open files",
					 "%s: cannot wait for kernels: %m", session->name);
	}
	return thread_start(session, &session->listener, "aclhost-irq", listen_to_board, session,
			    error);
}

static bool old_handler_is_done(const struct session *session)
{
	return !session->delivering || session->interrupt_handler;
}

int interrupt_set_handler(struct session *session, aocl_mmd_interrupt_handler_fn handler,
			  void *data, struct error *error)
{
	int ret = 0;

	pthread_mutex_lock(session->lock);
	if (handler)
		ret = start_listener(session, error);
	if (!ret) {
		session->interrupt_handler = handler;
		session->interrupt_data = data;
		pthread_cond_broadcast(&session->changed);
	}
	if (!ret && !this_thread.callback_of)
		ret = thread_await(session, old_handler_is_done, error);
	pthread_mutex_unlock(session->lock);
	return ret;
}

void interrupt_pause(struct session *session)
{
	session->pauses++;
	session->pauses_ever++;
	/* Programming disarms the interrupt, so the listener must start a new wait after it. */
	if (session->wake >= 0)
		eventfd_write(session->wake, 1);
}

void interrupt_resume(struct session *session)
{
	session->pauses--;
	pthread_cond_broadcast(&session->changed);
}

void interrupt_stop(struct session *session)
{
	bool dismissed;

	if (!session->listener.started)
		return;
	pthread_mutex_lock(session->lock);
	dismissed = session->dismissed;
	if (dismissed)
		*session->dismissed = true;
	pthread_mutex_unlock(session->lock);
	if (dismissed)
		pthread_detach(session->listener.id);
	else
		pthread_join(session->listener.id, NULL);
}
