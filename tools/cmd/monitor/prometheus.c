// SPDX-License-Identifier: MIT
/* A sample in Prometheus's text format. What is not known has no line. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "mmd/core/heat.h"
#include "tools/cmd/monitor/monitor.h"
#include "tools/lib/holder.h"
#include "tools/lib/text.h"

static void describe(const char *metric, const char *help)
{
	printf("# HELP aclhost_%s %s\n# TYPE aclhost_%s %s\n", metric, help, metric,
	       ends_with(metric, "_total") ? "counter" : "gauge");
}

/* The format wants valid UTF-8, which a holder's name need not be. */
static void add_label(const char *name, const char *value)
{
	char printable[512];

	text_escape(printable, sizeof(printable), value);
	printf(",%s=\"", name);
	for (const char *c = printable; *c; c++)
		printf("%s%c", strchr("\"\\", *c) ? "\\" : "", *c);
	putchar('"');
}

static void begin_line(const char *metric, const struct reading *reading)
{
	printf("aclhost_%s{address=\"%s\"", metric, reading->card->id.address);
	add_label("board", reading->card->id.name);
}

static void print_info(const struct sample *sample)
{
	describe("board_info", "The board's state as this user sees it, its fault and DMA mode.");
	for_each_reading(reading, sample) {
		begin_line("board_info", reading);
		add_label("state", card_state_name(reading->card->state));
		add_label("fault", reading->fault.text);
		add_label("dma_mode", reading->dma_mode.text);
		puts("} 1");
	}
}

/* Without the PID, which would make a series of every job. */
static void print_holders(const struct sample *sample)
{
	describe("holder_info", "The process that has claimed the board.");
	for_each_reading(reading, sample) {
		const struct aclhost_holder *holder = &reading->card->info.holder;

		if (!holder->held)
			continue;
		begin_line("holder_info", reading);
		add_label("command", holder->command);
		printf(",uid=\"%u\"} 1\n", holder->uid);
	}
}

static void print_jobs(const struct sample *sample)
{
	describe("job_info", "The holder's user, and its batch job if it has one.");
	for_each_reading(reading, sample) {
		const struct aclhost_holder *holder = &reading->card->info.holder;
		struct batch_job job;

		if (!holder->held)
			continue;
		job = holder_job(holder);
		begin_line("job_info", reading);
		add_label("user", holder_user(holder));
		add_label("scheduler", job.scheduler);
		/* Prometheus keeps the label "job" for itself. */
		add_label("job_id", job.id);
		puts("} 1");
	}
}

static void print_designs(const struct sample *sample)
{
	describe("design_info", "The loaded design, as the last program to read it reported it.");
	for_each_reading(reading, sample) {
		const struct aclhost_design *design = &reading->card->design;

		if (!*design->variant)
			continue;
		begin_line("design_info", reading);
		add_label("variant", design->variant);
		add_label("hash", design->hash);
		add_label("kernels", design->kernels);
		puts("} 1");
	}
}

static void print_bases(const struct sample *sample)
{
	describe("base_info", "The base revision and its Quartus version, as last read.");
	for_each_reading(reading, sample) {
		if (!*reading->base_id.text)
			continue;
		begin_line("base_info", reading);
		add_label("base_id", reading->base_id.text);
		add_label("quartus_version", reading->quartus_version.text);
		puts("} 1");
	}
}

static void print_count(const char *metric, const struct reading *reading, int64_t count)
{
	if (count < 0)
		return;
	begin_line(metric, reading);
	printf("} %" PRId64 "\n", count);
}

static bool is_healthy(const struct reading *reading)
{
	const struct board_type *type = reading->card->type;

	return !strcmp(reading->fault.text, "none") &&
	       !(type && heat_stops_jobs(type->family, reading->celsius));
}

static void print_gauges(const struct sample *sample)
{
	describe("healthy",
		 "1 if the driver has the board and has seen no fault, and heat stops no job.");
	for_each_reading(reading, sample)
		print_count("healthy", reading, is_healthy(reading));
	describe("held", "1 if a process has claimed the board.");
	for_each_reading(reading, sample)
		if (card_has_info(reading->card))
			print_count("held", reading, reading->card->info.holder.held);
	describe("held_since_seconds", "When the holder got the board, in seconds since 1970.");
	for_each_reading(reading, sample)
		print_count("held_since_seconds", reading,
			    (int64_t)reading->card->info.held_since ?: -1);
	describe("numa_node", "The NUMA node of the board's slot.");
	for_each_reading(reading, sample)
		print_count("numa_node", reading, card_numa_node(reading->card));
	describe("link_generation", "The PCIe generation that the link runs at.");
	for_each_reading(reading, sample)
		print_count("link_generation", reading, reading->link_gen);
	describe("link_lanes", "The width of the PCIe link.");
	for_each_reading(reading, sample)
		print_count("link_lanes", reading, reading->link_width);
}

static void print_limit(const struct sample *sample, const char *metric, int celsius,
			const char *help)
{
	describe(metric, help);
	for_each_reading(reading, sample)
		print_count(metric, reading, isnan(reading->celsius) ? -1 : celsius);
}

static void print_temperatures(const struct sample *sample)
{
	struct error ignored;

	print_limit(sample, "temperature_max_celsius", ACLHOST_MAX_CELSIUS,
		    "The highest temperature at which the FPGA is specified to work.");
	print_limit(sample, "temperature_critical_celsius", ACLHOST_CRITICAL_CELSIUS,
		    "The temperature from which the FPGA can be damaged.");
	describe("too_hot", "1 if the FPGA is above its highest operating temperature.");
	for_each_reading(reading, sample)
		if (!isnan(reading->celsius))
			print_count("too_hot", reading, too_hot(reading->celsius, &ignored));
	describe("temperature_celsius", "The temperature of the FPGA's die.");
	for_each_reading(reading, sample) {
		if (isnan(reading->celsius))
			continue;
		begin_line("temperature_celsius", reading);
		printf("} %g\n", reading->celsius);
	}
}

void sample_print_prometheus(const struct sample *sample, long expected_boards)
{
	describe("boards", "Boards on the PCI bus, usable or not.");
	printf("aclhost_boards %zu\n", sample->inventory.count);
	if (expected_boards) {
		describe("expected_boards", "Boards that the host should have.");
		printf("aclhost_expected_boards %ld\n", expected_boards);
	}
	print_info(sample);
	print_holders(sample);
	print_jobs(sample);
	print_bases(sample);
	print_designs(sample);
	print_gauges(sample);
	print_temperatures(sample);
	for (size_t i = 0; i < STATISTICS; i++) {
		describe(statistics[i].metric, statistics[i].help);
		for_each_reading(reading, sample)
			print_count(statistics[i].metric, reading, reading->counts[i]);
	}
}
