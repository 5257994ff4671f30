/* SPDX-License-Identifier: GPL-2.0-only */
/* Whose data a board holds. */
#ifndef ACLHOST_USERS_H
#define ACLHOST_USERS_H

#include <linux/uidgid.h>

struct aclhost_board;

/* What a call does with the board. Each includes those before it. */
enum aclhost_use {
	ACLHOST_USE_NONE,
	ACLHOST_USE_READ,	/* memory */
	ACLHOST_USE_WRITE,
	ACLHOST_USE_KERNELS,
};

/* The holder writes the two users with any access, and the rest with exclusive access. */
struct aclhost_users {
	kuid_t holder;		/* as at the claim */
	kuid_t of_memory;	/* invalid if nobody has written since the erase */
	kuid_t of_design;	/* invalid if nobody has run it */
	bool design_is_known;	/* we saw it loaded, and have seen all its users since */
	u64 memory_end;		/* the highest that any design on this base has declared */
	u64 erased_end;		/* memory below holds no data but that of of_memory */
};

bool aclhost_needs_erase(const struct aclhost_board *board);
int aclhost_admit(struct aclhost_board *board, enum aclhost_use use);
u32 aclhost_design_caps(const struct aclhost_board *board);

/* These need exclusive access. */
int aclhost_erase_for_holder(struct aclhost_board *board);
int aclhost_erase_for_design(struct aclhost_board *board);
int aclhost_erase(struct aclhost_board *board);
int aclhost_declare_memory(struct aclhost_board *board, u64 end);
void aclhost_forget_memory_size(struct aclhost_board *board);
void aclhost_design_is_fresh(struct aclhost_board *board);

#endif
