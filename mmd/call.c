// SPDX-License-Identifier: MIT
#include "mmd/call.h"

#include <errno.h>

#include "mmd/core/clock.h"
#include "mmd/session.h"

int call_enter(struct call *call)
{
	call->thread = &this_thread;
	call->interrupts_another = call->thread->in_call;
	call->thread->in_call = true;
	/* A cancellation in here would leave locks held and a board claimed. */
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &call->cancel_state);
	call->session = NULL;
	call->start_ns = 0;
	if (!call->interrupts_another)
		return 0;
	return error_set(
		&call->error, EDEADLK, "the end of the process frees the board",
		"a signal handler cannot use a board while its thread is inside the library");
}

int call_enter_logged(struct call *call, const char *format, ...)
{
	int ret = call_enter(call);
	va_list args;

	call->start_ns = clock_ns();
	va_start(args, format);
	text_escape(call->text, sizeof(call->text), line_vformat(format, args).text);
	va_end(args);
	if (log_has(LOG_ALL))
		log_line(call->text, "begins");
	return ret;
}

static int use(struct call *call, int handle, bool in_gate)
{
	call->in_gate = in_gate;
	call->session = session_get(handle, in_gate, &call->error);
	return call->session ? 0 : -EBADF;
}

int call_use(struct call *call, int handle)
{
	return use(call, handle, false);
}

int call_use_board(struct call *call, int handle)
{
	return use(call, handle, true);
}

int call_end_quietly(struct call *call, int result)
{
	if (call->session)
		session_put(call->session, call->in_gate);
	log_end(call->start_ns, "%s = %d", call->text, result);
	call->thread->in_call = call->interrupts_another;
	pthread_setcancelstate(call->cancel_state, NULL);
	return result;
}

int call_end(struct call *call, int result)
{
	return call_end_quietly(call, error_report(result, &call->error));
}
