// SPDX-License-Identifier: MIT
/* The aocl_mmd_* calls that open a board and move data. */
#include <errno.h>
#include <sched.h>

#include "mmd/session.h"

int aocl_mmd_open(const char *name)
{
	struct call call;
	int ret = call_begin(&call, "open(%.64s)", name ?: "NULL");

	return call_end(&call, ret ?: session_open(name, RUNTIME_CALLER(), &call.error));
}

int aocl_mmd_close(int handle)
{
	struct call call;
	int ret = call_begin(&call, "close(%d)", handle);

	return call_end(&call, ret ?: session_close(handle, &call.error));
}

int aocl_mmd_set_interrupt_handler(int handle, aocl_mmd_interrupt_handler_fn fn, void *user_data)
{
	struct call call;
	int ret = call_begin(&call, "set_interrupt_handler(%d, %p)", handle, fn);

	ret = ret ?: call_use(&call, handle);
	return call_end(&call,
			ret ?: interrupt_set_handler(call.session, fn, user_data, &call.error));
}

int aocl_mmd_set_status_handler(int handle, aocl_mmd_status_handler_fn fn, void *user_data)
{
	const struct status_handler handler = { fn, user_data };
	struct call call;
	int ret = call_begin(&call, "set_status_handler(%d, %p)", handle, fn);

	ret = ret ?: call_use(&call, handle);
	return call_end(&call, ret ?: status_set_handler(call.session, handler, &call.error));
}

/* Our threads do the work, but the runtime spins here during a copy between boards. */
int aocl_mmd_yield(int handle)
{
	struct call call;
	int ret = call_begin_frequent(&call, "yield(%d)", handle) ?: call_use(&call, handle);

	runtime_drop_notes();
	sched_yield();
	return call_end(&call, ret);
}

static int submit(int handle, struct request *request)
{
	struct call call;
	int ret;

	if (request->kind == REQUEST_COPY)
		ret = call_begin(&call, "copy(%d, op %p, %zu bytes, interface %d, %#zx to %#zx)",
				 handle, request->op, request->length, request->interface,
				 request->source, request->offset);
	else
		ret = call_begin(&call, "%s(%d, op %p, %zu bytes, host %p, interface %d, at %#zx)",
				 request->kind == REQUEST_READ ? "read" : "write", handle,
				 request->op, request->length, request->data, request->interface,
				 request->offset);
	if (!ret)
		ret = request->op ? call_use(&call, handle) : call_use_board(&call, handle);
	if (ret == -EBADF && runtime_absorb_false_unmap(handle, request))
		return call_end(&call, 0);
	if (ret)
		return call_end(&call, ret);
	return call_end_quietly(&call, queues_submit(call.session, request));
}

int aocl_mmd_read(int handle, aocl_mmd_op_t op, size_t length, void *dst, int interface,
		  size_t offset)
{
	return submit(handle, &(struct request){ .kind = REQUEST_READ,
						 .op = op,
						 .interface = interface,
						 .data = dst,
						 .offset = offset,
						 .length = length });
}

int aocl_mmd_write(int handle, aocl_mmd_op_t op, size_t length, const void *src, int interface,
		   size_t offset)
{
	return submit(handle, &(struct request){ .kind = REQUEST_WRITE,
						 .op = op,
						 .interface = interface,
						 .data = (void *)src,
						 .offset = offset,
						 .length = length });
}

int aocl_mmd_copy(int handle, aocl_mmd_op_t op, size_t length, int interface, size_t src_offset,
		  size_t dst_offset)
{
	return submit(handle, &(struct request){ .kind = REQUEST_COPY,
						 .op = op,
						 .interface = interface,
						 .offset = dst_offset,
						 .source = src_offset,
						 .length = length });
}

/* The runtime then takes ordinary host memory. */
// NOLINTNEXTLINE(readability-non-const-parameter): the runtime fixes the signature
void *aocl_mmd_shared_mem_alloc(int handle, size_t size, unsigned long long *device_address)
{
	(void)handle, (void)size, (void)device_address;
	return NULL;
}

/* Runtime 19.1 passes garbage here. */
void aocl_mmd_shared_mem_free(int handle, void *memory, size_t size)
{
	(void)handle, (void)memory, (void)size;
}
