// SPDX-License-Identifier: MIT
#include <errno.h>
#include <string.h>

#include "tests/model/board.h"

#define KNOB_ROW(name, value) { #name, offsetof(struct knobs, name) },
#define KNOB_VALUE(name, value) .name = (value),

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

int model_knob_set(struct board *b, const char *name, uint64_t value)
{
	uint64_t *knob = find(b, name);

	if (!knob)
		return -ENOENT;
	if (knob == &b->knob.dma_alignment && (!value || value % 4))
		return -EINVAL;
	board_enter(b);
	*knob = value;
	if (knob == &b->knob.seed)
		b->dma.random = 0;
	if (knob == &b->knob.power_cycle && value) {
		b->knob.base_id = b->profile->base_id;
		model_power_on(b);
	}
	mover_schedule(b);
	irq_update(b);
	board_leave(b);
	return 0;
}
