// SPDX-License-Identifier: MIT
/* The lines of a report, and files quoted in it. */
#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "tools/cmd/report/report.h"
#include "tools/lib/output.h"

void report_line(struct report *report, const char *format, ...)
{
	g_autofree char *raw = NULL, *escaped = NULL;
	va_list args;

	va_start(args, format);
	raw = g_strdup_vprintf(format, args);
	va_end(args);
	escaped = text_printable(raw);
	fprintf(report->out, "%s\n", escaped);
}

static void report_file(struct report *report, const char *label, const char *path)
{
	g_autoptr(GString) text = NULL;
	struct error error;
	int ret = file_load(path, &text, &error);

	if (ret == -EISDIR)
		return;
	if (ret)
		report_line(report, "%s: left out: %s", label, error.cause);
	else if (access(path, F_OK))
		report_line(report, "%s: left out: %m", label);
	else if (!text->len)
		report_line(report, "%s:", label);
	/* Lines are not trimmed, since a stray blank or carriage return may be the very fault. */
	for (const char *line = text->str, *end = line + text->len; line < end;) {
		const char *stop = memchr(line, '\n', (size_t)(end - line)) ?: end;

		report_line(report, "%s: %.*s", label, (int)(stop - line), line);
		line = stop + 1;
	}
}

size_t report_files(struct report *report, const char *folder, const char *patterns)
{
	g_auto(GStrv) list = g_strsplit(patterns, " ", -1);
	size_t count = 0;

	for_each_string(pattern, list) {
		g_auto(GStrv) paths = NULL;
		struct error ignored;
		int ret = folder_read(folder, pattern, &paths, &ignored);

		if (ret)
			report_line(report, "%s: left out: %s", pattern, strerror(-ret));
		for_each_string(path, paths) {
			const char *label = path + strnlen(path, strlen(folder));

			report_file(report, label + strspn(label, "/"), path);
			count++;
		}
	}
	return count;
}
