// SPDX-License-Identifier: MIT
/* aclhost inspect */
#include <errno.h>
#include <glib.h>

#include "mmd/core/design.h"
#include "tools/cmd/inspect/argument_names.h"
#include "tools/cmd/inspect/print.h"
#include "tools/command.h"
#include "tools/lib/holder.h"
#include "tools/lib/inventory.h"

/* Only a claim gives access to the ROM, which has the board's name and the design's hash. */
static void compare_rom(const struct board *board, const struct image *image, struct fit *fit)
{
	char word[DESIGN_NAME_SIZE];

	if (!board->claimed && !board->info.holder.held) {
		error_format(
			&fit->unchecked, "ask a user who has it",
			"the board's name and its loaded design, because that needs write access to its device file");
		return;
	}
	if (!board->claimed) {
		g_autofree char *holder = holder_text(&board->info.holder);

		error_format(&fit->unchecked, "ask again when it is free",
			     "the board's name and its loaded design, because it is held by %s",
			     holder);
		return;
	}
	if (board->info.fault && board_explain_fault(&board->info, &fit->unchecked))
		error_prefix(&fit->unchecked, "the board's name and its loaded design, because ");
	else if (!image->board.size)
		error_format(&fit->unchecked, NULL,
			     "the board's name, because the file names no board");
	else if (!design_board_name(board, word))
		error_format(&fit->unchecked, NULL,
			     "the board's name, because its ROM cannot be read");
	fit->loaded = !board->info.fault && design_hash(board, word) &&
		      span_equals(image->rand_hash, span_of(word));
}

/* Sets found->fit if there is a verdict, good or bad. */
static int check_fit(struct inspection *found, const char *given, struct fit *fit,
		     struct error *error)
{
	const struct program_options options = { .label = found->label };
	struct board board;
	int ret = inventory_open_readable(&board, given, error);

	if (ret)
		return ret;
	fit->id = board.id;
	/* Without waiting, so as never to take the board from between two of a job's claims. */
	ret = board_claim(&board, 0, error);
	if (!ret || ret == -EBUSY || ret == -EACCES)
		ret = program_fit(&board, &found->image, &options, &fit->choice, error);
	fit->fits = !ret;
	if (fit->fits)
		compare_rom(&board, &found->image, fit);
	if (fit->fits || ret == -ENOEXEC)
		found->fit = fit;
	board_close(&board);
	return ret;
}

static int list_images(struct image_file *file, struct listed_image *listed, struct error *error)
{
	for (size_t i = 0; i < file->embedded.count; i++) {
		int ret = image_file_choose(file, i + 1, error);
		struct error ignored;

		if (ret && ret != -ENOEXEC)
			return ret;
		listed[i].image = file->image;
		description_parse(&listed[i].design, file->image.autodiscovery, &ignored);
	}
	return 0;
}

static int inspect(struct image_file *file, struct listed_image *listed, const char *board,
		   struct error *error)
{
	int ret = image_file_choose(file, (size_t)given_image, error);
	struct inspection found = {
		.path = file->path,
		.label = file->label,
		.size = file->bytes.size,
		.listed = listed,
		.listed_count = file->embedded.count,
		.number = file->number,
		.image = file->image,
	};
	struct error xml_problem;
	struct fit fit = { 0 };

	if (ret && ret != -ENOEXEC)
		return ret;
	/* Programming does not need the description, so a fault in it is only a note. */
	if (found.image.autodiscovery.data)
		description_parse(&found.design, found.image.autodiscovery, &found.design_problem);
	if (autodiscovery_add_xml(&found.design, found.image.argument_xml, &xml_problem) &&
	    !*found.design_problem.cause)
		found.design_problem = xml_problem;
	if (!ret && board)
		ret = check_fit(&found, board, &fit, error);
	found.problem = ret ? error : NULL;

	if (as_json)
		inspect_print_json(&found);
	else
		inspect_print_text(&found);
	autodiscovery_free(&found.design);
	return ret;
}

static int run(char *const *operands, struct error *error)
{
	struct listed_image *listed;
	struct image_file file;
	int ret = image_file_open(&file, operands[0], error);

	if (ret)
		return ret;
	listed = g_new0(struct listed_image, file.embedded.count);
	ret = list_images(&file, listed, error) ?: inspect(&file, listed, operands[1], error);
	for (size_t i = 0; i < file.embedded.count; i++)
		autodiscovery_free(&listed[i].design);
	g_free(listed);
	image_file_close(&file);
	return ret;
}

const struct command inspect_command = {
	.name = "inspect",
	.operands = { "FILE", "[BOARD]" },
	.summary = "Describe an aocx or fpga.bin, and say whether it fits a board",
	.details = "Shows the kind of file, its board, versions, base revision, clock, memories "
		   "and kernels. With a board, it also says by which method the image would be "
		   "loaded. Nothing is programmed, and a job that holds the board is not "
		   "disturbed. The exit status is 1 if the file is no image for hardware or does "
		   "not fit the board. For a SYCL program or library, it lists the images in it, "
		   "and describes the only one or the chosen one.",
	.examples = "aclhost inspect vector_add.aocx\n"
		    "aclhost inspect vector_add.aocx acla10_ref0\n"
		    "aclhost inspect --json vector_add.aocx | jq -r '.kernels[].name'\n",
	.options = {
		IMAGE_OPTION,
		JSON_OPTION,
	},
	.run = run,
};
