// SPDX-License-Identifier: MIT
/* Rates as percentages of the link, the CPU that they take, and small round trips. */
#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "driver/uapi/aclhost.h"
#include "tests/bench/direct/bench.h"

#define ROUNDS 5
#define AT_ONCE 4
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

/*
 * Opens the board and takes one-time costs out of the way. That needs every page, since Linux
 * moves a page to another list when the vendor's driver pins it for the second time.
 */
static struct span prepare(struct bench *b)
{
	struct span span = span_new(b->size, 0, b->huge);
	double ns[2];

	bench_open(b);
	span_round_trip(b, &span, ns);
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
	struct span spans[2] = { prepare(b), span_new(b->size, b->size, b->huge) };

	printf("share %.2f\n", 100 * (double)b->size / span_both_ways(b, spans) / LINK_BOTH);
}

static double busy_ns_per_kib(struct bench *b, const struct span *span, enum direction direction)
{
	double before = idle_ns();
	double ns = span_move(b, span, direction);

	return (ns - (idle_ns() - before)) / (double)span->size * KIB;
}

void measure_cpu(struct bench *b)
{
	struct span span = prepare(b);
	double writing, reading;

	span_fill(&span);
	writing = busy_ns_per_kib(b, &span, WRITE);
	span_spoil(&span);
	reading = busy_ns_per_kib(b, &span, READ);
	span_check(&span);
	printf("busy %.2f %.2f\n", writing, reading);
}

/* By the driver's own call, which zeroes as the first use by a new user does. */
void measure_erase(struct bench *b)
{
	struct aclhost_claim claim = { .size = sizeof(claim) };
	struct aclhost_memory memory = { .size = sizeof(memory) };
	char path[PATH_MAX];
	uint64_t start;
	int fd;

	bench_load(b);
	snprintf(path, sizeof(path), "/dev/%s", b->names.name[0]);
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0 || ioctl(fd, ACLHOST_IOCTL_CLAIM, &claim))
		err(EXIT_FAILURE, "cannot claim %s", path);
	start = now();
	if (ioctl(fd, ACLHOST_IOCTL_ERASE, &memory))
		err(EXIT_FAILURE, "cannot erase %s", path);
	printf("share %.2f\n", link_share(memory.end, (double)(now() - start), WRITE));
	close(fd);
}

static double all_at_once(struct bench *boards, const struct span *spans, size_t count,
			  enum direction direction)
{
	uint64_t start = now();

	for (size_t i = 0; i < count; i++)
		span_start(&boards[i], &spans[i], direction);
	for (size_t i = 0; i < count; i++)
		span_await(&boards[i]);
	return (double)(count * spans->size) / (double)(now() - start);
}

void measure_boards(struct bench *b)
{
	static struct bench boards[AT_ONCE];
	struct span spans[AT_ONCE];
	double gain[2];

	for (unsigned int i = 0; i < AT_ONCE; i++) {
		boards[i] = *b;
		boards[i].index += i;
		spans[i] = prepare(&boards[i]);
		span_fill(&spans[i]);
	}
	for (enum direction d = WRITE; d <= READ; d++) {
		double one = all_at_once(boards, spans, 1, d);

		for (size_t i = 0; d == READ && i < AT_ONCE; i++)
			span_spoil(&spans[i]);
		gain[d] = all_at_once(boards, spans, AT_ONCE, d) / one;
	}
	for (size_t i = 0; i < AT_ONCE; i++) {
		span_check(&spans[i]);
		must(client_close(&boards[i].board));
	}
	printf("gain %.2f %.2f\n", gain[WRITE], gain[READ]);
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
