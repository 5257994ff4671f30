// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>

#include "tests/model/board.h"

#define LONGEST_CHAIN 8

#define KNOB_ROW(name, value, meaning) { #name, offsetof(struct knobs, name) },
#define KNOB_VALUE(name, value, meaning) .name = (value),

static const struct {
	const char *name;
	size_t offset;
} table[] = { KNOBS(KNOB_ROW) };

void knobs_init(struct knobs *knobs, const struct profile *p)
{
	*knobs = (struct knobs){ KNOBS(KNOB_VALUE) };
}

const char *model_knob_name(size_t index)
{
	return index < COUNT(table) ? table[index].name : NULL;
}

static uint64_t *find(struct board *b, const char *name)
{
	for (size_t i = 0; i < COUNT(table); i++)
		if (!strcmp(table[i].name, name))
			return (uint64_t *)((char *)&b->knob + table[i].offset);
	return NULL;
}

int model_knob_get(struct board *b, const char *name, uint64_t *value)
{
	const uint64_t *knob = find(b, name);

	if (!knob)
		return -ENOENT;
	model_timer(b);
	*value = *knob;
	return 0;
}

static void boot_from_flash(struct board *b)
{
	b->knob.base_id = b->profile.base_id;
	model_power_on(b);
}

/* Some knobs act when they are set, but not those that are set before power-on. */
static void act(struct board *b, const uint64_t *knob, uint64_t before)
{
	if (knob == &b->knob.configuring && *knob)
		board_erase(b);
	else if (knob == &b->knob.configuring ? before : knob == &b->knob.power_cycle && *knob)
		boot_from_flash(b);
	else if (knob == &b->knob.freeze_stall)
		region_resume(b);
	else if (knob == &b->knob.pr_hold)
		pr_resume(b);
	link_update(b);
	pll_update(b);
}

int model_knob_set(struct board *b, const char *name, uint64_t value)
{
	uint64_t *knob = find(b, name), before;

	if (!knob)
		return -ENOENT;
	if (knob == &b->knob.jtag_index && (!value || value > LONGEST_CHAIN))
		return -EINVAL;
	if (knob == &b->knob.cost_percent && (value < 100 || value > 1000))
		return -EINVAL;
	if (knob == &b->knob.reorder && value > DMA_IDS)
		return -EINVAL;
	if (knob == &b->knob.register_layout && value && (value < 3 || value > 5))
		return -EINVAL;
	if (knob == &b->knob.rom_version && !rom_version_exists(value))
		return -EINVAL;
	if (knob == &b->knob.dma_alignment && (!value || value % 4))
		return -EINVAL;
	if ((knob == &b->knob.memory_gib || knob == &b->knob.fitted_gib) &&
	    (b->powered || !value || value > MOST_GIB))
		return -EINVAL;
	if (knob == &b->knob.memory_gib)
		b->profile.memory_size = value * GIB;
	if (knob == &b->knob.rom_version)
		b->profile.rom_version = (unsigned int)value;
	board_enter(b);
	before = *knob;
	*knob = value;
	if (knob == &b->knob.seed)
		b->dma.random = 0;
	if (b->powered)
		act(b, knob, before);
	mover_schedule(b);
	irq_update(b);
	board_leave(b);
	return 0;
}
