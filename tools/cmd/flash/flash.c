// SPDX-License-Identifier: MIT
/* aclhost flash */
#include "tools/cmd/flash/flash.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "mmd/core/program/jtag.h"
#include "tools/command.h"
#include "tools/lib/inventory.h"
#include "tools/lib/output.h"
#include "tools/lib/sysfs.h"

static bool blank, dry_run, yes, trust_kit;
static const char *given_cable;

static int find_type(struct flash_job *job, const char *name, struct error *error)
{
	job->type = board_type_named(name);
	if (!job->type)
		return error_set(error, EINVAL, NEXT_STEP("use one of %s", board_type_names().text),
				 "cannot flash a board of type '%.64s'", name);
	return 0;
}

static int ask(const struct flash_job *job, struct error *error)
{
	bool converts = job->kind == FLASH_IMAGE;
	bool twin = job->card == CARD_OTHER && *job->loaded;
	g_autofree char *doubt = NULL, *warning = NULL;
	int ret;

	if (job->kit && job->card == CARD_UNNAMED)
		doubt = g_strdup_printf(
			" The card shows no board name, so make sure that it is the %s.",
			job->type->title);
	warning = g_strdup_printf(
		"This replaces the power-on image of %s (%s, device %u on cable %s) with %s.%s%s%s "
		"It can take half an hour and cannot be interrupted. Keep the power on.",
		job->name, twin ? job->loaded : job->type->title, job->target, job->cable.name,
		job->path, job->route, doubt ?: "",
		converts && job->file.image.board.size
			? ""
			: " aclhost cannot tell which board that file was made for.");
	ret = confirm(line_format("%s", warning).text,
		      yes || (trust_kit && converts && job->card == CARD_KIT), error);
	/* aocl has no way to pass --yes on. */
	if (ret == -ENOTTY && trust_kit)
		return error_set(error, ENOTTY, "run 'aclhost flash --yes' to go on",
				 "there is no terminal to ask on");
	return ret;
}

static int flash_in_workdir(struct flash_job *job, struct error *error)
{
	int ret = flash_find_cable(job, given_cable, error);

	if (!ret)
		ret = flash_read_clock(job, error);
	if (ret)
		return ret;
	if (job->board)
		jtag_warn_if_unmasked(job->board);
	if (dry_run) {
		say("%s:%s", job->name, job->route);
		printf("%s: would run, in %s:\n", job->name,
		       job->kind == FLASH_CDF ? "the chain description's folder"
					      : "a private folder");
		flash_show_commands(job);
		return 0;
	}
	ret = ask(job, error);
	if (!ret)
		ret = flash_prepare(job, error);
	return ret ?: flash_write(job, error);
}

static int flash(struct flash_job *job, struct error *error)
{
	int ret = flash_check_fit(job, error);

	if (!ret)
		ret = quartus_find("quartus_pgm", NULL, error);
	if (!ret && job->kind == FLASH_IMAGE)
		ret = quartus_find("quartus_cpf", NULL, error);
	if (!ret)
		ret = workdir_create(&job->dir, error);
	if (ret)
		return ret;
	ret = flash_in_workdir(job, error);
	workdir_remove(&job->dir);
	return ret;
}

/* There is no node to ask. Without the driver, the cable's own permissions decide. */
static int check_blank_allowed(struct error *error)
{
	g_autofree char *root_only = sysfs_read("module", DRIVER_NAME, "parameters/jtag_root_only");

	return geteuid() && *root_only ? jtag_check_grant(*root_only == 'Y', error) : 0;
}

static int flash_blank(struct flash_job *job, const char *type, struct error *error)
{
	job->name = "the blank board";
	return check_blank_allowed(error) ?: find_type(job, type, error) ?: flash(job, error);
}

static int flash_on_bus(struct flash_job *job, struct board *board, struct error *error)
{
	int ret = find_type(job, board->info.type, error);

	job->board = board;
	job->name = board->id.name;
	if (!ret)
		ret = jtag_check_allowed(board, error);
	if (!ret)
		ret = board_claim(board, BOARD_CLAIM_WAIT_MS, error);
	if (!ret)
		ret = jtag_check_host(board, true, error);
	return ret ?: flash(job, error);
}

static int run(char *const *operands, struct error *error)
{
	struct flash_job job = { .path = operands[1] };
	struct board board;
	int ret = flash_open_file(&job, error);

	if (ret)
		return ret;
	if (blank) {
		ret = flash_blank(&job, operands[0], error);
	} else {
		ret = inventory_open(&board, operands[0], error);
		if (!ret) {
			ret = flash_on_bus(&job, &board, error);
			board_close(&board);
		}
	}
	g_free(job.route);
	image_file_close(&job.file);
	return ret;
}

static int check_usage(char *const *operands, struct error *error)
{
	if (blank && !operands[0])
		return error_set(error, EINVAL, "give it before the file, as in a10",
				 "--blank needs the type of the board");
	return 0;
}

const struct command flash_command = {
	.name = "flash",
	.operands = { "[BOARD]", "FILE" },
	.summary = "Write the image that a board loads at power-on",
	.details = "The flash is written over JTAG, by Quartus's programs from PATH. FILE is a "
		   ".jic, .pof or .cdf file; for Intel's two kits it may be an aocx or fpga.bin. "
		   "The new image is loaded at the next power cycle.",
	.examples = "aclhost flash acla10_ref0 boardtest.aocx\n"
		    "aclhost flash --blank a10 --cable 2 boardtest.aocx\n"
		    "aclhost flash --yes aclbitt_s10_pcie0 base.jic\n",
	.options = {
		{ "blank", NULL,
		  "The board is not on the PCI bus. Give its type in place of BOARD, such as a10.",
		  .flag = &blank },
		{ "cable", "CABLE",
		  "The board's cable, by its number or name in jtagconfig. The default is "
		  "ACL_PCIE_JTAG_CABLE.",
		  .text = &given_cable },
		{ "dry-run", NULL, "Make all checks, and show what would be run.",
		  .flag = &dry_run },
		IMAGE_OPTION,
		{ "trust-kit", NULL,
		  "Do not ask before an aocx or fpga.bin goes to a kit that shows its board name.",
		  .flag = &trust_kit },
		{ "yes", NULL, "Do not ask first.", .flag = &yes },
	},
	.check_usage = check_usage,
	.run = run,
};
