// SPDX-License-Identifier: MIT
/*
 * Nothing here is torn down at exit: the runtime may leave boards open and call
 * in from its own destructors. The driver cleans up when the process is gone.
 */
#include "mmd/session.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mmd/board_list.h"
#include "mmd/core/clock.h"
#include "mmd/core/design.h"
#include "mmd/core/heat.h"
#include "mmd/core/select.h"
#include "mmd/reserve.h"

/* A handle is generation * MAX_BOARDS + the slot's index. */
#define MAX_GENERATION (INT_MAX / MAX_BOARDS)

/* There is one for each place in the list. */
struct slot {
	pthread_mutex_t lock;
	struct session *owner; /* from the start of open to the end of close; under process_lock */
	struct session *session; /* the same, while its handle is valid */
	struct board_id id;	 /* set if the host may have probed the board anew */
	struct aclhost_holder long_holder;
	int generation;
	int repair_handle;  /* offered by the last open, and not used yet */
	int parents_handle; /* from before a fork */
	const struct runtime *opener;
};

static struct slot slots[MAX_BOARDS] = { [0 ... MAX_BOARDS -
					  1] = { .lock = PTHREAD_MUTEX_INITIALIZER } };

/* A signal handler may have interrupted the holder of the lock. */
static void before_fork(void)
{
	if (!this_thread.in_call)
		pthread_mutex_lock(&process_lock);
}

static void after_fork(void)
{
	if (!this_thread.in_call)
		pthread_mutex_unlock(&process_lock);
}

static void close_file(struct session *session)
{
	if (session->board.fd >= 0)
		close(session->board.fd);
	session->board.fd = -1;
}

/*
 * A child has none of our threads, and must not keep its parent's boards claimed. The sessions
 * stay in memory, because the fork may have come from a callback, which returns into ours.
 */
static void forget_sessions(void)
{
	list_after_fork();
	for (struct slot *slot = slots; slot < slots + MAX_BOARDS; slot++) {
		if (slot->owner) {
			close_file(slot->owner);
			threads_init(slot->owner);
			slot->owner->stopping = true;
		}
		if (slot->session)
			slot->parents_handle = slot->session->handle;
		slot->owner = slot->session = NULL;
		slot->repair_handle = 0;
		pthread_mutex_init(&slot->lock, NULL);
	}
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(before_fork, after_fork, forget_sessions);
}

static struct board_id id_of(struct slot *slot)
{
	struct board_id id;

	pthread_mutex_lock(&slot->lock);
	id = *slot->id.name ? slot->id : *list_board((int)(slot - slots));
	pthread_mutex_unlock(&slot->lock);
	return id;
}

int session_board_id(const char *name, struct board_id *id, struct error *error)
{
	int index = list_find(name, error);

	if (index < 0)
		return index;
	*id = id_of(&slots[index]);
	return 0;
}

/* The runtime opens every board in the list, so only a program that has chosen waits for long. */
static int wait_for_holder(struct board *board, struct error *error)
{
	bool has_chosen = list_count() == 1 || getenv(VISIBLE_VARIABLE);
	struct error wrong;
	int seconds = has_chosen ? visible_wait_seconds(getenv(WAIT_VARIABLE), &wrong) : -ENOENT;

	if (seconds == -EINVAL)
		error_report(seconds, &wrong);
	if (seconds > 0)
		fprintf(stderr, "aclhost: waiting up to %d s, because %s\n", seconds, error->cause);
	return board_claim(board, seconds < 0 ? BOARD_CLAIM_WAIT_MS : (unsigned int)seconds * 1000,
			   error);
}

/*
 * The runtime opens a board for each question about it. A process that looks at a board which
 * another job has for good pays the wait, and is told, only once. Later, the error is empty.
 */
static int claim(struct slot *slot, struct board *board, struct error *error)
{
	const struct aclhost_holder *holder = &board->info.holder;
	int ret = board_claim(board, 0, error);

	if (ret == -EBUSY && !memcmp(holder, &slot->long_holder, sizeof(*holder)))
		return error_set(error, EBUSY, NULL, "%s", "");
	if (ret == -EBUSY)
		ret = wait_for_holder(board, error);
	slot->long_holder = ret == -EBUSY ? *holder : (struct aclhost_holder){ 0 };
	return ret == -EBUSY ? error_set(error, EBUSY, TAKE_A_FREE_BOARD, "%s", error->cause) : ret;
}

static void end_session(struct slot *slot, struct session *session)
{
	pthread_mutex_lock(&slot->lock);
	slot->id = session->board.id;
	pthread_mutex_unlock(&slot->lock);
	board_release(&session->board);
	interrupt_stop(session);
	pthread_cond_destroy(&session->changed);

	pthread_mutex_lock(&process_lock);
	close_file(session);
	slot->owner = NULL;
	pthread_mutex_unlock(&process_lock);
	free(session);
}

static int check_health(struct board *board, const struct runtime *caller, struct error *error)
{
	if (caller->faults && reload_can_repair(board))
		return board_check_heat(board, error);
	/* What the driver knows of the clock may change when it hears of the design. */
	return design_check_for_job(board, error) ?: design_declare_memory(board, error) ?: board_query(board, &board->info, error);
}

static int take_slot(struct slot *slot, struct session *session, struct error *error)
{
	struct board_id id = id_of(slot);
	int ret;

	pthread_mutex_lock(&process_lock);
	if (slot->owner)
		ret = error_set(error, EBUSY, "close it first",
				"%s is already open in this process (pid %d)", session->name,
				getpid());
	else
		ret = reserve_open((int)(slot - slots), &session->board, &id, error);
	if (!ret)
		slot->owner = session;
	pthread_mutex_unlock(&process_lock);
	return ret;
}

static int no_memory(const char *name, struct error *error)
{
	return error_set(error, ENOMEM, "end other programs, and try again",
			 "%s: not enough host memory to open it", name);
}

/* On success the slot is taken, and its board claimed. */
static int begin_session(struct slot *slot, struct session **session, struct error *error)
{
	const char *name = list_board((int)(slot - slots))->name;
	int ret;

	*session = malloc(sizeof(**session));
	if (!*session)
		return no_memory(name, error);
	**session = (struct session){ .name = name, .lock = &slot->lock };
	threads_init(*session);
	ret = take_slot(slot, *session, error);
	if (ret) {
		free(*session);
		return ret;
	}
	ret = claim(slot, &(*session)->board, error);
	if (ret)
		end_session(slot, *session);
	return ret;
}

static int new_handle(struct slot *slot, bool for_repair)
{
	int handle;

	pthread_mutex_lock(&slot->lock);
	slot->generation = slot->generation % MAX_GENERATION + 1;
	handle = slot->generation * MAX_BOARDS + (int)(slot - slots);
	slot->repair_handle = for_repair ? handle : 0;
	pthread_mutex_unlock(&slot->lock);
	return handle;
}

static void channels_init(struct session *session)
{
	for (int i = 0; i < 2; i++) {
		session->channels[i].channel.to_board = i == AOCL_MMD_HOST_TO_DEVICE;
		session->channels[i].handle = i;
		pthread_mutex_init(&session->channels[i].lock, NULL);
	}
}

static void channels_free(struct session *session)
{
	for (int i = 0; i < 2; i++) {
		channel_free(&session->channels[i].channel);
		pthread_mutex_destroy(&session->channels[i].lock);
	}
}

static void publish(struct slot *slot, struct session *session, int handle)
{
	session->handle = handle;
	runtime_open(&session->runtime, slot->opener, &session->board);
	reload_begin(session);
	session->numa_node = session->board.info.numa_node;
	TAILQ_INIT(&session->callbacks);
	queues_init(session);
	channels_init(session);

	pthread_mutex_lock(&slot->lock);
	slot->session = session;
	pthread_mutex_unlock(&slot->lock);
}

int session_open(const char *name, const struct runtime *caller, struct error *error)
{
	int ret = list_find(name, error), handle;
	struct session *session;
	struct slot *slot;

	if (ret < 0)
		return ret;
	if (!caller)
		return no_memory(name, error);
	slot = &slots[ret];
	ret = begin_session(slot, &session, error);
	if (ret)
		return ret;

	slot->opener = caller;
	ret = check_health(&session->board, caller, error);
	handle = new_handle(slot, ret != 0);
	if (ret) {
		/* The runtime never closes after a negative result, so the claim must not stay. */
		end_session(slot, session);
		return ~handle;
	}
	publish(slot, session, handle);
	return handle;
}

static struct slot *slot_by_handle(int handle)
{
	return handle > 0 ? &slots[handle % MAX_BOARDS] : NULL;
}

/* True only once for each handle that was offered. */
static bool use_repair_handle(int handle)
{
	struct slot *slot = slot_by_handle(handle);
	bool offered;

	if (!slot)
		return false;
	pthread_mutex_lock(&slot->lock);
	offered = slot->repair_handle == handle;
	if (offered)
		slot->repair_handle = 0;
	pthread_mutex_unlock(&slot->lock);
	return offered;
}

int session_open_for_repair(int handle, struct error *error)
{
	struct slot *slot = slot_by_handle(handle);
	struct session *session;
	int ret;

	if (!use_repair_handle(handle))
		return 0;
	ret = begin_session(slot, &session, error);
	if (!ret)
		publish(slot, session, handle);
	return ret;
}

static int bad_handle(int handle, struct error *error)
{
	if (handle > 0 && slot_by_handle(handle)->parents_handle == handle)
		return error_set(error, EBADF, "open the board in one process only, after the fork",
				 "handle %d belongs to the parent process, from before a fork",
				 handle);
	return error_set(error, EBADF, "it was closed, or an earlier open or programming failed",
			 "handle %d is not an open board", handle);
}

/* The vendor's library lets its caller close that result. */
int session_plain_handle(int handle)
{
	struct slot *slot = slot_by_handle(~handle);

	if (!slot)
		return handle;
	pthread_mutex_lock(&slot->lock);
	if (slot->session && slot->session->handle == ~handle && slot->session->gave_complement)
		handle = ~handle;
	pthread_mutex_unlock(&slot->lock);
	return handle;
}

/* During a close, the handle is valid only in the callbacks that the close waits for. */
static bool answers_to(const struct session *session, int handle)
{
	return session && session->handle == handle &&
	       (!session->closing_since_ms || this_thread.callback_of == session);
}

struct session *session_get(int handle, bool through_gate, struct error *error)
{
	struct slot *slot = slot_by_handle(handle);
	struct session *session = NULL;

	if (slot) {
		pthread_mutex_lock(&slot->lock);
		if (answers_to(slot->session, handle)) {
			session = slot->session;
			session->users++;
			if (through_gate)
				gate_enter(session);
		}
		pthread_mutex_unlock(&slot->lock);
	}
	if (session)
		return session;
	if (session_plain_handle(handle) != handle)
		error_format(error,
			     "remove the cause that was named then, and start the program again",
			     "%s cannot be used, because programming it failed",
			     list_board(~handle % MAX_BOARDS)->name);
	else
		bad_handle(handle, error);
	return NULL;
}

void session_put(struct session *session, bool through_gate)
{
	pthread_mutex_t *lock = session->lock;

	pthread_mutex_lock(lock);
	if (through_gate)
		gate_leave(session);
	if (!--session->users && session->closing_since_ms)
		pthread_cond_broadcast(&session->changed);
	pthread_mutex_unlock(lock);
}

static bool is_quiet(const struct session *session)
{
	return !session->users && !session->delivering && queues_idle(session);
}

/* With the lock held. On failure the session goes on as before. */
static int wind_down(struct slot *slot, struct session *session, struct error *error)
{
	int ret;

	session->closing_since_ms = clock_ms();
	interrupt_pause(session);
	ret = thread_await(session, is_quiet, error);
	if (ret) {
		session->closing_since_ms = 0;
		interrupt_resume(session);
		return ret;
	}
	slot->session = NULL;
	session->stopping = true;
	pthread_cond_broadcast(&session->changed);
	return 0;
}

int session_close(int handle, struct error *error)
{
	int ret = thread_may_wait("close", error);
	struct session *session;
	struct slot *slot;

	if (ret || use_repair_handle(handle))
		return ret;
	handle = session_plain_handle(handle);
	slot = slot_by_handle(handle);
	if (!slot)
		return bad_handle(handle, error);

	pthread_mutex_lock(&slot->lock);
	session = slot->session;
	ret = answers_to(session, handle) ? wind_down(slot, session, error)
					  : bad_handle(handle, error);
	pthread_mutex_unlock(&slot->lock);
	if (ret)
		return ret;

	queues_stop(session);
	channels_free(session);
	runtime_close(&session->runtime, handle, session->status.now);
	end_session(slot, session);
	return 0;
}
