// SPDX-License-Identifier: MIT
#include "tools/lib/confirm.h"

#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

static bool agrees(void)
{
	char line[256], word[8], more;

	fputs("Go on? [y/N] ", stderr);
	return fgets(line, sizeof(line), stdin) && sscanf(line, "%7s %c", word, &more) == 1 &&
	       (!strcasecmp(word, "y") || !strcasecmp(word, "yes"));
}

int confirm(const char *warning, bool yes, struct error *error)
{
	fprintf(stderr, "%s\n", warning);
	if (yes)
		return 0;
	if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
		return error_set(error, ENOTTY, "add --yes to go on",
				 "there is no terminal to ask on");
	return agrees() ? 0 : error_set(error, ECANCELED, "nothing was changed", "cancelled");
}
