// SPDX-License-Identifier: MIT
/* aclhost program */
#include <stdio.h>

#include "mmd/core/design.h"
#include "tools/command.h"
#include "tools/lib/inventory.h"
#include "tools/lib/json.h"
#include "tools/lib/output.h"
#include "tools/lib/program.h"

static bool dry_run, if_needed, force_jtag, any_board_name;

/* job is NULL if the image was loaded already. */
static void print_json(const struct board *board, const struct program_job *job,
		       const struct kernel_clock *clock)
{
	bool jtag = job && job->choice.method == PROGRAM_JTAG;

	json_object(NULL);
	json_board(&board->id);
	json_text("result", !job ? "already-loaded" : dry_run ? "dry-run" : "programmed");
	json_text("method", !job ? NULL : jtag ? "jtag" : "partial");
	json_text("reason", job ? job->choice.reason : NULL);
	json_text("cable", jtag ? job->cable.name : NULL);
	json_clock(clock);
	json_end();
}

static void print_result(const struct board *board, const struct program_job *job,
			 const struct kernel_clock *clock)
{
	const char *verb = dry_run ? "would be programmed" : "programmed";
	struct line line;

	if (as_json)
		return print_json(board, job, clock);
	if (!job)
		line = line_format("the image is loaded already");
	else if (job->choice.method == PROGRAM_PARTIAL)
		line = line_format("%s by partial reconfiguration", verb);
	else
		line = line_format("%s over JTAG (%s, device %u)%s%s%s", verb, job->cable.name,
				   job->cable.device,
				   job->image->fast_compile ? ", then by partial reconfiguration"
							    : "",
				   dry_run ? ", because " : "", dry_run ? job->choice.reason : "");
	say("%s: %s", board->id.name, line.text);
	if (!job || !dry_run)
		printf("%s: ready, with its kernel clock at %.1f MHz\n", board->id.name,
		       clock->measured_khz / 1000.0);
}

static bool is_loaded(const struct board *board, const struct image *image)
{
	char hash[DESIGN_NAME_SIZE];

	return image->rand_hash.size && !board->info.fault && design_hash(board, hash) &&
	       span_equals(image->rand_hash, span_of(hash));
}

static bool is_ready(const struct board *board, const struct image *image,
		     struct kernel_clock *clock)
{
	struct error ignored;

	if (board->info.caps & (ACLHOST_CAP_CLOCK_UNSET | ACLHOST_CAP_DESIGN_USED |
				ACLHOST_CAP_DESIGN_UNKNOWN) ||
	    pll_measure(board, 0, clock, &ignored))
		return false;
	clock->image_khz = image_clock_khz(image);
	return !pll_judge(board, clock, &ignored);
}

static int claim_and_load(const char *given, struct image_file *file, struct error *error)
{
	const struct load_options options = {
		.program = { .force_jtag = force_jtag, .any_board_name = any_board_name },
		.dry_run = dry_run,
		.report = print_result,
	};
	const struct image *image = &file->image;
	struct kernel_clock clock;
	struct board board;
	int ret = inventory_open(&board, given, error);

	if (ret)
		return ret;
	ret = board_claim(&board, BOARD_CLAIM_WAIT_MS, error);
	if (!ret && if_needed && is_loaded(&board, image) && is_ready(&board, image, &clock))
		print_result(&board, NULL, &clock);
	else if (!ret)
		ret = load_image(&board, file, &options, error);
	board_close(&board);
	return ret;
}

static int run(char *const *operands, struct error *error)
{
	struct image_file file;
	int ret = image_file_open(&file, operands[1], error);

	if (ret)
		return ret;
	ret = image_file_choose(&file, (size_t)given_image, error)
		      ?: claim_and_load(operands[0], &file, error);
	image_file_close(&file);
	return ret;
}

const struct command program_command = {
	.name = "program",
	.operands = { "[BOARD]", "FILE" },
	.summary = "Load an aocx or fpga.bin onto a board",
	.details = "An image for the board's base revision and Quartus version is loaded over "
		   "PCIe by partial reconfiguration. Any other goes over JTAG, which needs "
		   "Quartus on PATH and the group aclhost-jtag, and erases board memory. "
		   "Another board's image is refused, "
		   "and so is a held board. The kernel clock is then set and measured, and a "
		   "wrong one is a failure. FILE may also be a SYCL program or library.\n"
		   "ACL_PCIE_JTAG_CABLE gives the cable's number or name in jtagconfig, and "
		   "ACL_PCIE_JTAG_DEVICE_INDEX the FPGA's place on it, from 1. If "
		   "ACL_SKIP_QUARTUS_VERSION_CHECK is set, another Quartus version needs no JTAG.",
	.examples = "aclhost program vector_add.aocx\n"
		    "aclhost program --if-needed 3b:00.0 default.aocx\n",
	.options = {
		{ "dry-run", NULL, "Make every check and name the method, but load nothing.",
		  .flag = &dry_run },
		{ "if-needed", NULL, "Do nothing if this aocx is loaded, with its clock, and no other user has run it.",
		  .flag = &if_needed },
		{ "jtag", NULL,
		  "Use JTAG even where partial reconfiguration would do, as "
		  "ACL_PCIE_USE_JTAG_PROGRAMMING does, and even if the host may restart from it.",
		  .flag = &force_jtag },
		{ "any-board-name", NULL, "Accept an image for another variant of this card.",
		  .flag = &any_board_name },
		IMAGE_OPTION,
		JSON_OPTION,
	},
	.run = run,
};
