// SPDX-License-Identifier: MIT
#include "tools/command.h"

extern const struct command list_command, doctor_command, diagnose_command, inspect_command,
	program_command, flash_command, bench_command, tune_command, install_command,
	uninstall_command, monitor_command, scrub_command, report_command, reset_command,
	adopt_command, cdi_command;

const struct command *const commands[] = {
	&list_command,
	&doctor_command,
	&diagnose_command,
	&inspect_command,
	&program_command,
	&flash_command,
	&bench_command,
	&tune_command,
	&adopt_command,
	&install_command,
	&uninstall_command,
	&monitor_command,
	&scrub_command,
	&report_command,
	&reset_command,
	&cdi_command,
	NULL,
};
