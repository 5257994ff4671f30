// SPDX-License-Identifier: MIT
/* These figures come from sysfs, which is open to those who may not open the node. */
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "mmd/core/clock.h"
#include "tools/cmd/monitor/monitor.h"
#include "tools/lib/allocate.h"
#include "tools/lib/sysfs.h"

const struct statistic statistics[STATISTICS] = {
	[WRITTEN] = { "bytes_written", "written_bytes_total",
		      "Bytes of completed transfers to the board.", NULL },
	[READ] = { "bytes_read", "read_bytes_total", "Bytes of completed transfers from the board.",
		   NULL },
	{ "pinned_bytes", "pinned_bytes", "User memory that is pinned for transfers.", NULL },
	{ "interrupts", "interrupts_total", "MSIs, for DMA and kernels.", NULL },
	{ "kernel_interrupts", "kernel_interrupts_total", "Kernel interrupts delivered.", NULL },
	{ "lost_interrupts", "lost_interrupts_total",
	  "Times that an MSI did not come and the driver began to poll.", "lost interrupts" },
	{ "repeated_reads", "repeated_reads_total",
	  "Pieces of checked reads that had a gap and were read again.", "repeated reads" },
	{ "claims", "claims_total", "Times that the board was claimed.", NULL },
	{ "faults", "faults_total", "Faults that no operator caused.", "faults" },
	{ "reconfigurations", "reconfigurations_total", "Partial reconfigurations that succeeded.",
	  NULL },
};

static void read_link(struct reading *reading)
{
	static const double gigatransfers[] = { 2.5, 5, 8, 16, 32, 64 };
	const struct card *card = reading->card;
	double speed;

	/* sysfs would ask a board that is not there. */
	if (!strcmp(reading->fault.text, "jtag") || !strcmp(reading->fault.text, "link"))
		return;
	if (card_has_info(card) && card->info.link_gen) {
		reading->link_gen = card->info.link_gen;
		reading->link_width = card->info.link_width;
		return;
	}
	speed = strtod(sysfs_text("pci", card->id.address, "current_link_speed").text, NULL);
	for (unsigned int i = 0; i < ARRAY_SIZE(gigatransfers); i++) {
		if (speed == gigatransfers[i]) {
			reading->link_gen = i + 1;
			reading->link_width =
				sysfs_number("pci", card->id.address, "current_link_width");
		}
	}
}

static int read_sensor(const char *name, void *reading, struct error *error)
{
	struct line millidegrees = sysfs_text("hwmon", name, "temp1_input");

	(void)error;
	if (*millidegrees.text)
		((struct reading *)reading)->celsius = strtod(millidegrees.text, NULL) / 1000;
	return 0;
}

static void read_card(struct reading *reading, const struct card *card)
{
	const char *name = card->id.name;
	struct error ignored;
	struct stat status;

	*reading = (struct reading){ .card = card,
				     .fault = sysfs_text(DRIVER_NAME, name, "fault"),
				     .dma_mode = sysfs_text(DRIVER_NAME, name, "dma_mode"),
				     .celsius = NAN,
				     .write_mb_s = NAN,
				     .read_mb_s = NAN,
				     .link_gen = -1,
				     .link_width = -1 };
	if (*name && !stat(line_format("/sys/class/" DRIVER_NAME "/%s", name).text, &status)) {
		reading->instance = status.st_ino;
		sysfs_each("hwmon", card->id.address, read_sensor, reading, &ignored);
	}
	for (size_t i = 0; i < STATISTICS; i++)
		reading->counts[i] = sysfs_number(
			DRIVER_NAME, name, line_format("statistics/%s", statistics[i].name).text);
	reading->base_id = sysfs_text(DRIVER_NAME, name, "base_id");
	reading->quartus_version = sysfs_text(DRIVER_NAME, name, "quartus_version");
	read_link(reading);
}

static double mb_s(int64_t before, int64_t now, int64_t ns)
{
	return before < 0 || now < before ? NAN : (double)(now - before) * 1000 / (double)ns;
}

static void find_rates(struct reading *now, const struct sample *before, int64_t ns)
{
	for_each_reading(then, before) {
		if (now->instance && then->instance == now->instance) {
			now->write_mb_s = mb_s(then->counts[WRITTEN], now->counts[WRITTEN], ns);
			now->read_mb_s = mb_s(then->counts[READ], now->counts[READ], ns);
		}
	}
}

int sample_take(struct sample *sample, const struct sample *before, const char *address,
		struct error *error)
{
	struct inventory inventory;
	int ret = inventory_take_readable(&inventory, error);

	*sample = (struct sample){ .time = time(NULL), .clock_ns = clock_ns() };
	if (ret)
		return ret;
	sample->inventory = inventory;
	sample->first = sample->end = allocate(inventory.count, sizeof(*sample->first));
	for (size_t i = 0; i < inventory.count; i++) {
		if (*address && strcmp(address, inventory.cards[i].id.address) != 0)
			continue;
		read_card(sample->end, &inventory.cards[i]);
		find_rates(sample->end++, before, sample->clock_ns - before->clock_ns);
	}
	return 0;
}

void sample_free(struct sample *sample)
{
	inventory_free(&sample->inventory);
	free(sample->first);
	*sample = (struct sample){ 0 };
}
