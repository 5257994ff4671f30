// SPDX-License-Identifier: MIT
/* From the moment that the model ends a kernel to the first instruction of the callback. */
#include "tests/bench/direct/bench.h"

#define SAMPLES 200
#define MAX_TRANSFERS 100
/* Kernels run for up to 165 us, so that they end at any phase of a transfer's work. */
#define MAX_ITEMS (256 * 1024)
#define ITEM_STEP 162013

static typeof(aocl_mmd_set_interrupt_handler) *set_handler;
static aocl_mmd_interrupt_handler_fn client_handler;
static _Atomic uint64_t called_at;

static void stamp_and_handle(int handle, void *user_data)
{
	uint64_t time = now();
	const struct client *board = user_data;

	if (board->running)
		called_at = time;
	client_handler(handle, user_data);
}

static int set_stamping_handler(int handle, aocl_mmd_interrupt_handler_fn handler, void *user_data)
{
	client_handler = handler;
	return set_handler(handle, stamp_and_handle, user_data);
}

static void open_with_kernel(struct bench *b)
{
	struct aocx aocx;

	bench_load(b);
	set_handler = b->mmd.set_interrupt_handler;
	b->mmd.set_interrupt_handler = set_stamping_handler;
	bench_open(b);
	must(aocx_open(&aocx, b->image) && client_program(&b->board, &aocx));
	aocx_close(&aocx);
	must(client_vector_add(&b->board, 1024, 0));
}

static double sample_us(struct bench *b)
{
	static const uint64_t buffers[] = { GIB, GIB + MIB, GIB + 2 * MIB };
	static uint32_t items;
	uint64_t start = now(), done;

	items = (items + ITEM_STEP) % MAX_ITEMS;
	must(client_launch(&b->board, buffers, items + 1));
	done = scaled(knob("kernel_done_ns"));
	if (done < start || done > now())
		errx(EXIT_FAILURE, "the model's clock is not the guest's");
	/* A callback that began for another cause can find the kernel done. */
	return called_at > done ? (double)(called_at - done) / 1000 : 0;
}

/* Keeps the samples that ended before the transfer did, and returns their new count. */
static size_t sample_during(struct bench *b, const struct span *span, enum direction direction,
			    double *us, size_t count)
{
	int ended = 0;

	span_start(b, span, direction);
	while (!ended && count < SAMPLES) {
		us[count] = sample_us(b);
		sem_getvalue(&b->board.transfer_ended, &ended);
		count += !ended;
	}
	span_await(b);
	return count;
}

static void print_spread(const char *key, double *us, size_t count)
{
	double middle = median(us, count);

	printf("%s %.2f %.2f\n", key, middle, us[count - 1]);
}

void measure_kernel(struct bench *b)
{
	struct span span = span_new(b->size, 0, b->huge);
	double us[2 * SAMPLES];

	open_with_kernel(b);
	for (size_t i = 0; i < SAMPLES; i++)
		us[i] = sample_us(b);
	print_spread("idle", us, SAMPLES);

	span_fill(&span);
	for (enum direction direction = WRITE; direction <= READ; direction++) {
		size_t count = 0;

		for (int i = 0; count < SAMPLES; i++) {
			if (i == MAX_TRANSFERS)
				errx(EXIT_FAILURE, "too few kernels end while a transfer runs");
			count = sample_during(b, &span, direction, us + direction * SAMPLES, count);
		}
		if (direction == WRITE)
			span_spoil(&span);
	}
	span_check(&span);
	print_spread("busy", us, COUNT(us));
}
