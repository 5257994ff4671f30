// SPDX-License-Identifier: MIT
/* The board's life, its clock, and the way in for register accesses. */
#include "tests/model/board.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define READ_COST_NS 1000
#define WRITE_COST_NS 100

static void (*const handlers[EVENTS])(struct board *b) = {
	[EVENT_H2D] = mover_h2d_event, [EVENT_D2H] = mover_d2h_event, [EVENT_MSI] = irq_event,
	[EVENT_KERNEL] = units_event,  [EVENT_PR] = pr_event,	      [EVENT_REGION] = region_event,
	[EVENT_LANDING] = dma_land,
};

static size_t next_event(const struct board *b)
{
	size_t next = 0;

	for (size_t i = 1; i < EVENTS; i++)
		if (b->due[i] < b->due[next])
			next = i;
	return next;
}

static void cancel_events(struct board *b)
{
	for (size_t i = 0; i < EVENTS; i++)
		b->due[i] = MODEL_NEVER;
}

/* Each event sees the time at which it was due, however late the host's timer is. */
void board_enter(struct board *b)
{
	uint64_t now = b->host->clock_ns(b->context) * NS;

	for (size_t next = next_event(b); b->due[next] <= now; next = next_event(b)) {
		b->now = b->due[next];
		b->due[next] = MODEL_NEVER;
		handlers[next](b);
	}
	if (now > b->now)
		b->now = now;
}

void board_leave(struct board *b)
{
	uint64_t due = b->due[next_event(b)];
	uint64_t when = due == MODEL_NEVER ? due : (due + NS - 1) / NS;

	if (when != b->timer_ns)
		b->host->set_timer(b->context, when);
	b->timer_ns = when;
}

void model_timer(struct board *b)
{
	board_enter(b);
	b->timer_ns = 0;
	board_leave(b);
}

struct board *model_create(const char *profile, const struct model_host *host, void *context)
{
	const struct profile *found = profile_find(profile);
	struct board *b;

	if (!found) {
		errno = ENODEV;
		return NULL;
	}
	b = calloc(1, sizeof(*b));
	if (!b)
		return NULL;
	b->profile = *found;
	b->host = host;
	b->context = context;
	knobs_init(&b->knob, found);
	cancel_events(b);
	return b;
}

void model_name(struct board *b, const char *name)
{
	snprintf(b->name, sizeof(b->name), "%s", name);
	b->profile.rom_name = b->name;
}

void model_destroy(struct board *b)
{
	trace_close(b);
	if (b->like.file.data)
		image_unmap(b->like.file);
	units_destroy(b);
	autodiscovery_free(&b->rom);
	chips_destroy(b);
	free(b);
}

/* The PR region's logic, the PLL's settings and QUARTUS_VER are all that outlasts this. */
static void reset_static_region(struct board *b)
{
	b->due[EVENT_MSI] = b->due[EVENT_PR] = b->due[EVENT_REGION] = MODEL_NEVER;
	b->knob.cable_id = b->knob.dma_stall = 0;
	b->irq = (struct irq){ .enable = b->knob.irq_enable_reset & 0xf };
	b->memory = (struct memory){ 0 };
	b->pr = (struct pr){ 0 };
	b->region = (struct region){ 0 };
	b->kernel = (struct kernel){ 0 };
	memset(b->channel, 0, sizeof(b->channel));
	memory_recalibrate(b);
	units_destroy(b);
	units_create(b);
}

static void reconfigure(struct board *b, const struct bitstream *design)
{
	board_enter(b);
	reset_static_region(b);
	dma_reset(b);
	memcpy(b->quartus, design->quartus, sizeof(b->quartus));
	pll_configure(b, design->pll);
	kernel_load(b, design);
	board_leave(b);
}

void board_erase(struct board *b)
{
	static const struct bitstream nothing;

	board_enter(b);
	b->knob.configuring = 1;
	link_update(b);
	reconfigure(b, &nothing);
}

void model_power_on(struct board *b)
{
	struct bitstream empty;

	if (!b->powered)
		chips_create(b);
	bitstream_describe(&empty, &b->profile, b->profile.rom_name, NULL, NULL);
	reconfigure(b, &empty);
	b->knob.configuring = b->knob.blank;
	/* The host's own start finds the link as it is, at full speed. */
	if (!b->powered)
		b->trained = !b->knob.blank && !b->knob.link_down;
	b->powered = true;
	link_update(b);
}

int model_check_sof(const struct board *b, const void *sof, size_t size)
{
	uint32_t sum = CHECKSUM_START, word;
	struct bitstream image;

	if (size <= BITSTREAM_HEAD || size % 4)
		return -ENOEXEC;
	memcpy(&image, sof, BITSTREAM_HEAD);
	for (size_t at = 0; memcpy(&word, (const char *)sof + at, 4), at < size - 4; at += 4)
		sum = checksum_add(sum, word);
	if (image.magic != MAGIC_SOF || image.size != size || word != sum)
		return -ENOEXEC;
	return strncmp(image.profile, b->profile.name, sizeof(image.profile)) ? -EXDEV : 0;
}

bool model_load_sof(struct board *b, const void *sof, size_t size)
{
	struct bitstream image = { 0 };

	if (model_check_sof(b, sof, size))
		return false;
	memcpy(&image, sof, MIN(size, sizeof(image)));
	board_erase(b);
	b->knob.base_id = image.base_id;
	reconfigure(b, &image);
	if (is_s10(b) && b->knob.region_held_after_jtag)
		b->region.control = REGION_HOLD_RESET;
	b->knob.jtag_loads++;
	b->knob.configuring = b->knob.jtag_failures = 0;
	link_update(b);
	return true;
}

void model_set_bus_master(struct board *b, bool on)
{
	board_enter(b);
	if (on != b->bus_master) {
		b->bus_master = on;
		dma_master_changed(b);
	}
	mover_schedule(b);
	board_leave(b);
}

void board_hot_reset(struct board *b)
{
	b->bus_master = false;
	reset_static_region(b);
	pll_hot_reset(b);
	if (b->knob.reset_clears_dma)
		dma_reset(b);
	mover_schedule(b);
}

void model_hot_reset(struct board *b)
{
	board_enter(b);
	b->knob.hot_resets++;
	board_hot_reset(b);
	board_leave(b);
}

/* A write is posted, so it is lost in silence. */
static void time_out(struct board *b, unsigned int bar, const struct access *a)
{
	if (a->write)
		return;
	b->knob.completion_timeouts++;
	if (!b->knob.timeout_survivable)
		violation(b, "completion_timeout", "read at BAR%u+%#x of a stalled board", bar,
			  a->offset);
}

static bool dispatch(struct board *b, unsigned int bar, struct access *a)
{
	const char *verb = a->write ? "write" : "read";
	uint32_t offset = a->offset;
	bool done = false;

	if (b->knob.configuring)
		violation(b, "unconfigured_access", "%s while the FPGA is not configured", verb);
	if (!model_link_is_up(b))
		return false;
	b->host->spend_ns(b->context, cost(b, a->write ? WRITE_COST_NS : READ_COST_NS));
	board_enter(b);
	if (b->now < b->link_ready_at)
		violation(b, "link_not_ready", "%s before the link has settled", verb);
	if (pr_blocks_bar(b) || (!a->write && mover_is_stuck(b)))
		time_out(b, bar, a);
	else if (offset % 4 + a->size > 4)
		violation(b, "wide_access", "%u-byte %s at BAR%u+%#x", a->size, verb, bar, offset);
	else if (bar ? bar4_access(b, a) : dma_access(b, a))
		done = true;
	else
		violation(b, "unlisted_register", "%s at BAR%u+%#x", verb, bar, offset);
	a->offset = offset;
	trace_access(b, bar, a);
	board_leave(b);
	return done;
}

uint64_t model_read(struct board *b, unsigned int bar, uint32_t offset, unsigned int size)
{
	struct access a = { .offset = offset, .size = size };
	uint64_t ones = UINT64_MAX >> (64 - 8 * size);

	b->knob.register_reads++;
	return dispatch(b, bar, &a) ? a.value & ones : ones;
}

void model_write(struct board *b, unsigned int bar, uint32_t offset, unsigned int size,
		 uint64_t value)
{
	struct access a = { offset, size, true, (uint32_t)value };

	b->knob.register_writes++;
	dispatch(b, bar, &a);
}
