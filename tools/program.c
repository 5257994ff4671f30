// SPDX-License-Identifier: MIT
/* aclhost program */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "mmd/core/design.h"
#include "mmd/core/program.h"
#include "tools/inventory.h"
#include "tools/tool.h"

static int check_board_name(const struct board *board, struct span target, const char *path,
			    struct error *error)
{
	char name[DESIGN_NAME_SIZE];

	if (!target.size || !design_board_name(board, name) ||
	    span_equals(target, (struct span){ name, strlen(name) }))
		return 0;
	return error_set(
		error, ENOEXEC,
		"%.400s was compiled for board '%.*s', but %s is '%s'; compile it with -board=%s",
		path, span_width(target), target.data, board->id.name, name, name);
}

static int load(const char *given, const struct image *image, const char *path, struct error *error)
{
	struct board board;
	int ret = inventory_open(&board, given, error);

	if (ret)
		return ret;
	ret = board_claim(&board, BOARD_CLAIM_WAIT_MS, error);
	if (!ret)
		ret = check_board_name(&board, image->board, path, error);
	if (!ret)
		ret = program_board(&board, image, error);
	board_close(&board);
	if (!ret)
		printf("%s: programmed by partial reconfiguration\n", board.id.name);
	return ret;
}

static int run(char *const *operands, struct error *error)
{
	const char *path = operands[1];
	struct image image;
	struct span file;
	int ret = image_map(path, &file, error);

	if (ret)
		return ret;
	ret = image_parse(&image, file, path, error);
	if (!ret)
		ret = load(operands[0], &image, path, error);
	image_unmap(file);
	return ret;
}

static const struct option options[] = { COMMON_OPTIONS };

const struct command program_command = {
	.name = "program",
	.synopsis = "BOARD FILE",
	.summary = "Load an aocx or fpga.bin onto a board",
	.help = "The image is loaded over PCIe by partial reconfiguration, so it must have been\n"
		"compiled for this board, its base revision and its Quartus version. Any other\n"
		"image is refused with the reason, and so is a board that a job holds.\n\n"
		"Environment:\n"
		"  ACL_SKIP_QUARTUS_VERSION_CHECK   if set, accept another Quartus version\n\n"
		"Examples:\n"
		"  aclhost program acla10_ref0 vector_add.aocx\n"
		"  aclhost program 3b:00.0 fpga.bin\n",
	.options = options,
	.operands = 2,
	.run = run,
};
