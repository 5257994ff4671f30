/* SPDX-License-Identifier: MIT */
/* The answers that aocl_mmd_get_info() and aocl_mmd_card_info() have in common. */
#ifndef MMD_INFO_H
#define MMD_INFO_H

#include "mmd/aocl_mmd.h"
#include "mmd/core/board.h"

/* The caller's buffer. */
struct reply {
	void *value;
	size_t size;
	size_t *size_ret;
	struct error *error;
};

static inline struct reply reply_to(void *value, size_t size, size_t *size_ret, struct error *error)
{
	return (struct reply){ value, size, size_ret, error };
}

/* The board need not be claimed. */
int reply_board(const struct reply *reply, const struct board *board, aocl_mmd_info_t id);

#endif
