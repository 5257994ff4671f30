// SPDX-License-Identifier: MIT
#include "tools/lib/string_list.h"

GPtrArray *strings_new(void)
{
	return g_ptr_array_new_with_free_func(g_free);
}

bool strings_have(GPtrArray *list, const char *text)
{
	return g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL);
}

void strings_add_once(GPtrArray *list, const char *text)
{
	if (!strings_have(list, text))
		g_ptr_array_add(list, g_strdup(text));
}

char **strings_finish(GPtrArray *list)
{
	g_ptr_array_add(list, NULL);
	return (char **)g_ptr_array_free(list, FALSE);
}

char **lines_of(const char *text)
{
	g_auto(GStrv) all = g_strsplit(text, "\n", -1);
	GPtrArray *lines = strings_new();

	for_each_string(line, all)
		if (*g_strstrip(line))
			g_ptr_array_add(lines, g_strdup(line));
	return strings_finish(lines);
}
