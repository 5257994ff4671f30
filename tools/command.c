// SPDX-License-Identifier: MIT
#include "tools/command.h"

#include <glib.h>

bool as_json;

char *command_synopsis(const struct command *command)
{
	GString *text = g_string_new(command->name);

	for (int i = 0; i < MAX_OPERANDS && command->operands[i]; i++)
		g_string_append_printf(text, " %s", command->operands[i]);
	g_string_append(text, " [OPTION]...");
	return g_string_free(text, FALSE);
}

char *option_synopsis(const struct command_option *option)
{
	if (!option->value)
		return g_strdup_printf("--%s", option->name);
	if (option->value[0] == '[')
		return g_strdup_printf("--%s[=%s", option->name, option->value + 1);
	return g_strdup_printf("--%s %s", option->name, option->value);
}
