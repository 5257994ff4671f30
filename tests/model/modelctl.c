// SPDX-License-Identifier: MIT
/* Sets or prints one knob of a modelled board, from inside the guest. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/model/control.h"

static bool parse(const char *text, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, 0);
	return isdigit((unsigned char)*text) && !*end && !errno;
}

int main(int argc, char **argv)
{
	uint64_t board, value = 0;

	if (argc < 3 || argc > 4 || !parse(argv[1], &board) || board > UINT_MAX ||
	    (argc == 4 && !parse(argv[3], &value))) {
		fputs("usage: modelctl BOARD-INDEX NAME [NUMBER]\n", stderr);
		return 2;
	}
	if (argc == 4)
		return model_set((unsigned int)board, argv[2], value) != 0;
	if (model_get((unsigned int)board, argv[2], &value))
		return 1;
	printf("%" PRIu64 "\n", value);
	return 0;
}
