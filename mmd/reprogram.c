// SPDX-License-Identifier: MIT
/* Programming a board that other threads and callbacks may be using. */
#include <errno.h>

#include "mmd/api.h"
#include "mmd/board_list.h"
#include "mmd/core/program/program.h"
#include "mmd/reserve.h"
#include "mmd/session.h"

static bool nobody_programs(const struct session *session)
{
	return !session->programming;
}

static bool is_drained(const struct session *session)
{
	return !session->delivering && queues_drained_for_programming(session);
}

static bool gate_is_empty(const struct session *session)
{
	return !session->in_gate;
}

static void let_others_in(struct session *session)
{
	session->programming = PROGRAMMING_NONE;
	interrupt_resume(session);
	queues_wake(session);
}

/* The gate shuts last, because a callback may be waiting for another thread's blocking call. */
static int keep_others_out(struct session *session, struct error *error)
{
	int ret = thread_await(session, nobody_programs, error);

	if (ret)
		return ret;
	session->programming = PROGRAMMING_DRAINS;
	session->last_unheld = session->last_number;
	interrupt_pause(session);
	ret = thread_await(session, is_drained, error);
	if (ret) {
		let_others_in(session);
		return ret;
	}
	session->programming = PROGRAMMING_LOADS;
	return thread_await(session, gate_is_empty, error);
}

static int load(struct session *session, const struct program_job *job, struct error *error)
{
	struct kernel_clock clock;
	int ret;

	runtime_forget_segment(&session->runtime);
	program_announce(job);
	ret = program_run(job, error);
	if (!ret)
		reload_end(session);
	if (!ret && !program_leaves_clock(job))
		ret = program_check_clock(job, &clock, error);
	return ret;
}

static int program_session(struct session *session, struct span file, bool keep_memory,
			   struct error *error)
{
	const struct program_options options = { .label = "the image",
						 .caller_sets_clock = true,
						 .keep_memory = keep_memory };
	struct program_job job;
	struct image image;
	int ret = image_parse(&image, file, options.label, error);

	if (ret)
		return ret;
	pthread_mutex_lock(session->lock);
	ret = keep_others_out(session, error);
	pthread_mutex_unlock(session->lock);
	if (ret)
		return ret;

	ret = program_prepare(&job, &session->board, &image, &options, error);
	if (!ret)
		ret = load(session, &job, error);
	program_finish(&job);
	pthread_mutex_lock(&process_lock);
	reserve_follow(session->handle % MAX_BOARDS, &session->board);
	pthread_mutex_unlock(&process_lock);

	pthread_mutex_lock(session->lock);
	let_others_in(session);
	pthread_mutex_unlock(session->lock);
	return ret;
}

int api_program(int handle, const void *image, size_t size, bool keep_memory)
{
	struct call call;
	int ret = call_begin(&call, "program(%d, %zu bytes%s)", handle, size,
			     keep_memory ? ", keep memory" : "");

	ret = ret ?: thread_may_wait("program", &call.error);
	ret = ret ?: session_open_for_repair(handle, &call.error);
	ret = ret ?: call_use(&call, session_plain_handle(handle));
	if (ret)
		return call_end(&call, ret);

	ret = program_session(call.session, (struct span){ image, size }, keep_memory, &call.error);
	/* After -EMEDIUMTYPE the runtime saves its buffers and asks again. It hears why then. */
	if (!ret || ret == -EMEDIUMTYPE)
		return call_end_quietly(&call, ret ?: call.session->handle);
	/* It does so after a controller's failure too, and that may pass. */
	if (!keep_memory || ret != -EIO || !call.session->runtime.caller->faults) {
		error_report(ret, &call.error);
		runtime_stop_job(call.session->runtime.caller);
	}
	pthread_mutex_lock(call.session->lock);
	call.session->gave_complement = true;
	pthread_mutex_unlock(call.session->lock);
	return call_end_quietly(&call, ~call.session->handle);
}
