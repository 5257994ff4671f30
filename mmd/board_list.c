// SPDX-License-Identifier: MIT
#include "mmd/board_list.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mmd/core/board.h"
#include "mmd/core/board_types.h"
#include "mmd/core/select.h"
#include "mmd/core/span.h"
#include "mmd/reserve.h"

/* Not process_lock, because making the list may wait long for a free board. */
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static struct board_id boards[MAX_BOARDS];
static int board_count;
static bool made;

/* A list that lacks a board for such a reason would stay wrong after the reason has passed. */
static bool is_shortage(int result)
{
	return result == -EMFILE || result == -ENFILE || result == -ENOMEM;
}

/* Being denied a device file is how a job is kept from a board. Any other failure is news. */
static int keep_usable(struct board_id *ids, int count, struct error *error)
{
	int kept = 0;

	for (int i = 0; i < count; i++) {
		struct board board;
		int ret = board_open(&board, &ids[i], error);

		if (is_shortage(ret))
			return ret;
		if (ret == -EPROTO || ret == -EIO)
			error_report(ret, error);
		if (ret)
			continue;
		board_close(&board);
		ids[kept++] = ids[i];
	}
	return kept;
}

/* These survey the host's OpenCL devices through hwloc, and would keep a board from their ranks. */
static bool is_launcher(void)
{
	static const char *const names[] = { "mpirun", "mpiexec", "orterun", "orted",
					     "prte",   "prted",	  "prterun", "hydra_pmi_proxy" };
	/* Distributions add the maker, as in mpirun.openmpi. */
	size_t length = strcspn(program_invocation_short_name, ".");

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (span_equals((struct span){ program_invocation_short_name, length },
				span_of(names[i])))
			return true;
	return false;
}

static int apply_override(int count, struct error *error)
{
	int limit = error_report(visible_limit(count, getenv(OVERRIDE_VARIABLE), error), error);

	return limit < 0 ? count : limit;
}

static int choose_boards(struct board_id **ids, struct error *error)
{
	const char *choice = getenv(VISIBLE_VARIABLE);
	int count = scan_boards(ids, error), wanted;

	if (count >= 0)
		count = keep_usable(*ids, count, error);
	wanted = count < 0 ? count : visible_free_count(choice, error);
	if (wanted < 0)
		return wanted;
	if (wanted)
		return is_launcher()
			       ? 0
			       : reserve_boards(*ids, count, apply_override(wanted, error), error);
	count = visible_select(*ids, count, choice, error);
	return count < 0 ? count : apply_override(count, error);
}

static void make_list(void)
{
	struct board_id *ids;
	struct error error;
	int count = error_report(choose_boards(&ids, &error), &error);

	for (; board_count < count && board_count < MAX_BOARDS; board_count++)
		boards[board_count] = ids[board_count];
	free(ids);
	made = !is_shortage(count);
}

void list_after_fork(void)
{
	pthread_mutex_init(&process_lock, NULL);
	pthread_mutex_init(&list_lock, NULL);
	reserve_drop_all();
}

int list_count(void)
{
	int count;

	pthread_mutex_lock(&list_lock);
	if (!made)
		make_list();
	count = board_count;
	pthread_mutex_unlock(&list_lock);
	return count;
}

const struct board_id *list_board(int index)
{
	return &boards[index];
}

int list_find(const char *name, struct error *error)
{
	char buffer[BOARD_NAME_SIZE];
	int count = list_count();

	for (int i = 0; name && i < count; i++)
		if (!strcmp(board_current_name(name, buffer), boards[i].name))
			return i;
	return error_set(error, ENOENT,
			 NEXT_STEP("see 'aclhost list'%s",
				   getenv(VISIBLE_VARIABLE) ? " and " VISIBLE_VARIABLE : ""),
			 "this process has no board named '%.64s'", name ? name : "");
}

/* The runtime has one vendor's name for all of a library's boards. */
const char *list_vendor(void)
{
	static char vendor[sizeof(((struct aclhost_info *)0)->vendor)];
	int count = list_count();
	bool known;

	pthread_mutex_lock(&list_lock);
	known = *vendor;
	for (int i = 0; !known && i < count; i++) {
		struct board board;
		struct error ignored;

		if (board_open_read_only(&board, &boards[i], &ignored))
			continue;
		board_close(&board);
		snprintf(vendor, sizeof(vendor), "%s",
			 *vendor && strcmp(vendor, board_vendor(&board.info)) != 0
				 ? REFERENCE_VENDOR
				 : board_vendor(&board.info));
	}
	known = *vendor;
	pthread_mutex_unlock(&list_lock);
	return known ? vendor : REFERENCE_VENDOR;
}
