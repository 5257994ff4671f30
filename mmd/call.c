// SPDX-License-Identifier: MIT
#include "mmd/call.h"

#include <errno.h>

#include "mmd/core/clock.h"
#include "mmd/session.h"

__attribute__((format(printf, 3, 0))) static int begin(struct call *call, enum log_level level,
						       const char *format, va_list args)
{
	call->interrupts_another = this_thread.in_call;
	this_thread.in_call = true;
	/* A cancellation in here would leave locks held and a board claimed. */
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &call->cancel_state);
	call->session = NULL;
	call->start_ns = log_level() >= (int)level ? clock_ns() : 0;
	if (call->start_ns)
		text_escape(call->text, sizeof(call->text), line_vformat(format, args).text);
	if (log_has_all())
		log_line(call->text, "begins");
	if (!call->interrupts_another)
		return 0;
	return error_set(
		&call->error, EDEADLK, "the end of the process frees the board",
		"a signal handler cannot use a board while its thread is inside the library");
}

int call_begin(struct call *call, const char *format, ...)
{
	va_list args;
	int ret;

	va_start(args, format);
	ret = begin(call, LOG_RESULTS, format, args);
	va_end(args);
	return ret;
}

int call_begin_frequent(struct call *call, const char *format, ...)
{
	va_list args;
	int ret;

	va_start(args, format);
	ret = begin(call, LOG_ALL, format, args);
	va_end(args);
	return ret;
}

int call_use(struct call *call, int handle)
{
	call->session = session_get(handle, &call->error);
	return call->session ? 0 : -EBADF;
}

int call_end_quietly(struct call *call, int result)
{
	if (call->session)
		session_put(call->session);
	log_end(call->start_ns, "%s = %d", call->text, result);
	this_thread.in_call = call->interrupts_another;
	pthread_setcancelstate(call->cancel_state, NULL);
	return result;
}

int call_end(struct call *call, int result)
{
	return call_end_quietly(call, error_report(result, &call->error));
}
