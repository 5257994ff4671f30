// SPDX-License-Identifier: MIT
/* The listener: a thread that waits for the kernel interrupt and calls the runtime. */
#include "mmd/session.h"

#include <errno.h>
#include <unistd.h>

#define FAULT_POLL_US 100000

/* How far the listener has got with the board's present fault. */
struct fault_progress {
	bool printed;
	bool notified;
};

/*
 * The listener holds the session's lock, except while it waits or calls out. So do these helpers.
 *
 * Waits until interrupts are wanted. False once the session closes.
 */
static bool await_demand(struct session *session)
{
	while (!session->stopping && (session->pauses || !session->interrupt_handler))
		pthread_cond_wait(&session->changed, session->lock);
	return !session->stopping;
}

/*
 * False if the session has ended meanwhile, and may be gone. The runtime closes a board with its
 * lock held, so a close cannot wait for a listener that is in here.
 */
static bool take_runtime_lock(struct session *session)
{
	const struct runtime *caller = session->runtime.caller;
	pthread_mutex_t *lock = session->lock;
	bool dismissed = false;

	session->dismissed = &dismissed;
	pthread_mutex_unlock(lock);
	caller->lock(caller->mutex);
	pthread_mutex_lock(lock);
	if (dismissed)
		caller->unlock(caller->mutex);
	else
		session->dismissed = NULL;
	return !dismissed;
}

static void call(struct session *session)
{
	aocl_mmd_interrupt_handler_fn handler = session->interrupt_handler;
	void *data = session->interrupt_data;
	int64_t start_ns = log_start();
	struct callback callback;

	callback_begin(session, &callback);
	pthread_mutex_unlock(session->lock);
	handler(session->handle, data);
	log_end(start_ns, "interrupt callback(%d)", session->handle);
	pthread_mutex_lock(session->lock);
	callback_end(session, &callback);
}

/*
 * Nothing tells a handler that its kernel will never end. But it touches the
 * board only while a launch is pending. So we call it as a question, and if it
 * does, the job hears of the failure. A program that has finished with the
 * board is left to end in peace.
 */
static void ask_for_waiters(struct session *session, int result, struct fault_progress *progress)
{
	if (progress->notified || !session->interrupt_handler)
		return;
	this_thread.request_failed = false;
	call(session);
	progress->notified = this_thread.request_failed;
	if (progress->notified)
		status_deliver(session, status_promise(session), NULL, result);
}

/* A failed programming has been reported by its caller, and the next one repairs it. */
static bool is_failed_programming(const struct board *board, int result)
{
	struct aclhost_info info;
	struct error ignored;

	return result == -EIO && !board_query(board, &info, &ignored) &&
	       (info.fault == ACLHOST_FAULT_IMAGE || info.fault == ACLHOST_FAULT_KERNELS);
}

/* Programming waits for a delivery, so the board stays as it is. */
static void report_fault(struct session *session, int result, const struct error *error,
			 struct fault_progress *progress)
{
	bool is_news;

	pthread_mutex_unlock(session->lock);
	is_news = !is_failed_programming(&session->board, result);
	if (is_news && !progress->printed)
		error_report(result, error);
	pthread_mutex_lock(session->lock);
	progress->printed |= is_news;
	if (is_news)
		ask_for_waiters(session, result, progress);
}

static void deliver(struct session *session, int result, const struct error *error,
		    struct fault_progress *progress)
{
	session->delivering = true;
	if (result > 0) {
		*progress = (struct fault_progress){ 0 };
		call(session);
	} else {
		report_fault(session, result, error, progress);
	}
	session->delivering = false;
	pthread_cond_broadcast(&session->changed);
}

static void *listen_to_board(void *arg)
{
	struct fault_progress progress = { 0 };
	struct session *session = arg;
	const struct runtime *caller = session->runtime.caller;
	const bool needs_lock = runtime_needs_lock(caller);
	pthread_mutex_t *lock = session->lock;

	pthread_mutex_lock(lock);
	while (await_demand(session)) {
		const unsigned int pauses_ever = session->pauses_ever;
		/* A copy, because the wait outlasts the start of programming. */
		const struct board board = session->board;
		struct error error;
		bool is_wanted;
		int ret;

		pthread_mutex_unlock(lock);
		ret = board_wait_kernel(&board, &error);
		pthread_mutex_lock(lock);
		if (!ret || session->stopping)
			continue;
		if (needs_lock && !take_runtime_lock(session))
			break;

		/*
		 * What the wait brought is void if programming or a close began meanwhile.
		 * Nothing is lost: a cause that is still pending ends the next wait at once.
		 */
		is_wanted = session->pauses_ever == pauses_ever && session->interrupt_handler;
		if (is_wanted)
			deliver(session, ret, &error, &progress);
		if (needs_lock)
			caller->unlock(caller->mutex);
		if (is_wanted && ret < 0) {
			pthread_mutex_unlock(lock);
			usleep(FAULT_POLL_US);
			pthread_mutex_lock(lock);
		}
	}
	pthread_mutex_unlock(lock);
	return NULL;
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
		ret = thread_start(session, &session->listener, "aclhost-irq", listen_to_board,
				   session, error);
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
