// SPDX-License-Identifier: MIT
/* aclhost scrub */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "mmd/core/clock.h"
#include "mmd/core/design.h"
#include "mmd/core/reset.h"
#include "mmd/core/select.h"
#include "tools/command.h"
#include "tools/lib/inventory.h"
#include "tools/lib/json.h"
#include "tools/lib/output.h"
#include "tools/lib/program.h"
#include "tools/lib/sysfs.h"

/* Small enough to be still in the cache when it is checked. */
#define READ_STEP (2 * MIB)

#define MAX_WAIT_S 3600
#define POLL_US 100000

static bool all, verify;
static const char *restore_path;
static long wait_s = BOARD_CLAIM_WAIT_MS / 1000;

struct scrub {
	struct board board;
	char *back;
	uint64_t zeroed, verified;
};

/* Of the first READ_STEP bytes. */
static bool is_all_zero(const void *data)
{
	const uint64_t *words = data;
	uint64_t bits = 0;

#pragma GCC unroll 64
	for (size_t i = 0; i < READ_STEP / sizeof(*words); i++)
		bits |= words[i];
	return !bits;
}

static int verify_step(const struct scrub *scrub, uint64_t offset, size_t length,
		       struct error *error)
{
	char *data = scrub->back;
	int ret = board_read(&scrub->board, BOARD_MEMORY, offset, data, length, error);

	memset(data + length, 0, READ_STEP - length);
	if (ret || is_all_zero(data))
		return ret;
	for (; !*data; data++)
		offset++;
	return error_set(error, EILSEQ, "test the board with 'aclhost diagnose'",
			 "%s: board address %#" PRIx64 " does not read as zero",
			 scrub->board.id.name, offset);
}

/* An earlier design may have declared more memory than this one. */
static int verify_all(struct scrub *scrub, struct error *error)
{
	struct board *board = &scrub->board;
	uint64_t declared = board->declared_memory;
	int ret = board_declare_memory(board, scrub->zeroed, error);
	struct error ignored;

	while (!ret && scrub->verified < scrub->zeroed) {
		size_t length = MIN(READ_STEP, scrub->zeroed - scrub->verified);

		ret = verify_step(scrub, scrub->verified, length, error);
		scrub->verified += ret ? 0 : length;
	}
	board_declare_memory(board, declared, &ignored);
	return ret;
}

static int check_whole(const struct scrub *scrub, struct error *error)
{
	const struct board *board = &scrub->board;

	if (!board->declared_memory)
		return error_set(
			error, ENODATA,
			"use 'aclhost program' to load an image for which 'aclhost inspect' shows the memory, and scrub again",
			"%s: %s are zeroed, but there may be more, because the loaded design does not tell the size of its memory in a form that aclhost reads",
			board->id.name, size_format(scrub->zeroed).text);
	if (!board_check_reach(board, error))
		return 0;
	error_advise(error, "until then the rest is not erased");
	return -ERANGE;
}

static int scrub_claimed(struct scrub *scrub, struct error *error)
{
	struct board *board = &scrub->board;
	struct progress progress;
	int ret;

	if (board->info.fault)
		return board_check_fault(board, error);
	/* A page that a read left out would pass, with the zeros of the step before. */
	board->read_flags |= ACLHOST_TRANSFER_CHECKED;

	progress_start(&progress, "Scrubbing", NULL, 0);
	/* Kernels in reset show no ROM. */
	ret = design_reset(board, error) ?: design_declare_memory(board, error);
	ret = ret ?: board_erase(board, &scrub->zeroed, error);
	if (!ret && verify)
		ret = verify_all(scrub, error);
	progress_stop(&progress);
	return ret ?: check_whole(scrub, error);
}

/* Even a design that claims to be this image is replaced, with what its on-chip memory holds. */
static int load_afresh(struct board *board, struct image_file *file, struct error *error)
{
	const struct load_options options = { .program.ignore_rom = true };

	/* If either reset fails, programming may still be the cure. */
	if (!board->info.fault)
		design_reset(board, error);
	else if (reset_bus(board, error) && board->info.fault != ACLHOST_FAULT_IMAGE)
		error_report(-EIO, error);
	return load_image(board, file, &options, error) ?: board_query(board, &board->info, error);
}

static int restore(struct board *board, struct error *error)
{
	struct image_file file;
	int ret = image_file_open(&file, restore_path, error);

	if (ret)
		return ret;
	ret = image_file_choose(&file, (size_t)given_image, error)
		      ?: load_afresh(board, &file, error);
	image_file_close(&file);
	return ret;
}

/* Finds a board that JTAG has off the bus: the given one, or with NULL any. */
static bool find_away(const char *given, struct board_id *id)
{
	g_autofree char *guarded = sysfs_read("misc", ACLHOST_GRANT_NAME, "guarded");
	int used;

	for (const char *rest = guarded;
	     sscanf(rest, " %31[^@]@%19s%n", id->name, id->address, &used) == 2; rest += used) {
		g_autofree char *path = g_strconcat("/dev/", id->name, NULL);

		if ((!given || board_id_matches(id, given)) && access(path, F_OK))
			return true;
	}
	return false;
}

static int await_return(const char *given, int64_t deadline, struct error *error)
{
	struct board_id id;

	while (find_away(given, &id)) {
		if (clock_ms() >= deadline)
			return error_set(
				error, EBUSY, "try again with a longer --wait",
				"%s is off the bus while it is programmed over JTAG, and is not scrubbed",
				id.name);
		usleep(POLL_US);
	}
	return 0;
}

/* A hot-plug host may remove the board while we wait, and bring it back with a new device file. */
static int take_board(struct board *board, const struct board_id *id, struct error *error)
{
	int64_t deadline = clock_ms() + wait_s * 1000;

	for (;;) {
		int ret =
			await_return(id->address, deadline, error) ?: board_open(board, id, error);
		int64_t left = MAX(deadline - clock_ms(), 0);

		if (ret)
			return ret;
		ret = board_claim(board, (unsigned int)left, error);
		if (!ret)
			return 0;
		board_close(board);
		if (clock_ms() >= deadline || (ret != -EBUSY && ret != -EIO && ret != -ENODEV))
			return ret;
		usleep(POLL_US);
	}
}

static int scrub_card(struct scrub *scrub, const struct card *card, struct error *error)
{
	int ret;

	scrub->zeroed = scrub->verified = 0;
	if (!card_has_info(card)) {
		*error = card->problem;
		return error_wrap(error, ENODEV, "%s: ", card_label(card));
	}
	ret = take_board(&scrub->board, &card->id, error);
	if (ret)
		return ret;
	if (restore_path)
		ret = restore(&scrub->board, error);
	ret = ret ?: scrub_claimed(scrub, error);
	board_close(&scrub->board);
	return ret;
}

static void print_result(const struct scrub *scrub, const struct card *card,
			 const struct error *problem)
{
	if (as_json) {
		json_object(NULL);
		json_board(&card->id);
		json_text("result", problem ? "failed" : "scrubbed");
		json_number("zeroed_bytes", (int64_t)scrub->zeroed);
		json_number("verified_bytes", (int64_t)scrub->verified);
		json_problem("problem", problem);
		json_end();
	} else if (!problem) {
		printf("%s: %s%s zeroed%s\n", card->id.name, restore_path ? "image loaded, " : "",
		       size_format(scrub->zeroed).text, verify ? " and verified" : "");
		fflush(stdout);
	}
}

/* One board's failure does not keep the others from being scrubbed. */
static int scrub_cards(struct scrub *scrub, const struct card *cards, size_t count,
		       struct error *error)
{
	size_t failures = 0;

	if (as_json) {
		json_object(NULL);
		json_array("boards");
	}
	for (size_t i = 0; i < count; i++) {
		int ret = scrub_card(scrub, &cards[i], error);

		failures += ret != 0;
		print_result(scrub, &cards[i], ret ? error : NULL);
		if (count > 1)
			error_report(ret, error);
	}
	if (as_json) {
		json_end();
		json_end();
	}
	if (failures && count > 1)
		error_format(error, "fix the errors above, then scrub again",
			     "%zu of %zu boards may still hold data", failures, count);
	return failures ? -EIO : 0;
}

static int scrub_given(char *const *operands, struct error *error)
{
	g_auto(Inventory) inventory = { 0 };
	struct scrub scrub = { .back = g_malloc(READ_STEP) };
	int ret = inventory_take(&inventory, error);
	struct card *cards = inventory.cards;

	if (!ret && !all)
		ret = inventory_find(&inventory, operands[0], &cards, error);
	else if (!ret && !inventory.count)
		ret = error_set(error, ENODEV, "see 'aclhost doctor'", "no board found");
	ret = ret ?: scrub_cards(&scrub, cards, all ? inventory.count : 1, error);
	g_free(scrub.back);
	return ret;
}

static int run(char *const *operands, struct error *error)
{
	/* An index counts the boards on the bus, so it could mean another while one is away. */
	const char *given =
		all || !operands[0] || board_index_of(operands[0]) >= 0 ? NULL : operands[0];
	int ret = await_return(given, clock_ms() + wait_s * 1000, error);
	struct error others;

	if (!ret)
		return scrub_given(operands, error);
	if (all)
		error_report(scrub_given(operands, &others), &others);
	return ret;
}

static int check_usage(char *const *operands, struct error *error)
{
	if (means_all_boards(operands[0]))
		all = true;
	else if (all && operands[0])
		return error_set(error, EINVAL, "see 'aclhost scrub --help'",
				 "give either a board or --all");
	if (all && restore_path)
		return error_set(error, EINVAL, "name each board in turn",
				 "--restore takes one board, since an image fits one type");
	if (given_image && !restore_path)
		return error_set(error, EINVAL, "give that with --restore",
				 "--embedded chooses within a file");
	return 0;
}

const struct command scrub_command = {
	.name = "scrub",
	.operands = { "[BOARD|all]" },
	.summary = "Erase board memory between jobs",
	.details = "Resets the kernels and fills all board memory with zeros, without asking. A "
		   "held board is refused. The command fails unless every board asked for is "
		   "wholly scrubbed. The loaded image and the FPGA's on-chip memory stay as they "
		   "are, unless you give --restore.\n"
		   "With --restore, a board that has a fault gets a bus reset. FILE is then loaded "
		   "as by 'aclhost program', even over another variant of the card, and memory is "
		   "erased last. Nobody can claim the board in between.",
	.examples = "aclhost scrub acla10_ref0\n"
		    "aclhost scrub --all --verify\n"
		    "aclhost scrub acla10_ref0 --restore idle.aocx --wait 60\n",
	.options = {
		{ "all", NULL, "Scrub every board in the host, in place of BOARD.", .flag = &all },
		{ "verify", NULL, "Read all of the memory back.", .flag = &verify },
		{ "restore", "FILE", "First clear any fault, and load this known good image.",
		  .text = &restore_path },
		IMAGE_OPTION,
		{ "wait", "SECONDS", "Wait this long for a board that is held or under JTAG, from 1 to 3600. The default is 3.",
		  .number = &wait_s, .max = MAX_WAIT_S },
		JSON_OPTION,
	},
	.check_usage = check_usage,
	.run = run,
};
