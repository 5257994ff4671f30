// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>

#include "tests/model/board.h"

/* One wrong loop can break a rule a million times. All are counted. */
#define MOST_SHOWN 100

void violation(struct board *b, const char *name, const char *format, ...)
{
	char detail[200];
	va_list arguments;

	b->knob.violations++;
	if (b->violations_shown == MOST_SHOWN)
		return;
	b->violations_shown++;
	va_start(arguments, format);
	vsnprintf(detail, sizeof(detail), format, arguments);
	va_end(arguments);
	b->host->violation(b->context, name, detail);
}
