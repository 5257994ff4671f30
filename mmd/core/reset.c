// SPDX-License-Identifier: MIT
#include "mmd/core/reset.h"

#include <errno.h>
#include <sys/ioctl.h>

int reset_bus(struct board *board, struct error *error)
{
	struct aclhost_reset request = { .size = sizeof(request) };
	int code = ioctl(board->fd, ACLHOST_IOCTL_RESET, &request) ? errno : 0;
	const char *name = board->id.name;
	int ret = board_query(board, &board->info, error);

	if (ret || !code)
		return ret;
	if (code == EXDEV)
		return error_set(
			error, code, "program it over JTAG, or power-cycle the host",
			"%s shares its bus with another device, which a reset would hit too", name);
	if (code == EOPNOTSUPP)
		return error_set(
			error, code, "reset it from the host, or program it over JTAG",
			"%s has no port above it that can reset it, as is usual in a virtual machine",
			name);
	if (code == EAGAIN)
		return error_set(error, code, "try again", "%s: Linux is busy with the device",
				 name);
	if (code == EIO && board->info.fault && board->info.fault != ACLHOST_FAULT_JTAG) {
		board_explain_fault(&board->info, error);
		return error_wrap(error, code, "%s was reset, but ", name);
	}
	return board_fail(board, code, "reset the board", error);
}
