// SPDX-License-Identifier: MIT
/*
 * aocl and Hadoop YARN parse the text. For YARN, "acl" and a digit start a new
 * board, and the first bracket that ends a line names the node. So no text that
 * a user chose appears in it, not even the name of a holder's command.
 */
#include <inttypes.h>
#include <linux/pci.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "mmd/core/board_types.h"
#include "mmd/core/heat.h"
#include "tools/cmd/diagnose/diagnose.h"
#include "tools/command.h"
#include "tools/lib/holder.h"
#include "tools/lib/json.h"
#include "tools/lib/output.h"

#define ROW "%-18s %-8s "
#define INDENT "                            "

static const struct {
	const char *word, *title;
} verdicts[] = {
	[VERDICT_NONE] = { NULL, NULL },
	[VERDICT_PASSED] = { "passed", "Passed" },
	[VERDICT_FAILED] = { "failed", "Failed" },
	[VERDICT_BUSY] = { "busy", "Busy" },
};

/* Empty if there is nothing to warn of. */
static struct error warning_of(const struct diagnosis *diagnosis)
{
	const struct aclhost_info *info = &diagnosis->card.info;
	struct error warning = { 0 }, heat;

	if (info->link_gen &&
	    (info->link_gen < info->max_link_gen || info->link_width < info->max_link_width))
		error_format(&warning, "check the slot and its BIOS settings",
			     "the link runs at Gen%u x%u, but the board can do Gen%u x%u",
			     info->link_gen, info->link_width, info->max_link_gen,
			     info->max_link_width);
	if (diagnosis->has_temperature && !heat_stops_jobs(info->family, diagnosis->celsius) &&
	    too_hot(diagnosis->celsius, &heat)) {
		error_prefix(&warning, "%s%s", heat.cause, *warning.cause ? ", and " : "");
		error_advise(&warning, "%s", heat.next);
	}
	return warning;
}

static void print_details(const struct diagnosis *diagnosis)
{
	const struct aclhost_info *info = &diagnosis->card.info;
	const struct error warning = warning_of(diagnosis);

	printf(INDENT "PCIe dev_id = %04X, bus:slot.func = %02x:%02x.%02x, Gen%u x%u\n",
	       info->pci_device_id, info->pci_bus, PCI_SLOT(info->pci_devfn),
	       PCI_FUNC(info->pci_devfn), info->link_gen, info->link_width);
	if (diagnosis->has_temperature)
		printf(INDENT "FPGA temperature = %.1f degrees C.\n", diagnosis->celsius);
	if (diagnosis->clock.measured || diagnosis->checks[CHECK_CLOCK] == VERDICT_PASSED) {
		g_autofree char *figures = clock_text(&diagnosis->clock);

		printf(INDENT "Kernel clock: %s.\n", figures);
	}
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
			       verdicts[diagnosis->checks[i]].word);
	if (diagnosis->checks[CHECK_SOAK])
		printf("\nThe soak swept %" PRIu64 " MiB.\n", diagnosis->soaked_bytes / MIB);
	if (diagnosis->checks[CHECK_SPEED] == VERDICT_PASSED)
		printf("\nWrite top speed = %.2f MB/s\nRead top speed = %.2f MB/s\nThroughput = %.2f MB/s\n",
		       diagnosis->write_mb_s, diagnosis->read_mb_s,
		       (diagnosis->write_mb_s + diagnosis->read_mb_s) / 2);
}

static void print_card(const struct diagnosis *diagnosis, bool explain)
{
	const struct card *card = &diagnosis->card;
	const char *name = card_label(card);

	printf(ROW, name, verdicts[diagnosis->verdict].title);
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
	const struct error warning = warning_of(diagnosis);
	g_autofree char *holder = holder_text(&card->info.holder);
	bool measured = diagnosis->checks[CHECK_SPEED] == VERDICT_PASSED;

	json_object(NULL);
	json_board(&card->id);
	json_text("result", verdicts[diagnosis->verdict].word);
	json_text("held_by", holder);
	json_holder(&card->info);
	json_real("celsius", diagnosis->has_temperature ? diagnosis->celsius : NAN);
	json_clock(&diagnosis->clock);
	json_text("dma_mode_register", mode_register(card));
	json_object("checks");
	for (int i = 0; i < CHECK_COUNT; i++)
		json_text(diagnose_checks[i].name, verdicts[diagnosis->checks[i]].word);
	json_end();
	json_number("soaked_bytes", (int64_t)diagnosis->soaked_bytes);
	json_real("write_mb_s", measured ? diagnosis->write_mb_s : NAN);
	json_real("read_mb_s", measured ? diagnosis->read_mb_s : NAN);
	json_problem("warning", &warning);
	json_problem("problem", &card->problem);
	json_end();
}

void diagnose_print(const struct diagnosis *all, size_t count, bool explain,
		    const struct error *problem)
{
	if (!as_json)
		return print_text(all, count, explain, !problem);
	json_object(NULL);
	json_text("result", verdicts[problem ? VERDICT_FAILED : VERDICT_PASSED].word);
	json_problem("problem", problem);
	json_array("boards");
	for (size_t i = 0; i < count; i++)
		write_card(&all[i]);
	json_end();
	json_end();
}
