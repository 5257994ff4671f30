// SPDX-License-Identifier: MIT
/* The words of a kernel's entry that autodiscovery_parse() has checked, but does not keep. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "tests/model/unit.h"

#define BLANKS " \t\r\n"

static struct span word(const char **at)
{
	const char *start = *at + strspn(*at, BLANKS);

	*at = start + strcspn(start, BLANKS);
	return (struct span){ start, (size_t)(*at - start) };
}

static uint32_t number(const char **at)
{
	return (uint32_t)strtoul(word(at).data, NULL, 10);
}

static void skip(const char **at, uint32_t words)
{
	while (words-- && **at)
		word(at);
}

/* A blank or a control character is a backslash and two hex digits. */
static char *decode(struct span coded)
{
	char *text = allocate(coded.size + 1, 1), *to = text;

	for (const char *c = coded.data; c < coded.data + coded.size; c++) {
		if (*c == '\\' && isxdigit((uint8_t)c[1]) && isxdigit((uint8_t)c[2])) {
			*to++ = (char)strtoul((char[]){ c[1], c[2], 0 }, NULL, 16);
			c += 2;
		} else {
			*to++ = *c;
			c += *c == '\\' && c[1] == '\\';
		}
	}
	return text;
}

void wiring_read(struct wiring *wiring, const struct autodiscovery *rom,
		 const struct design_kernel *kernel)
{
	const char *at = kernel->name.data + kernel->name.size;
	bool counted = rom->version >= ROM_SINCE_COUNTS;
	uint32_t format_words;

	skip(&at, 2);
	wiring->queue_depth = rom->version >= ROM_SINCE_QUEUE ? number(&at) : 0;
	skip(&at, 2);
	wiring->ignores_groups = number(&at);
	skip(&at, rom->version >= ROM_SINCE_HASH ? 2 : 1);
	wiring->counters = number(&at);
	skip(&at, 1);
	for (uint32_t i = 0; i < kernel->argument_count; i++) {
		uint32_t plain = kernel->arguments[i].space == SPACE_LOCAL ? 5 : 3;

		skip(&at, counted ? number(&at) : plain);
	}
	skip(&at, 1);
	format_words = counted ? number(&at) : 2;
	wiring->formats = allocate(kernel->printf_formats, sizeof(*wiring->formats));
	for (uint32_t i = 0; i < kernel->printf_formats; i++) {
		wiring->formats[i].id = number(&at);
		wiring->formats[i].text = decode(word(&at));
		skip(&at, format_words > 2 ? format_words - 2 : 0);
	}
}

void wiring_free(struct wiring *wiring, const struct design_kernel *kernel)
{
	for (uint32_t i = 0; i < kernel->printf_formats; i++)
		free(wiring->formats[i].text);
	free(wiring->formats);
}
