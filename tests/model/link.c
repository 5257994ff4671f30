// SPDX-License-Identifier: MIT
/* The PCIe link, which is down while the FPGA has no configuration. */
#include "tests/model/board.h"

bool model_link_is_trained(const struct board *b)
{
	return b->trained;
}

bool model_link_is_up(const struct board *b)
{
	return b->trained && !b->knob.all_ones;
}

static void drop(struct board *b)
{
	b->knob.link_drops++;
	board_hot_reset(b);
	if (b->host->link_lost(b->context) && !b->knob.surprise_down_survivable)
		violation(b, "surprise_down", "the link dropped and its port does not mask that");
}

void link_update(struct board *b)
{
	bool trained = !b->knob.configuring && !b->knob.link_down;

	if (trained == b->trained)
		return;
	b->trained = trained;
	if (!trained) {
		drop(b);
		return;
	}
	b->knob.link_gen = 1;
	b->link_ready_at = b->now + (b->knob.settle_ms > 100 ? b->knob.settle_ms : 100) * MS;
	memory_recalibrate(b);
	b->host->link_back(b->context);
}

void model_retrain(struct board *b)
{
	b->knob.retrains++;
	if (b->trained)
		b->knob.link_gen = b->knob.best_link_gen;
}

void model_port_unmasks(struct board *b)
{
	board_enter(b);
	if (b->knob.settle_ms && b->now < b->link_ready_at)
		violation(b, "surprise_down",
			  "the port reports errors before the link has settled");
	board_leave(b);
}

void model_slot_switched_off(struct board *b)
{
	if (b->knob.slot_power)
		violation(b, "slot_power", "the host cut the card's power");
}

void model_read_unclaimed(struct board *b)
{
	b->knob.unclaimed_reads++;
}
