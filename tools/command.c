// SPDX-License-Identifier: MIT
#include "tools/command.h"

bool as_json;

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
