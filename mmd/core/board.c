// SPDX-License-Identifier: MIT
/* Opening, claiming and questioning a board. */
#include "mmd/core/board.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "mmd/core/clock.h"
#include "mmd/core/variable.h"

static int refuse_access(const struct board_id *id, struct error *error)
{
	return error_set(error, EACCES, "'aclhost doctor' says how to get it",
			 "no permission to read and write /dev/%s", id->name);
}

static int open_node(const struct board_id *id, int mode, struct error *error)
{
	struct stat node;
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/dev/%s", id->name);
	if (stat(path, &node))
		return error_set(
			error, ENOENT,
			"check that the board is bound, and in a container pass this device file in",
			"%s: %m", path);
	/* Opening somebody else's device may have effects, so look first. */
	if (!S_ISCHR(node.st_mode) || !scan_owns_device(id, node.st_rdev))
		return error_set(error, ENXIO,
				 "make or pass in the device file again, and restart the program",
				 "%s is not the device of the board at %s", path, id->address);

	fd = open(path, mode | O_CLOEXEC);
	if (fd >= 0)
		return fd;
	if (errno == EACCES || errno == EPERM)
		return refuse_access(id, error);
	if (errno == EMFILE || errno == ENFILE)
		return error_set(error, EMFILE, "close files, or raise the limit with 'ulimit -n'",
				 "cannot open %s: %m", path);
	return error_set(error, EIO, "see the kernel log", "cannot open %s: %m", path);
}

static int open_as(struct board *board, const struct board_id *id, int mode, struct error *error)
{
	int ret = open_node(id, mode, error);

	*board = (struct board){ .fd = ret, .id = *id };
	if (variable_level("ACLHOST_CHECKED_READS"))
		board->read_flags = ACLHOST_TRANSFER_CHECKED;
	if (ret < 0)
		return ret;

	ret = board_query(board, &board->info, error);
	if (ret)
		board_close(board);
	return ret;
}

int board_open(struct board *board, const struct board_id *id, struct error *error)
{
	return open_as(board, id, O_RDWR, error);
}

int board_open_read_only(struct board *board, const struct board_id *id, struct error *error)
{
	return open_as(board, id, O_RDONLY, error);
}

void board_close(struct board *board)
{
	if (board->fd < 0)
		return;
	board_release(board);
	close(board->fd);
	board->fd = -1;
	board->claimed = false;
}

int board_query(const struct board *board, struct aclhost_info *info, struct error *error)
{
	/* Other threads may be reading *info, so it must never be blank. */
	struct aclhost_info reply = { .size = sizeof(reply) };

	/* An older module would keep none of the promises about other users and the clock. */
	if (ioctl(board->fd, ACLHOST_IOCTL_GET_INFO, &reply) ||
	    reply.interface_version < ACLHOST_INTERFACE_VERSION)
		return error_set(
			error, EPROTO,
			"install the module and the library of one release, and reload the module",
			"%s: the loaded module does not understand version %d of the driver's interface, which this library uses",
			board->id.name, ACLHOST_INTERFACE_VERSION);
	*info = reply;
	return 0;
}

static int refuse_busy(const struct board *board, struct error *error)
{
	char holder[HOLDER_TEXT_SIZE];

	board_holder_text(&board->info.holder, holder);
	return error_set(error, EBUSY,
			 board->info.holder.pid
				 ? NEXT_STEP("wait for it to end, or end it with 'kill %d'",
					     board->info.holder.pid)
				 : "wait for it to end, or end it",
			 "%s is held by %s", board->id.name, holder);
}

int board_claim(struct board *board, unsigned int wait_ms, struct error *error)
{
	int64_t deadline = clock_ms() + wait_ms;
	struct aclhost_claim claim;
	int code;

	/* The application's signals neither end the wait nor lengthen it. */
	do {
		int64_t left = deadline - clock_ms();

		claim = (struct aclhost_claim){ .size = sizeof(claim) };
		claim.timeout_ms = (uint32_t)MIN(MAX(left, 0), ACLHOST_MAX_TIMEOUT_MS);
		code = ioctl(board->fd, ACLHOST_IOCTL_CLAIM, &claim) ? errno : 0;
	} while (code == EINTR || (code == EBUSY && claim.timeout_ms == ACLHOST_MAX_TIMEOUT_MS));

	if (code == EBUSY) {
		board->info.holder = claim.holder;
		return refuse_busy(board, error);
	}
	if (code == EBADF)
		return refuse_access(&board->id, error);
	if (code)
		return board_fail(board, code, "claim the board", error);
	board->claimed = true;
	return board_query(board, &board->info, error);
}

int board_reserve(struct board *board, struct error *error)
{
	struct aclhost_claim claim = { .size = sizeof(claim) };

	if (!ioctl(board->fd, ACLHOST_IOCTL_RESERVE, &claim))
		return 0;
	if (errno != EBUSY)
		return board_fail(board, errno, "reserve the board", error);
	board->info.holder = claim.holder;
	return refuse_busy(board, error);
}

/* close() alone would leave the claim with any child that shares the file. */
void board_release(const struct board *board)
{
	if (board->claimed)
		ioctl(board->fd, ACLHOST_IOCTL_RELEASE, 0);
}

struct aclhost_design board_design(const struct board *board)
{
	struct aclhost_design design = { .size = sizeof(design) };

	ioctl(board->fd, ACLHOST_IOCTL_GET_DESIGN, &design);
	return design;
}

int board_temperature(const struct board *board, float *celsius, struct error *error)
{
	struct aclhost_temperature reading = { .size = sizeof(reading) };

	if (!(board->info.caps & ACLHOST_CAP_TEMPERATURE))
		return error_set(error, EOPNOTSUPP, NULL,
				 "%s has no temperature sensor that we can read", board->id.name);
	if (ioctl(board->fd, ACLHOST_IOCTL_GET_TEMPERATURE, &reading)) {
		if (errno != ENODATA)
			return board_fail(board, errno, "read the temperature", error);
		return error_set(error, ENODATA, "run a job or 'aclhost diagnose' on it",
				 "%s has no temperature yet, because its link was down",
				 board->id.name);
	}
	*celsius = (float)reading.millicelsius / 1000;
	return 0;
}

int board_wait_kernel(const struct board *board, struct error *error)
{
	struct aclhost_wait wait = { .size = sizeof(wait), .timeout_ms = ACLHOST_MAX_TIMEOUT_MS };

	if (!ioctl(board->fd, ACLHOST_IOCTL_WAIT_KERNEL, &wait))
		return 1;
	if (errno == ETIMEDOUT || errno == EINTR)
		return 0;
	return board_fail(board, errno, "wait for kernels", error);
}

int board_fail(const struct board *board, int code, const char *action, struct error *error)
{
	const char *name = board->id.name;
	struct aclhost_info info;

	if (code == EFAULT)
		return error_set(error, code, "check its address, length and protection",
				 "%s: cannot %s: bad host buffer", name, action);
	if (code == EILSEQ)
		return error_set(
			error, code,
			NEXT_STEP(
				"run 'aclhost reset %s' or power-cycle the host, and replace the board if that goes on",
				name),
			"%s: cannot %s: the board keeps leaving out part of the data", name,
			action);
	if ((code == EIO || code == ENODEV) && !board_query(board, &info, error) && info.fault) {
		board_explain_fault(&info, error);
		return error_wrap(error, code, "%s: cannot %s: ", name, action);
	}
	return error_set(error, code, "see the kernel log", "%s: cannot %s: %s", name, action,
			 strerror(code));
}
