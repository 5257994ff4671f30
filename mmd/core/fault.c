// SPDX-License-Identifier: MIT
/* Words for what the driver reports. */
#include "mmd/core/board.h"

#include <errno.h>
#include <stdio.h>

#define PROGRAM "'aclhost program %s FILE.aocx'"

static int explain_guard(const struct aclhost_info *info, struct error *error)
{
	char owner[HOLDER_TEXT_SIZE];

	if (!info->guard.held)
		return error_set(error, EIO, "wait for quartus_pgm to end",
				 "the board is being programmed over JTAG");
	board_holder_text(&info->guard, owner);
	return error_set(
		error, EIO,
		NEXT_STEP(
			"wait for quartus_pgm to end, and if the board is still offline then, run 'echo none | sudo tee /sys/class/aclhost/%s/jtag_guard'",
			info->name),
		"the board is being programmed over JTAG, which %s began", owner);
}

int board_explain_fault(const struct aclhost_info *info, struct error *error)
{
	const char *name = info->name;

	/* No default, so that the compiler notices a fault without a text. */
	switch ((enum aclhost_fault)info->fault) {
	case ACLHOST_FAULT_NONE:
		return error_set(error, EIO, NULL, "the board has no fault");
	case ACLHOST_FAULT_REMOVED:
		return error_set(error, EIO, "see 'aclhost list', then restart the job",
				 "the board was removed or unbound from the driver");
	case ACLHOST_FAULT_LINK:
		return error_set(
			error, EIO,
			NEXT_STEP(
				"if JTAG programming failed, run " PROGRAM
				", else try 'aclhost reset %s', then check the card's power and seating, and reboot",
				name, name),
			"the PCIe link is down and registers read as all ones");
	case ACLHOST_FAULT_BUS_ERROR:
		return error_set(
			error, EIO,
			NEXT_STEP(
				"see the kernel log, then restart the job; if the fault stays, have Linux find the card anew with 'echo 1 | sudo tee /sys/class/aclhost/%s/device/remove /sys/bus/pci/rescan'",
				name),
			"a PCIe error was reported");
	case ACLHOST_FAULT_RESET:
		return error_set(error, EIO, "restart the job", "the board was reset while in use");
	case ACLHOST_FAULT_SUSPEND:
		return error_set(error, EIO, "restart the job",
				 "the host was suspended while the board was in use");
	case ACLHOST_FAULT_DMA_STALL:
		return error_set(error, EIO,
				 NEXT_STEP("run 'aclhost reset %s', and if that fails, " PROGRAM
					   ", which uses JTAG, or power-cycle the host",
					   name, name),
				 "the DMA engine stalled");
	case ACLHOST_FAULT_MEMORY:
		return error_set(
			error, EIO,
			NEXT_STEP(
				"check the memory modules, then run 'aclhost reset %s' or power-cycle the host",
				name),
			"board memory failed calibration");
	case ACLHOST_FAULT_IMAGE:
		return error_set(error, EIO, NEXT_STEP("load a good image with " PROGRAM, name),
				 "a partial reconfiguration failed");
	case ACLHOST_FAULT_VERSION:
		return error_set(
			error, EIO,
			NEXT_STEP("load a supported OpenCL base image over JTAG with " PROGRAM,
				  name),
			"the base image has an unknown version");
	case ACLHOST_FAULT_CLOCK:
		return error_set(error, EIO,
				 NEXT_STEP("run " PROGRAM
					   ", which uses JTAG, or power-cycle the host",
					   name),
				 "the kernel clock's PLL is not locked");
	case ACLHOST_FAULT_KERNELS:
		return error_set(
			error, EIO,
			NEXT_STEP(
				"load a good image with " PROGRAM
				", and if that fails, run 'aclhost reset %s' or power-cycle the host",
				name, name),
			"the kernels stay in reset, or their interface is of an unknown version");
	case ACLHOST_FAULT_JTAG:
		return explain_guard(info, error);
	}
	return error_set(error, EIO, "see the kernel log",
			 "the driver reports a fault that this version does not know");
}

int board_check_fault(const struct board *board, struct error *error)
{
	if (!board->info.fault)
		return 0;
	board_explain_fault(&board->info, error);
	return error_wrap(error, EIO, "%s: ", board->id.name);
}

int board_refuse_used_design(const struct board *board, struct error *error)
{
	return error_set(
		error, EACCES,
		NEXT_STEP(
			"load it anew with 'aclhost program %s FILE.aocx', or let the runtime program the board",
			board->id.name),
		"%s: another user has run the loaded design, whose on-chip memory may hold their data",
		board->id.name);
}

void board_holder_text(const struct aclhost_holder *holder, char text[HOLDER_TEXT_SIZE])
{
	char raw[HOLDER_TEXT_SIZE];
	int width = sizeof(holder->command);

	if (holder->pid)
		snprintf(raw, sizeof(raw), "%.*s (pid %d, uid %u)", width, holder->command,
			 holder->pid, holder->uid);
	else
		snprintf(raw, sizeof(raw), "%.*s (in another PID namespace, uid %u)", width,
			 holder->command, holder->uid);
	text_escape(text, HOLDER_TEXT_SIZE, raw);
}
