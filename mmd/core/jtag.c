// SPDX-License-Identifier: MIT
#include "mmd/core/jtag.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "mmd/core/clock.h"

/* For the host's hot-plug delays, the probe, and udev's setting of permissions. */
#define RETURN_WAIT_S 30
#define POLL_US 100000

int jtag_check_allowed(const struct board *board, struct error *error)
{
	if (board->info.caps & ACLHOST_CAP_JTAG)
		return 0;
	return error_set(
		error, EACCES,
		"JTAG is reserved for root on this host (module parameter jtag_root_only); compile for the board's base, or ask the operator to load yours");
}

void jtag_warn_if_unmasked(const struct board *board)
{
	if (!(board->info.caps & ACLHOST_CAP_MASK_ERRORS))
		fprintf(stderr,
			"aclhost: warning: %s: the kernel does not control PCIe error reporting here, so the host may restart when JTAG takes the link down; if it does, turn off fatal PCIe errors for this slot in the firmware setup\n",
			board->id.name);
}

int jtag_begin(const struct board *board, struct error *error)
{
	struct aclhost_jtag request = { .size = sizeof(request) };
	int guard = ioctl(board->fd, ACLHOST_IOCTL_BEGIN_JTAG, &request);

	if (guard >= 0)
		return guard;
	if (errno == EBUSY)
		return error_set(
			error, EBUSY,
			"%s: an earlier JTAG programmer is still at work on this slot; wait for quartus_pgm to end",
			board->id.name);
	return board_fail(board, errno, "begin JTAG programming", error);
}

/* The address is what stays: the new node may have another name. */
static int claim_at(struct board *board, const char *address, struct error *error)
{
	struct board_id *ids;
	int count = scan_boards(&ids, error);
	int ret =
		count < 0
			? count
			: error_set(
				  error, ENODEV,
				  "it is not on the bus; run 'echo 1 | sudo tee /sys/bus/pci/rescan', or reboot");

	for (int i = 0; i < count; i++)
		if (!strcmp(ids[i].address, address))
			ret = board_open(board, &ids[i], error);
	free(ids);
	if (ret)
		return ret;
	ret = board_claim(board, 0, error);
	if (ret)
		board_close(board);
	return ret;
}

static int reclaim(struct board *board, struct error *error)
{
	int64_t deadline = clock_ms() + RETURN_WAIT_S * 1000L;
	struct board found = { .fd = -1 };
	int ret;

	while ((ret = claim_at(&found, board->id.address, error)) && clock_ms() < deadline)
		usleep(POLL_US);
	if (ret)
		return error_wrap(
			error, -ret,
			"%s: the host removed the board when its link dropped, and it was not back within %d s: ",
			board->id.name, RETURN_WAIT_S);

	/* Other threads know the descriptor by its number. */
	if (dup3(found.fd, board->fd, O_CLOEXEC) < 0) {
		ret = board_fail(board, errno, "take the board back", error);
		board_close(&found);
		return ret;
	}
	close(found.fd);
	board->id = found.id;
	board->info = found.info;
	return 0;
}

static bool was_removed(struct board *board)
{
	struct error ignored;

	return !board_query(board, &board->info, &ignored) &&
	       board->info.fault == ACLHOST_FAULT_REMOVED;
}

int jtag_end(struct board *board, int guard, struct error *error)
{
	int ret = 0;

	/* While the guard lasts, the driver keeps the new node for us. */
	if (was_removed(board))
		ret = reclaim(board, error);

	/* Closing would not do: a jtagd that the programmer started may have the guard too. */
	ioctl(guard, ACLHOST_IOCTL_END_JTAG, 0);
	close(guard);

	if (!ret)
		ret = board_query(board, &board->info, error);
	if (!ret && board->info.fault == ACLHOST_FAULT_REMOVED)
		ret = reclaim(board, error);
	if (ret || !board->info.fault)
		return ret;
	board_explain_fault(&board->info, error);
	return error_wrap(error, EIO, "%s: after JTAG programming, ", board->id.name);
}
