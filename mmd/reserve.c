// SPDX-License-Identifier: MIT
#include "mmd/reserve.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mmd/board_list.h"
#include "mmd/core/clock.h"
#include "mmd/core/heat.h"
#include "mmd/core/select.h"
#include "mmd/session.h"

#define RETRY_US 100000

pthread_mutex_t process_lock = PTHREAD_MUTEX_INITIALIZER;

static int files[MAX_BOARDS];
static int file_count;

void reserve_drop_all(void)
{
	while (file_count)
		close(files[--file_count]);
}

/* Only a claim makes the driver look at the board anew. */
static int examine(struct board *board, bool broken, struct error *error)
{
	int ret = board_reserve(board, error) ?: board_claim(board, 0, error);

	if (ret)
		return ret;
	if (broken && reload_can_repair(board))
		ret = board_check_heat(board, error);
	else
		ret = design_check_for_job(board, error);
	board_release(board);
	board->claimed = false;
	board->info.holder.held = false;
	return ret;
}

/* Otherwise adds to a text about the boards that could not be had. */
static int try_board(const struct board_id *id, bool broken, struct line *others,
		     struct error *error)
{
	char holder[HOLDER_TEXT_SIZE];
	struct board board;
	int ret = board_open(&board, id, error);
	const char *comma = *others->text ? ", " : "";

	/* A job repairs a board whose design is broken, but a whole one comes first. */
	if (!ret && broken != (board.info.fault == ACLHOST_FAULT_IMAGE && runtime_is_present() &&
			       reload_can_repair(&board))) {
		board_close(&board);
		return -EAGAIN;
	}
	if (ret && broken)
		return ret;
	if (!ret)
		ret = board.info.fault && !broken ? -EIO : examine(&board, broken, error);
	if (!ret) {
		files[file_count++] = board.fd;
		return 0;
	}
	board_holder_text(&board.info.holder, holder);
	if (board.info.holder.held)
		*others =
			line_format("%s%s%s is held by %s", others->text, comma, id->name, holder);
	else
		*others = line_format("%s%s%s %s", others->text, comma, id->name,
				      ret == -ERANGE ? "is too hot" : "has a fault");
	board_close(&board);
	return ret;
}

/* All or none, or two processes could each wait for ever with half of what they need. */
static int try_boards(struct board_id *ids, int count, int wanted, struct line *others,
		      struct error *error)
{
	static struct board_id chosen[MAX_BOARDS];
	int ret = 0, found;

	*others->text = '\0';
	pthread_mutex_lock(&process_lock);
	for (int i = 0; i < 2 * count && file_count < wanted && ret != -EMFILE; i++) {
		chosen[file_count] = ids[i % count];
		ret = try_board(&ids[i % count], i >= count, others, error);
	}
	found = file_count;
	if (found < wanted)
		reserve_drop_all();
	for (int i = 0; i < file_count; i++)
		ids[i] = chosen[i];
	pthread_mutex_unlock(&process_lock);
	return ret == -EMFILE ? ret : found;
}

int reserve_boards(struct board_id *ids, int count, int wanted, struct error *error)
{
	int seconds = visible_wait_seconds(getenv(WAIT_VARIABLE), error), found;
	/* Even unasked, outlast a program that has a board only to read its name. */
	int64_t deadline = clock_ms() + (seconds < 0 ? BOARD_CLAIM_WAIT_MS : seconds * 1000L);
	bool announce = seconds > 0;
	struct line others;

	if (seconds == -EINVAL)
		return error_wrap(error, EINVAL, "no board is listed, because ");
	if (wanted > count || wanted > MAX_BOARDS)
		return error_set(
			error, ENOENT, "see 'aclhost list'",
			"%s asks for %d of the %d boards that this process may open, so no board is listed",
			VISIBLE_VARIABLE, wanted, count);
	while ((found = try_boards(ids, count, wanted, &others, error)) >= 0 && found < wanted) {
		if (clock_ms() >= deadline)
			return error_set(
				error, EBUSY,
				NEXT_STEP("try later, or set %s to how long the program may wait",
					  WAIT_VARIABLE),
				"%s asks for %d free board%s and found %d, so no board is listed: %s",
				VISIBLE_VARIABLE, wanted, wanted == 1 ? "" : "s", found,
				others.text);
		if (announce)
			fprintf(stderr, "aclhost: waiting up to %d s for a free board: %s\n",
				seconds, others.text);
		announce = false;
		/* Uneven, so that two processes which got in each other's way part. */
		usleep(RETRY_US + (useconds_t)(clock_ns() % RETRY_US));
	}
	return found;
}

int reserve_open(int index, struct board *board, const struct board_id *id, struct error *error)
{
	int ret = board_open(board, id, error);

	if (!ret && index < file_count)
		dup3(files[index], board->fd, O_CLOEXEC);
	return ret;
}

void reserve_follow(int index, struct board *board)
{
	struct error ignored;

	if (index < file_count && board->claimed && !board_reserve(board, &ignored))
		dup3(board->fd, files[index], O_CLOEXEC);
}
