// SPDX-License-Identifier: MIT
/* aclhost monitor */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mmd/core/select.h"
#include "mmd/core/span.h"
#include "tools/cmd/monitor/sample.h"
#include "tools/command.h"
#include "tools/lib/json.h"

#define DEFAULT_INTERVAL 2.0
#define FIRST_INTERVAL 1.0
#define MIN_INTERVAL 0.1
#define MAX_INTERVAL 3600.0
#define MAX_COUNT 1000000000

#define NAME_COLUMN "%-18s"

static bool as_prometheus;
static double interval;
static long count; /* 0 is for ever */
static long expected_boards;

static void print_figure(double value)
{
	if (isnan(value))
		printf(" %10s", "-");
	else
		printf(" %10.1f", value);
}

static void print_status(const struct reading *reading)
{
	const struct card *card = reading->card;
	g_autofree char *link = link_text(card->link);

	printf(NAME_COLUMN " %-8s %-4s", card_label(card), link,
	       *reading->dma_mode ? reading->dma_mode : "-");
	print_figure(card->celsius);
	print_figure(reading->write_mb_s);
	print_figure(reading->read_mb_s);
	printf("  %s", card_state_name(card->state));
	if (*card->fault && strcmp(card->fault, "none") != 0)
		printf(" (%s)", card->fault);
	print_held_by(card);
}

static void print_troubles(const struct reading *reading)
{
	struct error warning;

	if (card_warning(reading->card, CARD_TOO_HOT, &warning))
		print_below_row(error_line(&warning).text);
	if (reading->card->read_only && reading->card->state != CARD_FAULT)
		print_below_row(error_line(&reading->card->problem).text);
	for (size_t i = 0; i < STATISTICS; i++)
		if (statistics[i].trouble && reading->counts[i] > 0)
			printf("    %s so far: %" PRId64 "\n", statistics[i].trouble,
			       reading->counts[i]);
}

static void print_table(const struct sample *sample)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(sample->time);
	g_autofree char *date = g_date_time_format(time, "%F %T");

	puts(date);
	if (sample->first == sample->end) {
		puts("No board found.\n");
		return;
	}
	printf(NAME_COLUMN " %-8s %-4s %10s %10s %10s  STATE\n", "BOARD", "LINK", "DMA", "CELSIUS",
	       "WRITE-MB/S", "READ-MB/S");
	for_each_reading(reading, sample) {
		print_status(reading);
		print_card_details(reading->card);
		print_troubles(reading);
	}
	putchar('\n');
}

static void write_count(const char *key, int64_t count)
{
	json_number_if(key, count >= 0, count);
}

static void write_reading(const struct reading *reading)
{
	const struct card *card = reading->card;
	struct error warning;

	json_object(NULL);
	json_board(&card->id);
	json_text("state", card_state_name(card->state));
	json_text("fault", card->fault);
	json_card_details(card);
	json_number_if("link_gen", card->link.gen, card->link.gen);
	json_number_if("link_width", card->link.gen, card->link.width);
	json_text("dma_mode", reading->dma_mode);
	json_real("celsius", card->celsius);
	json_problem("warning", card_warning(card, CARD_TOO_HOT, &warning) ? &warning : NULL);
	json_real("write_mb_s", reading->write_mb_s);
	json_real("read_mb_s", reading->read_mb_s);
	json_object("statistics");
	for (size_t i = 0; i < STATISTICS; i++)
		write_count(statistics[i].name, reading->counts[i]);
	json_end();
	write_count("written_bytes", reading->counts[WRITTEN]);
	write_count("read_bytes", reading->counts[READ]);
	json_end();
}

static void print_json(const struct sample *sample)
{
	json_object(NULL);
	json_number("time", sample->time);
	json_array("boards");
	for_each_reading(reading, sample)
		write_reading(reading);
	json_end();
	json_end();
}

static void print(const struct sample *sample)
{
	if (as_prometheus)
		sample_print_prometheus(sample, expected_boards);
	else if (as_json)
		print_json(sample);
	else
		print_table(sample);
}

static int run(char *const *operands, struct error *error)
{
	struct sample before = { 0 }, now;
	struct board_id id = { 0 };
	double seconds = interval ?: DEFAULT_INTERVAL;
	int ret = 0;

	/* From here on the board goes by its address, which it keeps when it loses its name. */
	if (operands[0] && !means_all_boards(operands[0]))
		ret = inventory_identify(operands[0], &id, error);
	/* So that the first table has rates too. */
	if (!ret && !as_json && !as_prometheus) {
		ret = sample_take(&before, &(struct sample){ 0 }, id.address, error);
		usleep((useconds_t)(MIN(seconds, FIRST_INTERVAL) * 1e6));
	}
	for (long taken = 1; !ret; taken++) {
		ret = sample_take(&now, &before, id.address, error);
		sample_free(&before);
		before = now;
		if (!ret)
			print(&now);
		/* main() reports lost output. */
		if (ret || as_prometheus || taken == count || fflush(stdout))
			break;
		usleep((useconds_t)(seconds * 1e6));
	}
	sample_free(&before);
	return ret;
}

static int set_interval(const char *value, struct error *error)
{
	char *end;

	interval = strtod(value, &end);
	if (interval >= MIN_INTERVAL && interval <= MAX_INTERVAL && !span_trim(span_of(end)).size)
		return 0;
	return error_set(error, EINVAL, NULL, "--interval takes %g to %g seconds, not '%.64s'",
			 MIN_INTERVAL, MAX_INTERVAL, value);
}

static int check_usage(char *const *operands, struct error *error)
{
	(void)operands;
	if (as_prometheus && (as_json || interval || count))
		return error_set(error, EINVAL, "leave out --json, --interval and --count",
				 "--prometheus prints one sample");
	if (expected_boards && !as_prometheus)
		return error_set(error, EINVAL,
				 "add --prometheus, or use 'aclhost diagnose --expect'",
				 "--expect only adds a metric");
	return 0;
}

const struct command monitor_command = {
	.name = "monitor",
	.operands = { "[BOARD|all]" },
	.summary = "Watch the boards' state, temperature and traffic",
	.details = "Repeats until Ctrl-C. It claims no board, disturbs no job and needs no root. "
		   "Without permission for a board's device file it shows all but the holder and the design. "
		   "The driver's counters are in the JSON and in the metrics.",
	.examples = "aclhost monitor\n"
		    "aclhost monitor acla10_ref0 --interval 10 --json >>board.log\n"
		    "aclhost monitor --prometheus >aclhost.new && mv aclhost.new aclhost.prom\n",
	.options = {
		{ "interval", "SECONDS",
		  "The time between samples, from 0.1 to 3600. The default is 2.",
		  .parse = set_interval },
		{ "count", "N", "Stop after N samples. In JSON, rates begin with the second.",
		  .number = &count, .max = MAX_COUNT },
		{ "json", NULL, "Print one JSON object a line.", .flag = &as_json },
		{ "prometheus", NULL, "Print one sample in Prometheus's text format, and exit.",
		  .flag = &as_prometheus },
		{ "expect", "N", "With --prometheus, add a metric that says the host should have N boards.",
		  .number = &expected_boards, .max = MAX_EXPECTED_BOARDS },
	},
	.check_usage = check_usage,
	.run = run,
};
