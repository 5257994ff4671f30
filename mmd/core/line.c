// SPDX-License-Identifier: MIT
#include "mmd/core/line.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The length of the printable UTF-8 character at text, or 0. */
static size_t printable_length(const unsigned char *text)
{
	static const unsigned int lowest[] = { [2] = 0xa0, [3] = 0x800, [4] = 0x10000 };
	unsigned int code;
	size_t length;

	if (*text < 0xc0 || *text > 0xf4)
		return *text >= ' ' && *text <= '~';

	length = 2U + (*text >= 0xe0) + (*text >= 0xf0);
	code = *text & (0x7fU >> length);
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3fU);
	}
	if (code < lowest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	return length;
}

void text_escape(char *out, size_t size, const char *text)
{
	size_t used = 0;

	while (*text && used + sizeof("\\xNN") <= size) {
		size_t length = printable_length((const unsigned char *)text);

		if (length) {
			memcpy(out + used, text, length);
			used += length;
			text += length;
		} else {
			used += (size_t)snprintf(out + used, size - used, "\\x%02x",
						 (unsigned char)*text++);
		}
	}
	out[used] = '\0';
}

/* A long path stands in the middle of a message, and the reason at its end. */
void text_fit(char *out, size_t size, const char *text)
{
	const size_t length = strlen(text), tail = size / 8;
	size_t used;

	if (length + sizeof("\\xNN") <= size)
		return text_escape(out, size, text);
	text_escape(out, size - 2 * tail, text);
	used = (size_t)(stpcpy(out + strlen(out), "...") - out);
	text_escape(out + used, size - used, text + length - tail);
}

struct line line_vformat(const char *format, va_list args)
{
	int saved_errno = errno;
	struct line line;
	char *raw;

	if (vasprintf(&raw, format, args) < 0)
		raw = NULL;
	text_fit(line.text, sizeof(line.text), raw ?: "out of memory");
	free(raw);
	errno = saved_errno;
	return line;
}

struct line line_format(const char *format, ...)
{
	struct line line;
	va_list args;

	va_start(args, format);
	line = line_vformat(format, args);
	va_end(args);
	return line;
}
