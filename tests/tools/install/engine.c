// SPDX-License-Identifier: MIT
/* engine release TYPE | engine lines FILE TEXT: what tools/lib/host offers beyond install. */
#include <string.h>

#include "tools/install/edit.h"
#include "tools/install/host.h"

static int act(char **words, struct error *error)
{
	struct host_goal goal = { .release = board_type_bit(board_type_named(words[1])) };
	struct host_types types;

	if (!strcmp(words[0], "release"))
		return host_converge(&goal, &types, error);
	return edit_file(words[1], &(struct edit){ .lines = words[2] }, error);
}

int main(int argc, char **argv)
{
	struct error error;

	return argc < 3 ||
	       error_report(host_open(&error) ?: host_close(act(argv + 1, &error), &error), &error);
}
