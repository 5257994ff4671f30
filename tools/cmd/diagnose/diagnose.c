// SPDX-License-Identifier: MIT
/* aclhost diagnose */
#include "tools/cmd/diagnose/diagnose.h"

#include <errno.h>
#include <stdio.h>

#include "mmd/core/heat.h"
#include "mmd/core/select.h"
#include "tools/command.h"
#include "tools/lib/allocate.h"
#include "tools/lib/json.h"
#include "tools/lib/output.h"

#define DEFAULT_SOAK_SECONDS 60
#define MAX_SOAK_SECONDS 2592000

static bool probe_only;
static unsigned int soak_seconds;
static long expected_boards;

/* A board that is being programmed is busy, not sick. Failing it would renumber aocl's boards. */
static int check_fault(const struct board *board, struct error *error)
{
	uint32_t fault = board->info.fault;

	if (!board->claimed && (fault == ACLHOST_FAULT_JTAG ||
				(fault == ACLHOST_FAULT_IMAGE && board->info.holder.held)))
		return 0;
	return board_check_fault(board, error);
}

/* The sensor is the only register that we read on somebody else's board. */
static int observe(struct board *board, struct diagnosis *diagnosis, struct error *error)
{
	struct error ignored;
	int ret;

	diagnosis->has_temperature = !board_temperature(board, &diagnosis->celsius, &ignored);
	ret = board_query(board, &board->info, error) ?: check_fault(board, error);
	if (ret || !diagnosis->has_temperature)
		return ret;
	return board_check_celsius(board, diagnosis->celsius, error);
}

/* The claim makes the driver examine a free board anew. A job that starts now waits for it. */
static int probe(struct board *board, struct diagnosis *diagnosis, struct error *error)
{
	int ret = 0;

	if (!board->info.holder.held && board->info.fault != ACLHOST_FAULT_JTAG)
		ret = board_claim(board, 0, error);
	return ret && ret != -EBUSY ? ret : observe(board, diagnosis, error);
}

static int test(struct board *board, struct diagnosis *diagnosis, struct error *error)
{
	int ret = board_claim(board, BOARD_CLAIM_WAIT_MS, error);

	ret = ret ?: check_fault(board, error) ?: board_check_heat(board, error);
	ret = ret ?: diagnose_fully(board, soak_seconds, diagnosis, error);
	return ret ? ret : observe(board, diagnosis, error);
}

/* Closes the board. */
static int diagnose_board(struct board *board, bool fully, struct diagnosis *diagnosis)
{
	struct card *card = &diagnosis->card;
	int ret = (fully ? test : probe)(board, diagnosis, &card->problem);

	card->id = board->id;
	card->info = board->info;
	card->state = CARD_FREE;
	if (board->claimed)
		card->info.holder = (struct aclhost_holder){ 0 };
	board_close(board);

	diagnosis->verdict = ret == -EBUSY ? VERDICT_BUSY : VERDICT_FAILED;
	if (!ret) {
		diagnosis->verdict = VERDICT_PASSED;
		card->problem = (struct error){ 0 };
	}
	return ret;
}

static int diagnose_one(const char *given, struct error *error)
{
	struct diagnosis diagnosis = { 0 };
	struct board board;
	int ret = inventory_open(&board, given, error);

	if (ret) {
		diagnose_print(NULL, 0, false, error);
		return ret;
	}
	ret = diagnose_board(&board, !probe_only, &diagnosis);
	*error = diagnosis.card.problem;
	diagnose_print(&diagnosis, 1, false, ret ? error : NULL);
	return ret;
}

static bool has_usable_card(const struct inventory *inventory)
{
	for (size_t i = 0; i < inventory->count; i++)
		if (card_has_info(&inventory->cards[i]))
			return true;
	return false;
}

static bool diagnose_card(const struct card *card, bool fully, struct diagnosis *diagnosis)
{
	struct board board;

	*diagnosis = (struct diagnosis){ .card = *card, .verdict = VERDICT_FAILED };
	return card_has_info(card) && !board_open(&board, &card->id, &diagnosis->card.problem) &&
	       !diagnose_board(&board, fully, diagnosis);
}

static int diagnose_all(const struct inventory *inventory, bool fully, struct error *error)
{
	struct diagnosis *all = allocate(inventory->count, sizeof(*all));
	bool has_own = has_usable_card(inventory);
	size_t count = 0, failures = 0;
	int ret = 0;

	for (size_t i = 0; i < inventory->count; i++) {
		const struct card *card = &inventory->cards[i];

		/* A job or container that was given some boards does not answer for the rest. */
		if (!has_own || (card->state != CARD_NO_NODE && card->state != CARD_NO_PERMISSION))
			failures += !diagnose_card(card, fully, &all[count++]);
	}
	if (count < (size_t)expected_boards)
		ret = error_set(
			error, ENODEV,
			"'aclhost doctor' says what became of a card that is still on the bus, and for one that is not, power-cycle the host",
			"found %zu of the %ld expected boards", count, expected_boards);
	else if (!count)
		ret = error_set(
			error, ENODEV,
			"a card shows up only if its FPGA held an OpenCL image when the host started, see 'aclhost flash --help'",
			"no board found");
	else if (failures)
		ret = error_set(error, EIO, "the report says why", "%zu of %zu boards failed",
				failures, count);
	diagnose_print(all, count, true, ret ? error : NULL);
	free(all);
	return ret;
}

/* aocl puts each line into a shell command, so there is nothing but names. */
static void print_names(const struct inventory *inventory)
{
	if (as_json) {
		json_object(NULL);
		json_array("names");
	}
	for (size_t i = 0; i < inventory->count; i++) {
		const struct card *card = &inventory->cards[i];

		if (!card_has_info(card))
			continue;
		if (as_json)
			json_text(NULL, card->id.name);
		else
			puts(card->id.name);
	}
	if (as_json) {
		json_end();
		json_end();
	}
}

static int run(char *const *operands, struct error *error)
{
	struct inventory inventory;
	int ret;

	if (operands[0] && !means_all_boards(operands[0]))
		return diagnose_one(operands[0], error);

	ret = inventory_take(&inventory, error);
	if (ret)
		return ret;
	if (probe_only && !operands[0])
		print_names(&inventory);
	else
		ret = diagnose_all(&inventory, operands[0] && !probe_only, error);
	inventory_free(&inventory);
	return ret;
}

static int set_soak(const char *value, struct error *error)
{
	soak_seconds =
		value ? (unsigned int)count_parse(value, MAX_SOAK_SECONDS) : DEFAULT_SOAK_SECONDS;
	if (soak_seconds)
		return 0;
	return error_set(error, EINVAL, NULL,
			 "--soak takes 1 to %d seconds, as in --soak=3600, not '%.64s'",
			 MAX_SOAK_SECONDS, value);
}

static int set_expected(const char *value, struct error *error)
{
	return parse_expected_boards(value, &expected_boards, error);
}

static int check_usage(char *const *operands, struct error *error)
{
	if (expected_boards && (operands[0] ? !means_all_boards(operands[0]) : probe_only))
		return error_set(error, EINVAL, "leave out the board and --probe",
				 "--expect counts all boards");
	if (soak_seconds && (probe_only || !operands[0]))
		return error_set(error, EINVAL, "see 'aclhost list'",
				 "--soak needs a board, and no --probe");
	return 0;
}

const struct command diagnose_command = {
	.name = "diagnose",
	.operands = { "[BOARD|all]" },
	.summary = "Test a board",
	.details = "With a board, tests its clock, registers, interrupts, memory and speed. This "
		   "resets its kernels and overwrites its memory; a board in use is refused. "
		   "With all, does that to each board in turn. "
		   "Without a board, probes every board. A probe never disturbs a running job. "
		   "An Arria 10 that is too hot fails. A hot Stratix 10 or a slow link is a warning.",
	.examples = "aclhost diagnose\n"
		    "aclhost diagnose --expect 2\n"
		    "aclhost diagnose acla10_ref0\n"
		    "aclhost diagnose 3b:00.0 --soak=3600\n",
	.options = {
		{ "probe", NULL, "Only probe BOARD. Without one, print the boards' names.",
		  .flag = &probe_only },
		{ "soak", "[SECONDS]",
		  "Also move checked data through all memory, by default for 60 seconds.",
		  .parse = set_soak },
		{ "expect", "N", "Fail if there are fewer than N boards.", .parse = set_expected },
		JSON_OPTION,
	},
	.check_usage = check_usage,
	.run = run,
};
