// SPDX-License-Identifier: MIT
#include "tools/install/lines.h"

#include <string.h>

bool lines_next(const GString *text, struct file_line *line)
{
	const char *start = line->raw.data ? line->raw.data + line->raw.size : text->str;
	size_t left = text->len - (size_t)(start - text->str);
	const char *end = memchr(start, '\n', left);
	g_autofree char *word = NULL;

	line->raw = (struct span){ start, end ? (size_t)(end - start) + 1 : left };
	word = g_strndup(start, line->raw.size);
	line->word = g_intern_string(g_strstrip(word));
	return left;
}

bool lines_have(const GString *text, const char *word)
{
	for_each_file_line(line, text)
		if (!strcmp(line.word, word))
			return true;
	return false;
}

void lines_add(GString *text, struct span raw)
{
	if (raw.size && text->len && text->str[text->len - 1] != '\n')
		g_string_append_c(text, '\n');
	g_string_append_len(text, raw.data, (gssize)raw.size);
}

void lines_add_once(GString *text, const struct file_line *line)
{
	if (*line->word && !lines_have(text, line->word))
		lines_add(text, line->raw);
}
