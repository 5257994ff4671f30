// SPDX-License-Identifier: MIT
/* Transfers: blocking ones on the caller's thread, the others on a worker per direction. */
#include "mmd/session.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "mmd/core/clock.h"

/* 40 us on the link. A real host may need as long to wake a worker, and then the caller. */
#define MAX_INLINE_LENGTH ((size_t)256 << 10)
/* A close lets callbacks queue further transfers for so long, since their chain may have no end. */
#define CLOSE_GRACE_MS 2000

static void queue_init(struct queue *queue, struct session *session)
{
	queue->session = session;
	STAILQ_INIT(&queue->requests);
	pthread_cond_init(&queue->work, NULL);
}

void queues_init(struct session *session)
{
	queue_init(&session->reads, session);
	queue_init(&session->writes, session);
}

bool queues_idle(const struct session *session)
{
	return STAILQ_EMPTY(&session->reads.requests) && STAILQ_EMPTY(&session->writes.requests);
}

static bool is_held_back(const struct session *session, const struct request *request)
{
	return session->programming && request->number > session->last_unheld;
}

/* NULL if there is none, or if programming holds it back. */
static struct request *next_request(const struct queue *queue)
{
	struct request *first = STAILQ_FIRST(&queue->requests);

	return first && !is_held_back(queue->session, first) ? first : NULL;
}

bool queues_drained_for_programming(const struct session *session)
{
	return !next_request(&session->reads) && !next_request(&session->writes);
}

void queues_wake(struct session *session)
{
	pthread_cond_signal(&session->reads.work);
	pthread_cond_signal(&session->writes.work);
}

static int check_interface(const struct board *board, const struct request *request,
			   struct error *error)
{
	int interface = request->interface;

	if (interface == BOARD_KERNEL || interface == BOARD_MEMORY ||
	    (interface == BOARD_PLL && board->info.caps & ACLHOST_CAP_PLL))
		return 0;
	return error_set(error, EINVAL, "take the number from aocl_mmd_get_info",
			 "%s has no interface %d", board->id.name, interface);
}

static int check(const struct board *board, const struct request *request, struct error *error)
{
	return check_interface(board, request, error)
		       ?: board_check_range(board, (enum board_space)request->interface,
					    MAX(request->offset, request->source), request->length,
					    error);
}

static int move(const struct board *board, const struct request *request, struct error *error)
{
	enum board_space space = (enum board_space)request->interface;

	if (request->kind == REQUEST_COPY)
		return board_copy(board, space, request->offset, request->source, request->length,
				  error);
	if (request->kind == REQUEST_WRITE)
		return board_write(board, space, request->offset, request->data, request->length,
				   error);
	return board_read(board, space, request->offset, request->data, request->length, error);
}

static int access_memory(struct session *session, const struct request *request,
			 struct error *error)
{
	const struct board *board = &session->board;
	int ret = check(board, request, error);

	ret = ret ?: runtime_check_fitted(&session->runtime, board, request, error);
	return ret ?: move(board, request, error);
}

/* A launch takes several of these, so each rare case costs it only a test. */
static int access_registers(struct session *session, const struct request *request,
			    struct error *error)
{
	struct runtime_state *state = &session->runtime;
	const bool may_move_window = request->offset < KERNEL_WINDOW;
	int ret;

	if ((state->plays_pll && runtime_play_pll(request)) ||
	    (session->reload.plays_blank && reload_play_blank(session, request)) ||
	    (may_move_window && runtime_recall_segment(state, request)))
		return 0;
	ret = check_interface(&session->board, request, error);
	ret = ret ?: move(&session->board, request, error);
	if (ret == -ENOEXEC)
		pll_explain_refusal(&session->board, error);
	if (!ret && session->reload.hidden_hash.size)
		ret = reload_hide_hash(session, request, error);
	if (may_move_window)
		runtime_note_segment(state, request, ret);
	return ret;
}

/* Needs the gate. */
static int perform(struct session *session, const struct request *request)
{
	struct error error;
	int ret = request->interface == BOARD_MEMORY ? access_memory(session, request, &error)
						     : access_registers(session, request, &error);

	if (!ret || runtime_excuses_failure(session->runtime.caller, request))
		return 0;
	error_report(ret, &error);
	runtime_stop_job(session->runtime.caller);
	this_thread.request_failed = true;
	return ret;
}

/* Needs the lock, as do the other helpers from here on. */
static int perform_in_gate(struct session *session, const struct request *request)
{
	int ret;

	gate_enter(session);
	pthread_mutex_unlock(session->lock);
	ret = perform(session, request);
	pthread_mutex_lock(session->lock);
	gate_leave(session);
	return ret;
}

/* The result goes one way: to the callback if there is one, else to the caller. */
static int complete(struct session *session, const struct request *request, int result)
{
	status_deliver(session, request->handler, request->op, result);
	return request->handler.function ? 0 : result;
}

static void run_queued(struct queue *queue, struct request *request)
{
	struct session *session = queue->session;
	int64_t start_ns = log_start();
	int ret = perform_in_gate(session, request);

	log_end(start_ns, "queued transfer(%d, op %p) = %d", session->handle, request->op, ret);
	complete(session, request, ret);
	STAILQ_REMOVE_HEAD(&queue->requests, link);
	free(request);
	if (session->programming || session->closing_since_ms || session->idle_waiters)
		pthread_cond_broadcast(&session->changed);
}

static void *work(void *arg)
{
	struct queue *queue = arg;
	struct session *session = queue->session;

	pthread_mutex_lock(session->lock);
	while (!session->stopping) {
		struct request *request = next_request(queue);

		if (request)
			run_queued(queue, request);
		else
			pthread_cond_wait(&queue->work, session->lock);
	}
	pthread_mutex_unlock(session->lock);
	return NULL;
}

static int enqueue(struct queue *queue, const struct request *request, struct error *error)
{
	struct session *session = queue->session;
	struct request *copy;
	int ret;

	if (session->closing_since_ms && this_thread.callback_of &&
	    clock_ms() > session->closing_since_ms + CLOSE_GRACE_MS)
		return error_set(error, ESHUTDOWN, "end a chain of transfers before you close",
				 "%s has been closing for %d s, and takes no more queued transfers",
				 session->name, CLOSE_GRACE_MS / 1000);
	ret = thread_start(session, &queue->worker,
			   request->kind == REQUEST_READ ? "aclhost-read" : "aclhost-write", work,
			   queue, error);
	if (ret)
		return ret;
	copy = malloc(sizeof(*copy));
	if (!copy)
		return error_set(error, ENOMEM, "end other programs, and try again",
				 "%s: not enough host memory to queue a transfer", session->name);
	*copy = *request;
	STAILQ_INSERT_TAIL(&queue->requests, copy, link);
	return 0;
}

static bool runs_inline(const struct session *session, const struct request *request)
{
	struct error ignored;

	/* Callbacks that each start the next transfer, or retry one, must not nest without end. */
	if (this_thread.callback_of || session->programming)
		return false;
	/* The other direction counts too: in safe mode the caller would wait behind it. */
	return (request->length <= MAX_INLINE_LENGTH && queues_idle(session)) ||
	       check(&session->board, request, &ignored);
}

/* If a stuck callback ends the wait, the transfer goes ahead all the same. */
static void await_idle(struct session *session)
{
	struct error error;

	session->idle_waiters++;
	error_report(thread_await(session, queues_idle, &error), &error);
	session->idle_waiters--;
}

static int refuse(struct session *session, const struct request *request, int result,
		  const struct error *error)
{
	pthread_mutex_unlock(session->lock);
	error_report(result, error);
	runtime_stop_job(session->runtime.caller);
	pthread_mutex_lock(session->lock);
	if (!this_thread.callback_of)
		return complete(session, request, result);
	status_withdraw(session, request->handler);
	return result;
}

int queues_submit(struct session *session, struct request *request)
{
	struct queue *queue = request->kind == REQUEST_READ ? &session->reads : &session->writes;
	const bool needless = request->interface == BOARD_MEMORY &&
			      runtime_is_false_unmap(&session->runtime, &session->board, request);
	bool at_once, is_queued = false;
	struct error error;
	int ret;

	if (!request->op)
		return needless ? 0 : perform(session, request);

	at_once = !needless && runtime_needs_end_in_call(session->runtime.caller, request);
	pthread_mutex_lock(session->lock);
	if (at_once)
		await_idle(session);
	/* Not later: for a copy between boards, the runtime swaps handlers with ops under way. */
	request->handler = status_promise(session);
	request->number = ++session->last_number;
	if (at_once || needless || runs_inline(session, request)) {
		ret = complete(session, request, needless ? 0 : perform_in_gate(session, request));
	} else {
		ret = enqueue(queue, request, &error);
		is_queued = !ret;
		if (ret)
			ret = refuse(session, request, ret, &error);
	}
	pthread_mutex_unlock(session->lock);

	/* After the unlock, or the worker would wake only to wait for it. */
	if (is_queued)
		pthread_cond_signal(&queue->work);
	return ret;
}

static void queue_stop(struct queue *queue)
{
	pthread_cond_signal(&queue->work);
	if (queue->worker.started)
		pthread_join(queue->worker.id, NULL);
	pthread_cond_destroy(&queue->work);
}

void queues_stop(struct session *session)
{
	queue_stop(&session->reads);
	queue_stop(&session->writes);
}
