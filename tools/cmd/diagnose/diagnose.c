// SPDX-License-Identifier: MIT
/*
 * aclhost diagnose
 *
 * aocl and Hadoop YARN parse the text. For YARN, "acl" and a digit start a new
 * board, and the first bracket that ends a line names the node. So no text that
 * a user chose appears in it, not even the name of a holder's command.
 */
#include <errno.h>
#include <inttypes.h>
#include <linux/pci.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "mmd/core/heat.h"
#include "mmd/core/select.h"
#include "tools/cmd/diagnose/checks.h"
#include "tools/command.h"
#include "tools/lib/holder.h"
#include "tools/lib/inventory.h"
#include "tools/lib/json.h"
#include "tools/lib/output.h"

#define DEFAULT_SOAK_SECONDS 60
#define MAX_SOAK_SECONDS 2592000

#define ROW "%-18s %-8s "
#define INDENT "                            "

static bool probe_only;
static long soak_seconds, expected_boards;

static const struct {
	const char *word, *title;
} outcomes[] = {
	[OUTCOME_NONE] = { NULL, NULL },
	[OUTCOME_PASSED] = { "passed", "Passed" },
	[OUTCOME_FAILED] = { "failed", "Failed" },
	[OUTCOME_BUSY] = { "busy", "Busy" },
};

/* Empty if there is nothing to warn of. Heat that stops jobs is a failure, and no warning. */
static struct error warning_of(const struct card *card)
{
	struct error warning = { 0 }, heat;

	card_warning(card, CARD_SLOW_LINK, &warning);
	if (card_warning(card, CARD_TOO_HOT, &heat) &&
	    !heat_stops_jobs(card->info.family, card->celsius)) {
		error_prefix(&warning, "%s%s", heat.cause, *warning.cause ? ", and " : "");
		error_advise(&warning, "%s", heat.next);
	}
	return warning;
}

static void print_details(const struct diagnosis *diagnosis)
{
	const struct card *card = &diagnosis->card;
	const struct aclhost_info *info = &card->info;
	const struct error warning = warning_of(card);

	printf(INDENT "PCIe dev_id = %04X, bus:slot.func = %02x:%02x.%02x, Gen%u x%u\n",
	       info->pci_device_id, info->pci_bus, PCI_SLOT(info->pci_devfn),
	       PCI_FUNC(info->pci_devfn), info->link_gen, info->link_width);
	if (!isnan(card->celsius))
		printf(INDENT "FPGA temperature = %.1f degrees C.\n", card->celsius);
	if (diagnosis->clock.measured || diagnosis->checks[CHECK_CLOCK] == OUTCOME_PASSED)
		printf(INDENT "Kernel clock: %.1f MHz.\n", diagnosis->clock.measured_khz / 1000.0);
	if (info->caps & ACLHOST_CAP_NO_DMA_MODE)
		puts(INDENT
		     "The DMA engine lacks MODE, so safe mode waits for the last flag of each batch, as the vendor's driver does.");
	if (*warning.cause)
		printf(INDENT "Warning: %s.\n", error_line(&warning).text);
	if (info->fault == ACLHOST_FAULT_JTAG)
		puts(INDENT "Being programmed over JTAG.");
	if (info->holder.held)
		printf(INDENT "In use by uid %u; 'aclhost list' names the process.\n",
		       info->holder.uid);
}

static void print_checks(const struct diagnosis *diagnosis)
{
	if (diagnosis->checks[0])
		putchar('\n');
	for (int i = 0; i < CHECK_COUNT; i++)
		if (diagnosis->checks[i])
			printf("%-18s %s\n", diagnose_checks[i].name,
			       outcomes[diagnosis->checks[i]].word);
	if (diagnosis->checks[CHECK_SOAK])
		printf("\nThe soak swept %" PRIu64 " MiB.\n", diagnosis->soaked_bytes / MIB);
	if (diagnosis->checks[CHECK_SPEED] == OUTCOME_PASSED)
		printf("\nWrite top speed = %.2f MB/s\nRead top speed = %.2f MB/s\nThroughput = %.2f MB/s\n",
		       diagnosis->write_mb_s, diagnosis->read_mb_s,
		       (diagnosis->write_mb_s + diagnosis->read_mb_s) / 2);
}

static void print_card(const struct diagnosis *diagnosis, bool explain)
{
	const struct card *card = &diagnosis->card;
	const char *name = card_label(card);

	printf(ROW, name, outcomes[diagnosis->outcome].title);
	if (card_has_info(card)) {
		printf("%s (%s)\n", card->info.description, name);
		print_details(diagnosis);
	} else {
		puts(card_description(card) ?: "-");
	}
	if (explain && *card->problem.cause)
		printf(INDENT "%s.\n", error_line(&card->problem).text);
	print_checks(diagnosis);
	putchar('\n');
}

/* As in the library, boards of several vendors go by Intel's name. */
static const char *common_vendor(const struct diagnosis *all, size_t count)
{
	const char *vendor = board_vendor(&all->card.info);

	for (size_t i = 1; i < count; i++)
		if (strcmp(vendor, board_vendor(&all[i].card.info)) != 0)
			return REFERENCE_VENDOR;
	return vendor;
}

static void print_text(const struct diagnosis *all, size_t count, bool explain, bool passed)
{
	if (count)
		printf("Vendor: %s\n\n" ROW "Information\n\n", common_vendor(all, count),
		       "Phys Dev Name", "Status");
	for (size_t i = 0; i < count; i++)
		print_card(&all[i], explain);
	puts(passed ? "DIAGNOSTIC_PASSED" : "DIAGNOSTIC_FAILED");
}

/* NULL if unknown. */
static const char *mode_register(const struct card *card)
{
	if (card->info.caps & ACLHOST_CAP_NO_DMA_MODE)
		return "absent";
	return card_has_info(card) && !card->info.fault ? "present" : NULL;
}

static void write_card(const struct diagnosis *diagnosis)
{
	const struct card *card = &diagnosis->card;
	const struct error warning = warning_of(card);
	g_autofree char *holder = holder_text(&card->info.holder);
	bool measured = diagnosis->checks[CHECK_SPEED] == OUTCOME_PASSED;

	json_object(NULL);
	json_board(&card->id);
	json_text("result", outcomes[diagnosis->outcome].word);
	json_text("held_by", holder);
	json_holder(&card->info);
	json_real("celsius", card->celsius);
	json_clock(&diagnosis->clock);
	json_text("dma_mode_register", mode_register(card));
	json_object("checks");
	for (int i = 0; i < CHECK_COUNT; i++)
		json_text(diagnose_checks[i].name, outcomes[diagnosis->checks[i]].word);
	json_end();
	json_number("soaked_bytes", (int64_t)diagnosis->soaked_bytes);
	json_real("write_mb_s", measured ? diagnosis->write_mb_s : NAN);
	json_real("read_mb_s", measured ? diagnosis->read_mb_s : NAN);
	json_problem("warning", &warning);
	json_problem("problem", &card->problem);
	json_end();
}

/* explain adds each card's problem to the text. problem is NULL after a pass. */
static void print_report(const struct diagnosis *all, size_t count, bool explain,
			 const struct error *problem)
{
	if (!as_json)
		return print_text(all, count, explain, !problem);
	json_object(NULL);
	json_text("result", outcomes[problem ? OUTCOME_FAILED : OUTCOME_PASSED].word);
	json_problem("problem", problem);
	json_array("boards");
	for (size_t i = 0; i < count; i++)
		write_card(&all[i]);
	json_end();
	json_end();
}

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
	float celsius;
	int ret;

	if (!board_temperature(board, &celsius, &ignored))
		diagnosis->card.celsius = celsius;
	ret = board_query(board, &board->info, error) ?: check_fault(board, error);
	return ret ?: board_check_celsius(board, diagnosis->card.celsius, error);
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
	if (!ret && isatty(STDERR_FILENO))
		fprintf(stderr, "Testing %s, which resets its kernels and overwrites its memory.\n",
			board->id.name);
	ret = ret ?: diagnose_fully(board, (unsigned int)soak_seconds, diagnosis, error);
	return ret ? ret : observe(board, diagnosis, error);
}

/* Closes the board. */
static int diagnose_board(struct board *board, bool fully, struct diagnosis *diagnosis)
{
	struct card *card = &diagnosis->card;
	int ret = (fully ? test : probe)(board, diagnosis, &card->problem);

	card->id = board->id;
	if (board->claimed)
		board->info.holder = (struct aclhost_holder){ 0 };
	card_set_info(card, &board->info);
	board_close(board);

	diagnosis->outcome = ret == -EBUSY ? OUTCOME_BUSY : OUTCOME_FAILED;
	if (!ret) {
		diagnosis->outcome = OUTCOME_PASSED;
		card->problem = (struct error){ 0 };
	}
	return ret;
}

static int diagnose_one(const char *given, struct error *error)
{
	struct diagnosis diagnosis = { .card.celsius = NAN };
	struct board board;
	int ret = inventory_open(&board, given, error);

	if (ret) {
		print_report(NULL, 0, false, error);
		return ret;
	}
	ret = diagnose_board(&board, !probe_only, &diagnosis);
	*error = diagnosis.card.problem;
	print_report(&diagnosis, 1, false, ret ? error : NULL);
	return ret;
}

static bool has_usable_card(const struct inventory *inventory)
{
	for_each_card(card, inventory)
		if (card_has_info(card))
			return true;
	return false;
}

static bool diagnose_card(const struct card *card, bool fully, struct diagnosis *diagnosis)
{
	struct board board;

	*diagnosis = (struct diagnosis){ .card = *card, .outcome = OUTCOME_FAILED };
	return card_has_info(card) && !board_open(&board, &card->id, &diagnosis->card.problem) &&
	       !diagnose_board(&board, fully, diagnosis);
}

static int diagnose_all(const struct inventory *inventory, bool fully, struct error *error)
{
	struct diagnosis *all = g_new(struct diagnosis, inventory->count);
	bool has_own = has_usable_card(inventory);
	size_t count = 0, failures = 0;
	int ret = 0;

	for_each_card(card, inventory) {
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
	print_report(all, count, true, ret ? error : NULL);
	g_free(all);
	return ret;
}

/* aocl puts each line into a shell command, so there is nothing but names. */
static void print_names(const struct inventory *inventory)
{
	if (as_json) {
		json_object(NULL);
		json_array("names");
	}
	for_each_card(card, inventory) {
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
	g_auto(Inventory) inventory = { 0 };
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
	return ret;
}

static int default_soak(const char *value, struct error *error)
{
	(void)error;
	if (!value)
		soak_seconds = DEFAULT_SOAK_SECONDS;
	return 0;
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
		  .number = &soak_seconds, .max = MAX_SOAK_SECONDS, .parse = default_soak },
		{ "expect", "N", "Fail if there are fewer than N boards.",
		  .number = &expected_boards, .max = MAX_EXPECTED_BOARDS },
		JSON_OPTION,
	},
	.check_usage = check_usage,
	.run = run,
};
