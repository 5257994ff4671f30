// SPDX-License-Identifier: MIT
/* aclhost monitor */
#include "tools/cmd/monitor/monitor.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "mmd/core/select.h"
#include "mmd/core/span.h"
#include "tools/command.h"
#include "tools/lib/output.h"

#define DEFAULT_INTERVAL 2.0
#define FIRST_INTERVAL 1.0
#define MIN_INTERVAL 0.1
#define MAX_INTERVAL 3600.0
#define MAX_COUNT 1000000000

static bool as_prometheus;
static double interval;
static long count; /* 0 is for ever */
static long expected_boards;

static void print(const struct sample *sample)
{
	if (as_prometheus)
		sample_print_prometheus(sample, expected_boards);
	else if (as_json)
		sample_print_json(sample);
	else
		sample_print_table(sample);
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

static int set_count(const char *value, struct error *error)
{
	count = count_parse(value, MAX_COUNT);
	if (count)
		return 0;
	return error_set(error, EINVAL, NULL,
			 "--count takes a whole number from 1 to %d, not '%.64s'", MAX_COUNT,
			 value);
}

static int set_expected(const char *value, struct error *error)
{
	return parse_expected_boards(value, &expected_boards, error);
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
		   "Without permission for a board's node it shows all but the holder and the design. "
		   "The driver's counters are in the JSON and in the metrics.",
	.examples = "aclhost monitor\n"
		    "aclhost monitor acla10_ref0 --interval 10 --json >>board.log\n"
		    "aclhost monitor --prometheus >aclhost.new && mv aclhost.new aclhost.prom\n",
	.options = {
		{ "interval", "SECONDS",
		  "The time between samples, from 0.1 to 3600. The default is 2.",
		  .parse = set_interval },
		{ "count", "N", "Stop after N samples. In JSON, rates begin with the second.",
		  .parse = set_count },
		{ "json", NULL, "Print one JSON object a line.", .flag = &as_json },
		{ "prometheus", NULL, "Print one sample in Prometheus's text format, and exit.",
		  .flag = &as_prometheus },
		{ "expect", "N", "With --prometheus, add a metric that says the host should have N boards.",
		  .parse = set_expected },
	},
	.check_usage = check_usage,
	.run = run,
};
