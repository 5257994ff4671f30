/* SPDX-License-Identifier: MIT */
/*
 * A board as the runtime holds it: a handle, two callbacks and the threads that
 * call them.
 *
 * A session's lock is never held during an ioctl or a callback. Each channel has
 * a lock too. The order of the others is list_lock, then process_lock. The runtime's
 * own lock comes before them all.
 */
#ifndef MMD_SESSION_H
#define MMD_SESSION_H

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include "mmd/call.h"
#include "mmd/core/channel.h"
#include "mmd/core/design.h"
#include "mmd/core/pll.h"
#include "mmd/runtime/runtime.h"

/* One that is running. It lives on its thread's stack. */
struct callback {
	uint64_t number;
	struct thread_state before;
	TAILQ_ENTRY(callback) link;
};

struct thread {
	pthread_t id;
	bool started;
};

struct queue {
	struct session *session;
	STAILQ_HEAD(, request) requests; /* the first stays while it runs */
	pthread_cond_t work;
	struct thread worker;
};

/* The place of one direction's host channel. */
struct channel_slot {
	pthread_mutex_t lock;
	struct channel channel;
	int handle; /* the latest */
	bool open;
};

enum programming {
	PROGRAMMING_NONE,
	PROGRAMMING_DRAINS, /* transfers that are queued from now on wait for its end */
	PROGRAMMING_LOADS,  /* the gate is shut */
};

/* What lasts from one open to its close. */
struct session {
	struct board board; /* needs the gate, or the lock while programming does not load */
	const char *name;
	int numa_node;
	int handle;
	struct runtime_state runtime;

	pthread_mutex_t *lock;
	pthread_cond_t changed;
	unsigned int users;   /* calls in progress */
	unsigned int in_gate; /* threads that use the board now */
	uint64_t last_number; /* of a request or a callback */
	enum programming programming;
	uint64_t last_unheld;		  /* the last request that came before programming */
	bool gave_complement;		  /* of the handle, as the result of failed programming */
	int64_t closing_since_ms;	  /* 0 unless a close is under way */
	bool stopping;			  /* the threads are to end */
	TAILQ_HEAD(, callback) callbacks; /* oldest first */

	struct {
		struct status_handler now;
		unsigned int owed; /* callbacks that have their handler and have not ended */
	} status;
	struct queue reads, writes;
	unsigned int idle_waiters; /* for both queues to empty */

	aocl_mmd_interrupt_handler_fn interrupt_handler;
	void *interrupt_data;
	struct thread listener;
	bool delivering;
	bool *dismissed;     /* the listener's own flag, while it waits for the runtime's lock */
	unsigned int pauses; /* in force now */
	unsigned int pauses_ever;

	struct channel_slot channels[2]; /* by direction */

	struct {
		bool plays_blank;
		struct design_place hidden_hash; /* of size 0 while the hash shows */
	} reload;				 /* needs the gate */
};

/* session.c: handles */
/* Where to open a board of the list without claiming it. */
int session_board_id(const char *name, struct board_id *id, struct error *error);
int session_open(const char *name, const struct runtime *caller, struct error *error);
/*
 * For a board that needs programming, session_open() gives the complement of a
 * handle. This claims the board under that handle, and ignores any other handle.
 */
int session_open_for_repair(int handle, struct error *error);
/* Turns the result of failed programming back into its handle. Returns any other as it is. */
int session_plain_handle(int handle);
int session_close(int handle, struct error *error);
/* NULL for a bad handle. Otherwise a close waits for session_put(). */
struct session *session_get(int handle, bool through_gate, struct error *error);
void session_put(struct session *session, bool through_gate);

/* threads.c: how callers, callbacks and the library's threads wait for each other */
void threads_init(struct session *session);
int thread_start(const struct session *session, struct thread *thread, const char *name,
		 void *(*run)(void *), void *arg, struct error *error);
/* Fails inside a callback, where waiting for callbacks to end would deadlock. */
int thread_may_wait(const char *call, struct error *error);
/* With the lock held. Fails with -ETIMEDOUT if a callback does not return. */
int thread_await(struct session *session, bool (*ready)(const struct session *),
		 struct error *error);
/* These four need the lock. Inside the gate, programming leaves the board alone. */
void gate_enter(struct session *session); /* waits while it loads */
void gate_leave(struct session *session);
/* These surround the call of a handler, for which the lock must be dropped. */
void callback_begin(struct session *session, struct callback *callback);
void callback_end(struct session *session, struct callback *callback);

/* status.c: the status callback */
int status_set_handler(struct session *session, struct status_handler handler, struct error *error);
/* These three need the lock. A promise is followed by one of the others. */
struct status_handler status_promise(struct session *session);
void status_deliver(struct session *session, struct status_handler handler, aocl_mmd_op_t op,
		    int status); /* drops the lock meanwhile */
void status_withdraw(struct session *session, struct status_handler handler);

/* queue.c: transfers */
void queues_init(struct session *session);
/* Prints its own failure. A request with no op needs the gate, and one with an op must be outside.
 */
int queues_submit(struct session *session, struct request *request);
/* These three need the lock. */
bool queues_idle(const struct session *session);
bool queues_drained_for_programming(const struct session *session);
void queues_wake(struct session *session);
void queues_stop(struct session *session);

/* reload.c: getting the caller to load its design anew */
/* Whether a runtime can open the board despite its fault, and cure that by programming. */
bool reload_can_repair(const struct board *board);
void reload_begin(struct session *session);
/* Call when an image has been loaded. */
void reload_end(struct session *session);
/* While plays_blank is set, answers for the registers of a design that is broken. */
bool reload_play_blank(const struct session *session, const struct request *request);
/* While a hash is hidden, call after each register access. It may change what was read. */
int reload_hide_hash(const struct session *session, const struct request *request,
		     struct error *error);

/* interrupt.c: the interrupt callback */
int interrupt_set_handler(struct session *session, aocl_mmd_interrupt_handler_fn handler,
			  void *data, struct error *error);
/* These two need the lock. No callback starts between them, but one may still be delivering. */
void interrupt_pause(struct session *session);
void interrupt_resume(struct session *session);
/* Call after the board's release, which ends the listener's wait. */
void interrupt_stop(struct session *session);

#endif
