/* SPDX-License-Identifier: MIT */
/*
 * All that the library does for Intel's runtime alone. Each function acts only if the caller is a
 * runtime that has the fault in question, so a program that calls the MMD itself meets none of it.
 */
#ifndef MMD_RUNTIME_RUNTIME_H
#define MMD_RUNTIME_RUNTIME_H

#include <pthread.h>
#include <stdatomic.h>

#include "mmd/core/design.h"
#include "mmd/request.h"
#include "mmd/runtime/release.h"

/* Who made a call. It lasts as long as the process. */
struct runtime {
	unsigned int faults; /* enum runtime_fault; none unless the caller is a runtime */
	int (*get_event_info)(void *event, unsigned int id, size_t size, void *value, size_t *used);
	void (*lock)(void *mutex), (*unlock)(void *mutex);
	void *mutex;
};

/* A range of board memory whose offset equals the address of its data on the host. */
struct mirrored_range {
	size_t start, end;
	struct mirrored_range *next;
};

/* What is kept for each open board. The runtime's lock guards it. */
struct runtime_state {
	const struct runtime *caller;
	bool plays_pll;
	struct mirrored_range *mirrored;
	bool knows_segment;
	uint32_t segment;
	pthread_mutex_t fitted_lock; /* for the next, which our workers use */
	uint64_t fitted_end;	     /* no address below it repeats another */
};

/* caller.c */
/* Use this in an exported function itself. NULL if memory is short. */
#define RUNTIME_CALLER() runtime_at(__builtin_return_address(0))
const struct runtime *runtime_at(const void *code);

/* Whether any runtime has called so far. */
bool runtime_is_present(void);

/* Whether its interrupt handler must run between caller->lock() and caller->unlock(). */
bool runtime_needs_lock(const struct runtime *caller);

/* Call after a failure has been printed. Ends the process if the caller would go on regardless. */
void runtime_stop_job(const struct runtime *caller);

/* notes.c */
/* Precedes the runtime's reading of our version. It lasts until the thread's next question. */
void runtime_use_decimal_point(const struct runtime *caller);

/* Whether the op is that of this thread's last transfer, with no question since. */
bool runtime_repeats_op(aocl_mmd_op_t op);

/* Call at each question, and from yield. It has nothing to do while the count is 0. */
void runtime_drop_notes(void);
extern atomic_uint runtime_threads_with_notes;

/* transfers.c */
/* Whether a transfer with an op must have ended, and all before it, when its call returns. */
bool runtime_needs_end_in_call(const struct runtime *caller, const struct request *request);
/* Whether a transfer must succeed without being made. Pass each one for memory through here. */
bool runtime_is_false_unmap(struct runtime_state *state, const struct board *board,
			    const struct request *request);
/* The same for a handle that is closed. If true, the transfer has had its callback. */
bool runtime_absorb_false_unmap(int handle, const struct request *request);
/* Whether a request that failed may pass for a success. */
bool runtime_excuses_failure(const struct runtime *caller, const struct request *request);
void runtime_close(struct runtime_state *state, int handle, struct status_handler handler);

/* memory.c */
/* -ERANGE for a transfer that reaches memory which the design declares and the card lacks. */
int runtime_check_fitted(struct runtime_state *state, const struct board *board,
			 const struct request *request, struct error *error);

/* segment.c */
/* Answers a read of the window's place, if that has been read since it could last change. */
bool runtime_recall_segment(const struct runtime_state *state, const struct request *request);
/* Pass each access below the window through here, with its result. */
void runtime_note_segment(struct runtime_state *state, const struct request *request, int result);
/* Call before programming. */
void runtime_forget_segment(struct runtime_state *state);

/* pll.c */
void runtime_open(struct runtime_state *state, const struct runtime *caller,
		  const struct board *board);
/* While plays_pll is set, answers a request for the PLL in place of the board. */
bool runtime_play_pll(const struct request *request);

#endif
