// SPDX-License-Identifier: MIT
/* Programs a board through the MMD as the runtime does, then runs a kernel on the same handle. */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "examples/client/board.h"

static void reap(int signal)
{
	(void)signal;
	while (waitpid(-1, NULL, WNOHANG) > 0)
		;
}

static int program(const struct mmd *mmd, int handle, const struct aocx *aocx)
{
	int next = mmd_program(mmd, handle, aocx->fpga_bin, aocx->fpga_bin_size);

	if (next >= 0)
		return next;
	puts("memory cannot be kept");
	return mmd->program(handle, aocx->fpga_bin, aocx->fpga_bin_size, 0);
}

/* As the vendor's tools do it. */
static bool repair(const struct mmd *mmd, const char *name, const struct aocx *aocx)
{
	int handle = mmd->open(name);

	if (handle >= 0)
		return failure("a broken board opened");
	handle = program(mmd, ~handle, aocx);
	return handle >= 0 && !mmd->close(handle);
}

int main(int argc, char **argv)
{
	sighandler_t on_child = SIG_DFL;
	struct board board;
	struct aocx aocx;
	struct mmd mmd;

	if (argc != 4)
		errx(2, "usage: client plain|ignore|reap|repair BOARD AOCX");
	setlinebuf(stdout);
	if (!strcmp(argv[1], "ignore"))
		on_child = SIG_IGN;
	if (!strcmp(argv[1], "reap"))
		on_child = reap;
	signal(SIGCHLD, on_child);

	if (!mmd_load(&mmd, "build/lib/libaclhost_mmd.so") || !aocx_open(&aocx, argv[3]) ||
	    (!strcmp(argv[1], "repair") && !repair(&mmd, argv[2], &aocx)) ||
	    !board_open(&board, &mmd, argv[2]))
		return EXIT_FAILURE;
	board.handle = program(&mmd, board.handle, &aocx);
	/* Only the second programming makes the client read the new ROM. */
	if (board.handle < 0 || !board_program(&board, &aocx) ||
	    !board_vector_add(&board, 1000, 1) || !board_close(&board) ||
	    !board_open(&board, &mmd, argv[2]))
		return EXIT_FAILURE;
	if (signal(SIGCHLD, SIG_DFL) != on_child)
		errx(EXIT_FAILURE, "the library changed the handling of SIGCHLD");
	puts("the sums are right");
	return EXIT_SUCCESS;
}
