// SPDX-License-Identifier: MIT
/* A sample as a table, and as JSON. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "mmd/core/heat.h"
#include "tools/cmd/monitor/monitor.h"
#include "tools/lib/json.h"

#define NAME_COLUMN "%-18s"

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
	struct line link =
		line_format("Gen%" PRId64 " x%" PRId64, reading->link_gen, reading->link_width);

	printf(NAME_COLUMN " %-8s %-4s", card_label(card),
	       reading->link_width < 0 ? "-" : link.text,
	       *reading->dma_mode.text ? reading->dma_mode.text : "-");
	print_figure(reading->celsius);
	print_figure(reading->write_mb_s);
	print_figure(reading->read_mb_s);
	printf("  %s", card_state_name(card->state));
	if (*reading->fault.text && strcmp(reading->fault.text, "none") != 0)
		printf(" (%s)", reading->fault.text);
	print_held_by(card);
}

static void print_troubles(const struct reading *reading)
{
	struct error warning;

	if (too_hot(reading->celsius, &warning))
		print_below_row(error_line(&warning).text);
	if (reading->card->read_only && reading->card->state != CARD_FAULT)
		print_below_row(error_line(&reading->card->problem).text);
	for (size_t i = 0; i < STATISTICS; i++)
		if (statistics[i].trouble && reading->counts[i] > 0)
			printf("    %s so far: %" PRId64 "\n", statistics[i].trouble,
			       reading->counts[i]);
}

void sample_print_table(const struct sample *sample)
{
	char now[32];

	strftime(now, sizeof(now), "%F %T", localtime(&sample->time));
	puts(now);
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
	json_text("fault", reading->fault.text);
	json_card_details(card);
	write_count("link_gen", reading->link_gen);
	write_count("link_width", reading->link_width);
	json_text("dma_mode", reading->dma_mode.text);
	json_real("celsius", reading->celsius);
	json_problem("warning", too_hot(reading->celsius, &warning) ? &warning : NULL);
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

void sample_print_json(const struct sample *sample)
{
	json_object(NULL);
	json_number("time", sample->time);
	json_array("boards");
	for_each_reading(reading, sample)
		write_reading(reading);
	json_end();
	json_end();
}
