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

#define ROW "%-8s %-17s %-13s %-7s %6s %7s %7s %6s\n"
#define ROWS_PER_HEADING 20

static bool as_prometheus;
static double interval;
static long count; /* 0 is for ever */
static long expected_boards;

static char *figure(double value, int decimals)
{
	return isnan(value) ? g_strdup("-") : g_strdup_printf("%.*f", decimals, value);
}

/* The sum of the counts that should stay 0. */
static double errors_of(const struct reading *reading)
{
	double sum = 0;

	for (size_t i = 0; i < STATISTICS; i++)
		if (statistics[i].is_trouble)
			sum += reading->counts[i] < 0 ? NAN : (double)reading->counts[i];
	return sum;
}

static const char *state_of(const struct card *card)
{
	struct error warning;

	if (*card->fault && strcmp(card->fault, "none") != 0)
		return card->fault;
	return card_warning(card, CARD_TOO_HOT, &warning) ? "too-hot"
							  : card_state_name(card->state);
}

static void print_row(const char *time, const struct reading *reading)
{
	const struct card *card = reading->card;
	g_autofree char *link = link_text(card->link), *celsius = figure(card->celsius, 1);
	g_autofree char *written = figure(reading->write_mb_s, 0),
			*read = figure(reading->read_mb_s, 0);
	g_autofree char *errors = figure(errors_of(reading), 0);

	printf(ROW, time, card_label(card), state_of(card), link, celsius, written, read, errors);
}

static void print_table(const struct sample *sample)
{
	g_autoptr(GDateTime) now = g_date_time_new_from_unix_local(sample->time);
	g_autofree char *time = g_date_time_format(now, "%T");
	static ptrdiff_t rows = ROWS_PER_HEADING;

	if (rows >= ROWS_PER_HEADING) {
		printf(ROW, "TIME", "NAME", "STATE", "LINK", "TEMP-C", "WR-MB/S", "RD-MB/S",
		       "ERRORS");
		rows = 0;
	}
	rows += sample->end - sample->first;
	if (sample->first == sample->end)
		printf("%s No board found.\n", time);
	for_each_reading(reading, sample)
		print_row(time, reading);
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
		   "STATE names a fault, or is too-hot. ERRORS counts faults, lost interrupts and repeated reads. "
		   "The holder, the design and each of the driver's counters are in the JSON and in the metrics.",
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
