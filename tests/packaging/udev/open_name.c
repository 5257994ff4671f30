// SPDX-License-Identifier: MIT
/* open_name LIBRARY [NAME]...: prints the library's boards, then what each name opens. */
#include <err.h>
#include <stdio.h>

#include "tools/lib/mmd_loader.h"

int main(int argc, char **argv)
{
	struct error error = { .cause = "usage: open_name LIBRARY [NAME]..." };
	struct mmd_names names;
	struct mmd mmd;

	if (argc < 2 || loader_open(&mmd, argv[1], &error) || loader_list(&mmd, &names, &error))
		errx(1, "%s", error_line(&error).text);
	for (int i = 0; i < names.count; i++)
		puts(names.name[i]);

	/* Nothing is closed, so a second name for the same board is refused. */
	for (int i = 2; i < argc; i++) {
		char text[MMD_TEXT_SIZE] = "refused";
		int handle = mmd.open(argv[i]);

		if (handle >= 0)
			mmd.get_info(handle, AOCL_MMD_BOARD_NAME, sizeof(text), text, NULL);
		printf("%s: %s\n", argv[i], text);
	}
	return 0;
}
