/* SPDX-License-Identifier: MIT */
/* One call of aocl_mmd_read, aocl_mmd_write or aocl_mmd_copy. */
#ifndef MMD_REQUEST_H
#define MMD_REQUEST_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include "mmd/aocl_mmd.h"

enum request_kind {
	REQUEST_READ,
	REQUEST_WRITE,
	REQUEST_COPY,
};

struct status_handler {
	aocl_mmd_status_handler_fn function;
	void *data;
};

struct request {
	enum request_kind kind;
	aocl_mmd_op_t op;
	int interface; /* an enum board_space, if it is valid */
	void *data;
	size_t offset;
	size_t source; /* of a copy */
	size_t length;
	struct status_handler handler; /* as at submission */
	uint64_t number;
	STAILQ_ENTRY(request) link;
};

#endif
