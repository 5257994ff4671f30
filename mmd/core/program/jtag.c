// SPDX-License-Identifier: MIT
#include "mmd/core/program/jtag.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "mmd/core/clock.h"

/* For the host's hot-plug delays, the probe, and udev's setting of permissions. */
#define RETURN_WAIT_S 30
#define POLL_US 100000

#define GRANT_PATH "/dev/" ACLHOST_GRANT_NODE
#define UNPROTECTED \
	"the slot's PCIe errors cannot be masked, so the host may restart when JTAG takes the link down"

static struct line user_name(void)
{
	struct passwd entry, *found = NULL;
	char buffer[1024];

	getpwuid_r(getuid(), &entry, buffer, sizeof(buffer), &found);
	return line_format("%s", found ? found->pw_name : "USER");
}

static int open_grant(void)
{
	return open(GRANT_PATH, O_WRONLY | O_CLOEXEC);
}

int jtag_check_grant(bool root_only, struct error *error)
{
	int grant;

	if (root_only)
		return error_set(
			error, EACCES,
			"compile for the board's base, or ask the operator to load yours",
			"JTAG is reserved for root on this host (module parameter jtag_root_only)");
	grant = open_grant();
	if (grant >= 0) {
		close(grant);
		return 0;
	}
	if (errno == ENOENT)
		return error_set(
			error, EACCES,
			"ask the operator to load your base, or to give the container that device and run 'sudo usermod -aG " ACLHOST_GRANT_NAME
			" USER'",
			"JTAG is not granted here, where " GRANT_PATH " is missing");
	return error_set(
		error, EACCES,
		NEXT_STEP(
			"compile for the board's base, or ask the operator to load yours, or to run 'sudo usermod -aG " ACLHOST_GRANT_NAME
			" %s' and then log in again",
			user_name().text),
		"JTAG is not granted to you (" GRANT_PATH ": %s)", strerror(errno));
}

int jtag_check_allowed(const struct board *board, struct error *error)
{
	if (board->info.caps & ACLHOST_CAP_JTAG)
		return 0;
	return jtag_check_grant(!(board->info.caps & ACLHOST_CAP_JTAG_GRANT), error);
}

/* Returns a negative errno on failure. Root needs no grant, so the driver judges its lack. */
static int call_with_grant(const struct board *board, unsigned long command, void *request,
			   int32_t *grant)
{
	int ret;

	*grant = open_grant();
	ret = ioctl(board->fd, command, request);
	if (ret < 0)
		ret = -errno;
	if (*grant >= 0)
		close(*grant);
	return ret;
}

static int begin(const struct board *board, uint32_t flags, struct error *error)
{
	struct aclhost_jtag request = { .size = sizeof(request),
					.flags = flags | ACLHOST_JTAG_GRANT };
	int ret = call_with_grant(board, ACLHOST_IOCTL_BEGIN_JTAG, &request, &request.grant);

	if (ret >= 0)
		return ret;
	if (ret == -EBUSY)
		return error_set(error, EBUSY, "wait for quartus_pgm to end",
				 "%s: an earlier JTAG programmer is still at work on this slot",
				 board->id.name);
	if (ret == -EOPNOTSUPP)
		return error_set(
			error, EOPNOTSUPP,
			NEXT_STEP(
				"compile for the board's base, or ask the operator to take that risk with 'aclhost program --jtag %s FILE.aocx'",
				board->id.name),
			UNPROTECTED);
	return board_fail(board, -ret, "begin JTAG programming", error);
}

int jtag_check_host(struct board *board, bool by_name, struct error *error)
{
	int ret = begin(board, ACLHOST_JTAG_TRY | (by_name ? ACLHOST_JTAG_UNPROTECTED : 0), error);

	return ret ?: board_query(board, &board->info, error);
}

void jtag_warn_if_unmasked(const struct board *board)
{
	if (!(board->info.caps & ACLHOST_CAP_MASK_ERRORS))
		fprintf(stderr,
			"aclhost: warning: %s: " UNPROTECTED
			"; if it does, turn off fatal PCIe errors for this slot in the firmware setup\n",
			board->id.name);
}

int jtag_begin(const struct board *board, bool by_name, struct error *error)
{
	return begin(board, by_name ? ACLHOST_JTAG_UNPROTECTED : 0, error);
}

int jtag_record_quartus(struct board *board, struct span version, struct error *error)
{
	struct aclhost_quartus_version request = { .size = sizeof(request),
						   .flags = ACLHOST_JTAG_GRANT };
	int ret;

	if (version.size)
		memcpy(request.text, version.data, MIN(version.size, sizeof(request.text) - 1));
	ret = call_with_grant(board, ACLHOST_IOCTL_SET_QUARTUS_VERSION, &request, &request.grant);
	if (ret && ret != -EOPNOTSUPP)
		return board_fail(board, -ret, "record the Quartus version", error);
	return board_query(board, &board->info, error);
}

/* The address is what stays: the new device file may have another name. */
static int claim_at(struct board *board, const char *address, struct error *error)
{
	struct board_id *ids;
	int count = scan_boards(&ids, error);
	int ret = count < 0 ? count
			    : error_set(error, ENODEV,
					"run 'echo 1 | sudo tee /sys/bus/pci/rescan', or reboot",
					"it is not on the bus");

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

	/* While the guard lasts, the driver keeps the new device file for us. */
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
