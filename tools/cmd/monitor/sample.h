/* SPDX-License-Identifier: MIT */
/* The cards at one moment, with their health, the driver's counters and the rates. */
#ifndef TOOLS_MONITOR_SAMPLE_H
#define TOOLS_MONITOR_SAMPLE_H

#include <time.h>

#include "tools/lib/inventory.h"

#define STATISTICS 10
/* The first two of them. */
#define WRITTEN 0
#define READ 1

extern const struct statistic {
	const char *name;   /* in sysfs and JSON */
	const char *metric; /* a counter if it ends in _total */
	const char *help;
	bool is_trouble; /* it should stay 0 */
} statistics[STATISTICS];

/* What is not known is empty text, NAN, or a negative count. */
struct reading {
	const struct card *card;
	ino_t instance; /* changes when the driver binds anew, which restarts the counters */
	char *dma_mode, *base_id, *quartus_version;
	double write_mb_s, read_mb_s;
	int64_t counts[STATISTICS];
};

struct sample {
	time_t time;
	int64_t clock_ns;
	struct inventory inventory;
	struct reading *first, *end;
};

#define for_each_reading(each, sample) \
	for (const struct reading *(each) = (sample)->first; (each) != (sample)->end; (each)++)

/* Of the card at that address, or with "" of all. The rates count from the sample before. */
int sample_take(struct sample *sample, const struct sample *before, const char *address,
		struct error *error);
void sample_free(struct sample *sample);

/* expected_boards is 0 if nobody said. */
void sample_print_prometheus(const struct sample *sample, long expected_boards);

#endif
