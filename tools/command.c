// SPDX-License-Identifier: MIT
#include "tools/command.h"

#include <errno.h>

#include "tools/lib/output.h"

#define MAX_EXPECTED_BOARDS 1024

bool as_json;

int parse_expected_boards(const char *value, long *count, struct error *error)
{
	*count = count_parse(value, MAX_EXPECTED_BOARDS);
	if (*count)
		return 0;
	return error_set(error, EINVAL, NULL, "--expect takes 1 to %d boards, not '%.64s'",
			 MAX_EXPECTED_BOARDS, value);
}

struct line command_synopsis(const struct command *command)
{
	struct line line = line_format("[OPTION]...");

	for (int i = MAX_OPERANDS - 1; i >= 0; i--)
		if (command->operands[i])
			line = line_format("%s %s", command->operands[i], line.text);
	return line;
}

struct line option_synopsis(const struct command_option *option)
{
	if (!option->value)
		return line_format("--%s", option->name);
	if (option->value[0] == '[')
		return line_format("--%s[=%s", option->name, option->value + 1);
	return line_format("--%s %s", option->name, option->value);
}
