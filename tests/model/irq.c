// SPDX-License-Identifier: MIT
/* The one MSI vector, and the block that turns the kernel's level into an edge. */
#include "tests/model/board.h"

#define MSI_LATENCY US

void irq_send(struct board *b)
{
	struct irq *irq = &b->irq;

	/* With so many on their way, one more tells the host nothing. */
	if (!reaches_host(b) || irq->count == COUNT(irq->arrival))
		return;
	if (b->knob.drop_msis) {
		b->knob.drop_msis--;
		return;
	}
	b->knob.msis++;
	irq->arrival[(irq->first + irq->count++) % COUNT(irq->arrival)] =
		b->now + cost(b, MSI_LATENCY);
	b->due[EVENT_MSI] = irq->arrival[irq->first];
}

void irq_event(struct board *b)
{
	struct irq *irq = &b->irq;

	irq->first = (irq->first + 1) % COUNT(irq->arrival);
	if (--irq->count)
		b->due[EVENT_MSI] = irq->arrival[irq->first];
	if (reaches_host(b))
		b->host->msi(b->context);
}

static bool line_is_high(const struct board *b)
{
	/* No freeze bridge is known to hold the line of an Arria 10 region under PR. */
	if (!is_s10(b) && pr_is_active(b))
		return b->knob.pr_irq_noise;
	return b->kernel.line && !b->region.frozen;
}

void irq_update(struct board *b)
{
	bool raised = line_is_high(b) && b->irq.enable & 1;

	if (raised && !b->irq.raised) {
		b->knob.kernel_msis += reaches_host(b);
		irq_send(b);
	}
	b->irq.raised = raised;
}

bool irq_status_access(struct board *b, struct access *a)
{
	return access_constant(a, b->knob.irq_status_unmasked ? line_is_high(b) : b->irq.raised);
}

bool irq_enable_access(struct board *b, struct access *a)
{
	bool was_enabled = b->irq.enable & 1;

	if (access_is_whole(b, a, "IRQ_ENABLE"))
		access_word(a, &b->irq.enable);
	b->irq.enable &= 0xf;
	if (was_enabled && !(b->irq.enable & 1))
		b->irq.just_masked = true;
	if (b->irq.just_masked && b->irq.enable & 1 && line_is_high(b))
		violation(b, "irq_rearm", "IRQ_ENABLE cleared and set with no read between");
	irq_update(b);
	return true;
}
