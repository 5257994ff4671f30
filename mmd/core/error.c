// SPDX-License-Identifier: MIT
#include "mmd/core/error.h"

#include <stdio.h>

#define SEPARATOR "; "

void error_format(struct error *error, const char *next, const char *format, ...)
{
	/* Either may be made from what the error holds now. */
	struct line step = line_format("%s", next ?: ""), cause;
	va_list args;

	va_start(args, format);
	cause = line_vformat(format, args);
	va_end(args);
	text_fit(error->cause, sizeof(error->cause), cause.text);
	text_fit(error->next, sizeof(error->next), step.text);
}

void error_prefix(struct error *error, const char *format, ...)
{
	struct line line;
	va_list args;

	va_start(args, format);
	line = line_vformat(format, args);
	va_end(args);
	line = line_format("%s%s", line.text, error->cause);
	text_fit(error->cause, sizeof(error->cause), line.text);
}

void error_advise(struct error *error, const char *format, ...)
{
	struct line line;
	va_list args;

	va_start(args, format);
	line = line_vformat(format, args);
	va_end(args);
	line = line_format("%s%s%s", error->next, *error->next ? SEPARATOR : "", line.text);
	text_fit(error->next, sizeof(error->next), line.text);
}

struct line error_line(const struct error *error)
{
	return line_format("%s%s%s", error->cause, *error->next ? SEPARATOR : "", error->next);
}

int error_report(int result, const struct error *error)
{
	if (result < 0 && *error->cause)
		fprintf(stderr, "aclhost: %s\n", error_line(error).text);
	return result;
}
