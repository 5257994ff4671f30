// SPDX-License-Identifier: MIT
#include "tools/lib/card.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "mmd/core/heat.h"
#include "tools/lib/file.h"
#include "tools/lib/sysfs.h"

const char *card_state_name(enum card_state state)
{
	static const char *const names[] = {
		[CARD_FREE] = "free",		[CARD_HELD] = "held",
		[CARD_FAULT] = "fault",		[CARD_NO_PERMISSION] = "no-permission",
		[CARD_NO_NODE] = "no-node",	[CARD_NOT_ENABLED] = "not-enabled",
		[CARD_NO_MODULE] = "no-module", [CARD_OTHER_DRIVER] = "other-driver",
		[CARD_UNBOUND] = "unbound",	[CARD_UNSUPPORTED] = "unsupported",
		[CARD_UNKNOWN] = "unknown",	[CARD_WRONG_MODULE] = "wrong-module",
	};

	return names[state];
}

int64_t card_numa_node(const struct card *card)
{
	return sysfs_number("pci", card->id.address, "numa_node");
}

void card_set_info(struct card *card, const struct aclhost_info *info)
{
	card->info = *info;
	card->type = board_type_named(info->type);
	card->link = (struct pcie_link){ info->link_gen, info->link_width };
	card->best_link = (struct pcie_link){ info->max_link_gen, info->max_link_width };
	if (info->fault)
		card->state = CARD_FAULT;
	else
		card->state = info->holder.held ? CARD_HELD : CARD_FREE;
}

/* By its path, because the slot's figures are outside the card's own folder. */
static double read_link_figure(const struct card *card, const char *which, const char *figure)
{
	g_autofree char *path = g_strdup_printf("/sys/bus/pci/devices/%s/%s_link_%s",
						card->id.address, which, figure);
	g_autofree char *text = file_text(path);

	return strtod(text, NULL);
}

/* From sysfs, because only root may read the link's registers. */
static struct pcie_link read_link(const struct card *card, const char *which)
{
	static const double gigatransfers[] = { 2.5, 5, 8, 16, 32, 64 };
	double speed = read_link_figure(card, which, "speed");
	double width = read_link_figure(card, which, "width");

	for (unsigned int i = 0; i < ARRAY_SIZE(gigatransfers); i++)
		if (speed == gigatransfers[i])
			return (struct pcie_link){ i + 1, (unsigned int)width };
	return (struct pcie_link){ 0 };
}

static void read_links(struct card *card)
{
	/* sysfs would ask a board that is not there. */
	if (!strcmp(card->fault, "jtag") || !strcmp(card->fault, "link")) {
		card->link = (struct pcie_link){ 0 };
		return;
	}
	/* A board that is in use or has a fault is left alone, if the driver has told. */
	if (card->state == CARD_FREE || !card->link.gen) {
		card->link = read_link(card, "current");
		card->best_link = read_link(card, "max");
	}
}

static int read_sensor(const char *name, void *card, struct error *error)
{
	g_autofree char *millidegrees = sysfs_read("hwmon", name, "temp1_input");

	(void)error;
	if (*millidegrees)
		((struct card *)card)->celsius = strtod(millidegrees, NULL) / 1000;
	return 0;
}

void card_read_health(struct card *card)
{
	g_autofree char *fault = sysfs_read(DRIVER_NAME, card->id.name, "fault");
	struct error ignored;

	g_strlcpy(card->fault, fault, sizeof(card->fault));
	card->celsius = NAN;
	if (*card->id.name)
		sysfs_each("hwmon", card->id.address, read_sensor, card, &ignored);
	read_links(card);
}

static bool is_slower(struct pcie_link link, struct pcie_link best)
{
	return link.gen && link.width && (link.gen < best.gen || link.width < best.width);
}

static const char *link_advice(const struct card *card)
{
	if (is_slower(read_link(card, "../max"), card->best_link))
		return "the slot offers less than the card; move the card to a slot with its full width and speed";
	if (card->link.width < card->best_link.width && card->type &&
	    card->type->family == ACLHOST_FAMILY_ARRIA10)
		return "check the slot's lanes and the card's seating; an Arria 10 can also train to x4 through its lane polarity erratum (Intel article 000075384), so try another slot";
	return "check the slot's lanes, the card's seating and the PCIe settings of the host's firmware";
}

static bool has_slow_link(const struct card *card, struct error *warning)
{
	/* A link that has been down is slow until the driver has the card back and retrains it. */
	if (card->state == CARD_UNBOUND || card->state == CARD_FAULT ||
	    !is_slower(card->link, card->best_link))
		return false;
	error_format(warning, link_advice(card),
		     "the link runs at Gen%u x%u, but the board can do Gen%u x%u", card->link.gen,
		     card->link.width, card->best_link.gen, card->best_link.width);
	return true;
}

bool card_warning(const struct card *card, enum card_warning kind, struct error *warning)
{
	return kind == CARD_TOO_HOT ? too_hot(card->celsius, warning)
				    : has_slow_link(card, warning);
}

char *link_text(struct pcie_link link)
{
	return link.gen ? g_strdup_printf("Gen%u x%u", link.gen, link.width) : g_strdup("-");
}
