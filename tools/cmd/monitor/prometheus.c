// SPDX-License-Identifier: MIT
/* A sample in Prometheus's text format. What is not known has no line. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "mmd/core/heat.h"
#include "tools/cmd/monitor/sample.h"
#include "tools/lib/holder.h"

/* In the order of the output. The driver's counters follow these. */
enum metric {
	BOARD_INFO,
	HOLDER_INFO,
	JOB_INFO,
	BASE_INFO,
	DESIGN_INFO,
	HEALTHY,
	HELD,
	HELD_SINCE,
	NUMA_NODE,
	LINK_GENERATION,
	LINK_LANES,
	MAX_CELSIUS,
	CRITICAL_CELSIUS,
	TOO_HOT,
	CELSIUS,
	FIRST_STATISTIC,
};

#define METRICS (FIRST_STATISTIC + STATISTICS)

static const struct {
	const char *name, *help;
} metrics[FIRST_STATISTIC] = {
	[BOARD_INFO] = { "board_info",
			 "The board's state as this user sees it, its fault and DMA mode." },
	[HOLDER_INFO] = { "holder_info", "The process that has claimed the board." },
	[JOB_INFO] = { "job_info", "The holder's user, and its batch job if it has one." },
	[BASE_INFO] = { "base_info", "The base revision and its Quartus version, as last read." },
	[DESIGN_INFO] = { "design_info",
			  "The loaded design, as the last program to read it reported it." },
	[HEALTHY] = { "healthy",
		      "1 if the driver has the board and has seen no fault, and heat stops no job." },
	[HELD] = { "held", "1 if a process has claimed the board." },
	[HELD_SINCE] = { "held_since_seconds",
			 "When the holder got the board, in seconds since 1970." },
	[NUMA_NODE] = { "numa_node", "The NUMA node of the board's slot." },
	[LINK_GENERATION] = { "link_generation", "The PCIe generation that the link runs at." },
	[LINK_LANES] = { "link_lanes", "The width of the PCIe link." },
	[MAX_CELSIUS] = { "temperature_max_celsius",
			  "The highest temperature at which the FPGA is specified to work." },
	[CRITICAL_CELSIUS] = { "temperature_critical_celsius",
			       "The temperature from which the FPGA can be damaged." },
	[TOO_HOT] = { "too_hot", "1 if the FPGA is above its highest operating temperature." },
	[CELSIUS] = { "temperature_celsius", "The temperature of the FPGA's die." },
};

/* The format wants all lines of a metric together, so they are gathered board by board. */
struct page {
	GString *lines[METRICS];
	const struct card *card; /* whose lines are being added */
};

static const char *metric_name(size_t metric)
{
	return metric < FIRST_STATISTIC ? metrics[metric].name
					: statistics[metric - FIRST_STATISTIC].metric;
}

static const char *metric_help(size_t metric)
{
	return metric < FIRST_STATISTIC ? metrics[metric].help
					: statistics[metric - FIRST_STATISTIC].help;
}

/* The format wants valid UTF-8, which a holder's name need not be. */
static void add_label(GString *line, const char *name, const char *value)
{
	const struct line printable = line_format("%s", value);

	g_string_append_printf(line, ",%s=\"", name);
	for (const char *c = printable.text; *c; c++)
		g_string_append_printf(line, "%s%c", strchr("\"\\", *c) ? "\\" : "", *c);
	g_string_append_c(line, '"');
}

static GString *begin_line(struct page *page, size_t metric)
{
	GString *line = page->lines[metric];

	g_string_append_printf(line, "aclhost_%s{address=\"%s\"", metric_name(metric),
			       page->card->id.address);
	add_label(line, "board", page->card->id.name);
	return line;
}

/* Takes the name and the value of each label. */
G_GNUC_NULL_TERMINATED static void add_info(struct page *page, size_t metric, ...)
{
	GString *line = begin_line(page, metric);
	va_list labels;

	va_start(labels, metric);
	for (const char *name; (name = va_arg(labels, const char *));)
		add_label(line, name, va_arg(labels, const char *));
	va_end(labels);
	g_string_append(line, "} 1\n");
}

static void add_count(struct page *page, size_t metric, int64_t count)
{
	if (count >= 0)
		g_string_append_printf(begin_line(page, metric), "} %" PRId64 "\n", count);
}

/* Without the PID, which would make a series of every job. */
static void add_holder(struct page *page, const struct aclhost_holder *holder)
{
	g_autofree char *uid = g_strdup_printf("%u", holder->uid);
	struct batch_job job = holder_job(holder);

	add_info(page, HOLDER_INFO, "command", holder->command, "uid", uid, NULL);
	/* Prometheus keeps the label "job" for itself. */
	add_info(page, JOB_INFO, "user", holder_user(holder), "scheduler", job.scheduler, "job_id",
		 job.id, NULL);
}

static void add_health(struct page *page, const struct card *card)
{
	bool stopped = card->type && heat_stops_jobs(card->type->family, card->celsius);
	struct error ignored;

	add_count(page, HEALTHY, !strcmp(card->fault, "none") && !stopped);
	if (card->link.gen) {
		add_count(page, LINK_GENERATION, card->link.gen);
		add_count(page, LINK_LANES, card->link.width);
	}
	if (isnan(card->celsius))
		return;
	add_count(page, MAX_CELSIUS, ACLHOST_MAX_CELSIUS);
	add_count(page, CRITICAL_CELSIUS, ACLHOST_CRITICAL_CELSIUS);
	add_count(page, TOO_HOT, card_warning(card, CARD_TOO_HOT, &ignored));
	g_string_append_printf(begin_line(page, CELSIUS), "} %g\n", card->celsius);
}

static void add_reading(struct page *page, const struct reading *reading)
{
	const struct card *card = page->card = reading->card;

	add_info(page, BOARD_INFO, "state", card_state_name(card->state), "fault", card->fault,
		 "dma_mode", reading->dma_mode, NULL);
	if (*reading->base_id)
		add_info(page, BASE_INFO, "base_id", reading->base_id, "quartus_version",
			 reading->quartus_version, NULL);
	if (*card->design.variant)
		add_info(page, DESIGN_INFO, "variant", card->design.variant, "hash",
			 card->design.hash, "kernels", card->design.kernels, NULL);
	if (card->info.holder.held)
		add_holder(page, &card->info.holder);
	if (card_has_info(card))
		add_count(page, HELD, card->info.holder.held);
	add_count(page, HELD_SINCE, (int64_t)card->info.held_since ?: -1);
	add_count(page, NUMA_NODE, card_numa_node(card));
	add_health(page, card);
	for (size_t i = 0; i < STATISTICS; i++)
		add_count(page, FIRST_STATISTIC + i, reading->counts[i]);
}

static void describe(const char *metric, const char *help)
{
	printf("# HELP aclhost_%s %s\n# TYPE aclhost_%s %s\n", metric, help, metric,
	       g_str_has_suffix(metric, "_total") ? "counter" : "gauge");
}

void sample_print_prometheus(const struct sample *sample, long expected_boards)
{
	struct page page;

	describe("boards", "Boards on the PCI bus, usable or not.");
	printf("aclhost_boards %zu\n", sample->inventory.count);
	if (expected_boards) {
		describe("expected_boards", "Boards that the host should have.");
		printf("aclhost_expected_boards %ld\n", expected_boards);
	}

	for (size_t i = 0; i < METRICS; i++)
		page.lines[i] = g_string_new(NULL);
	for_each_reading(reading, sample)
		add_reading(&page, reading);
	for (size_t i = 0; i < METRICS; i++) {
		describe(metric_name(i), metric_help(i));
		fputs(page.lines[i]->str, stdout);
		g_string_free(page.lines[i], TRUE);
	}
}
