// SPDX-License-Identifier: MIT
/* The status callback, by which a transfer with an op reports its end. */
#include "mmd/session.h"

struct status_handler status_promise(struct session *session)
{
	session->status.owed += !!session->status.now.function;
	return session->status.now;
}

void status_withdraw(struct session *session, struct status_handler handler)
{
	if (handler.function && !--session->status.owed && !session->status.now.function)
		pthread_cond_broadcast(&session->changed);
}

void status_deliver(struct session *session, struct status_handler handler, aocl_mmd_op_t op,
		    int status)
{
	int64_t start_ns = log_start();
	struct callback callback;

	if (!handler.function)
		return;
	callback_begin(session, &callback);
	pthread_mutex_unlock(session->lock);
	handler.function(session->handle, handler.data, op, status);
	log_end(start_ns, "status callback(%d, op %p, status %d)", session->handle, op, status);
	pthread_mutex_lock(session->lock);
	callback_end(session, &callback);
	status_withdraw(session, handler);
}

static bool old_handlers_are_done(const struct session *session)
{
	return !session->status.owed || session->status.now.function;
}

int status_set_handler(struct session *session, struct status_handler handler, struct error *error)
{
	int ret = 0;

	pthread_mutex_lock(session->lock);
	session->status.now = handler;
	if (!this_thread.callback_of)
		ret = thread_await(session, old_handlers_are_done, error);
	pthread_mutex_unlock(session->lock);
	return ret;
}
