// SPDX-License-Identifier: MIT
/* Rates as percentages of the link, the CPU that they take, and small round trips. */
#include <sys/param.h>

#include "tests/bench/bench.h"

#define ROUNDS 5
#define ODD_HOST 1
#define ODD_BOARD 4099

/* A long transfer averages itself. A short one is repeated, so that no timer tick decides. */
static void median_round_trip(struct bench *b, struct span *span, double result[2])
{
	size_t rounds = span->size > 4 * MIB ? 1 : ROUNDS;
	double times[2][ROUNDS], ns[2];

	for (size_t i = 0; i < rounds; i++) {
		span_round_trip(b, span, ns);
		times[WRITE][i] = ns[WRITE];
		times[READ][i] = ns[READ];
	}
	result[WRITE] = median(times[WRITE], rounds);
	result[READ] = median(times[READ], rounds);
}

/* Opens the board and takes the first transfer's one-time costs out of the way. */
static struct span prepare(struct bench *b)
{
	struct span span = span_new(b, b->size, 0), start = span;
	double ns[2];

	bench_open(b);
	start.size = MIN(span.size, MIB);
	span_round_trip(b, &start, ns);
	return span;
}

static void print_shares(struct bench *b, struct span *span)
{
	double ns[2];

	median_round_trip(b, span, ns);
	printf("share %.2f %.2f\n", link_share(span->size, ns[WRITE], WRITE),
	       link_share(span->size, ns[READ], READ));
}

void measure_one_way(struct bench *b)
{
	struct span span = prepare(b);

	print_shares(b, &span);
}

void measure_odd(struct bench *b)
{
	struct span span = prepare(b);

	span.data += ODD_HOST;
	span.offset = ODD_BOARD;
	print_shares(b, &span);
}

void measure_both_ways(struct bench *b)
{
	struct span spans[2] = { prepare(b), span_new(b, b->size, b->size) };

	printf("share %.2f\n", 100 * (double)b->size / span_both_ways(b, spans) / LINK_BOTH);
}

/* The tickless kernel times each stay in idle to the nanosecond, and an interrupt ends it. */
static double idle_ns(void)
{
	return sum_after("/proc/timer_list", "_sleeptime");
}

static double busy_share(struct bench *b, const struct span *span, enum direction direction)
{
	double before = idle_ns();
	double ns = span_move(b, span, direction);

	return 100 * (1 - (idle_ns() - before) / ns);
}

void measure_cpu(struct bench *b)
{
	struct span span = prepare(b);
	double writing, reading;

	span_fill(&span);
	writing = busy_share(b, &span, WRITE);
	span_spoil(&span);
	reading = busy_share(b, &span, READ);
	span_check(&span);
	printf("busy %.2f %.2f\n", writing, reading);
}

static double round_trip_us(struct bench *b, struct span span)
{
	double ns[2];

	median_round_trip(b, &span, ns);
	return (ns[WRITE] + ns[READ]) / 1000;
}

void measure_small(struct bench *b)
{
	static const size_t sizes[] = { 1,   3,	  4,   8,    32,   62,	 63,   64,   65,   126,
					128, 190, 256, 1000, 1024, 2048, 4032, 4094, 4095, 4096 };
	/* The last of each straddles a page, or the board's 64 KiB window. */
	static const size_t shifts[] = { 0, 1, PAGE - 1 };
	static const size_t offsets[] = { 0, 1, 4, 32, 63, 64 * KIB - 63 };
	uint8_t *data = prepare(b).data;
	struct span worst = { 0 };
	double worst_us = 0;

	printf("aligned %.2f\n", round_trip_us(b, (struct span){ .data = data, .size = 64 }));
	for (size_t i = 0; i < COUNT(sizes) * COUNT(shifts) * COUNT(offsets); i++) {
		struct span span = {
			.data = data + shifts[i % COUNT(shifts)],
			.offset = offsets[i / COUNT(shifts) % COUNT(offsets)],
			.size = sizes[i / COUNT(shifts) / COUNT(offsets)],
		};
		double us = round_trip_us(b, span);

		if (us > worst_us) {
			worst_us = us;
			worst = span;
		}
	}
	printf("any %.2f\n", worst_us);
	printf("slowest-size-shift-offset %zu %td %zu\n", worst.size, worst.data - data,
	       worst.offset);
}
