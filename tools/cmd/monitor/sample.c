// SPDX-License-Identifier: MIT
/* These figures come from sysfs, which is open to those who may not open the device file. */
#include "tools/cmd/monitor/sample.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "mmd/core/clock.h"
#include "tools/lib/sysfs.h"

const struct statistic statistics[STATISTICS] = {
	[WRITTEN] = { "bytes_written", "written_bytes_total",
		      "Bytes of completed transfers to the board.", false },
	[READ] = { "bytes_read", "read_bytes_total", "Bytes of completed transfers from the board.",
		   false },
	{ "pinned_bytes", "pinned_bytes", "User memory that is pinned for transfers.", false },
	{ "interrupts", "interrupts_total", "MSIs, for DMA and kernels.", false },
	{ "kernel_interrupts", "kernel_interrupts_total", "Kernel interrupts delivered.", false },
	{ "lost_interrupts", "lost_interrupts_total",
	  "Times that an MSI did not come and the driver began to poll.", true },
	{ "repeated_reads", "repeated_reads_total",
	  "Pieces of checked reads that had a gap and were read again.", true },
	{ "claims", "claims_total", "Times that the board was claimed.", false },
	{ "faults", "faults_total", "Faults that no operator caused.", true },
	{ "reconfigurations", "reconfigurations_total", "Partial reconfigurations that succeeded.",
	  false },
};

static void read_card(struct reading *reading, struct card *card)
{
	const char *name = card->id.name;
	g_autofree char *folder = g_strconcat("/sys/class/" DRIVER_NAME "/", name, NULL);
	struct stat status;

	card_read_health(card);
	*reading = (struct reading){ .card = card, .write_mb_s = NAN, .read_mb_s = NAN };
	if (*name && !stat(folder, &status))
		reading->instance = status.st_ino;
	reading->dma_mode = sysfs_read(DRIVER_NAME, name, "dma_mode");
	reading->base_id = sysfs_read(DRIVER_NAME, name, "base_id");
	reading->quartus_version = sysfs_read(DRIVER_NAME, name, "quartus_version");
	for (size_t i = 0; i < STATISTICS; i++) {
		g_autofree char *attribute = g_strconcat("statistics/", statistics[i].name, NULL);

		reading->counts[i] = sysfs_number(DRIVER_NAME, name, attribute);
	}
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
	sample->first = sample->end = g_new(struct reading, inventory.count);
	for_each_card(card, &inventory) {
		if (*address && strcmp(address, card->id.address) != 0)
			continue;
		read_card(sample->end, card);
		find_rates(sample->end++, before, sample->clock_ns - before->clock_ns);
	}
	return 0;
}

void sample_free(struct sample *sample)
{
	for_each_reading(reading, sample) {
		g_free(reading->dma_mode);
		g_free(reading->base_id);
		g_free(reading->quartus_version);
	}
	inventory_free(&sample->inventory);
	g_free(sample->first);
	*sample = (struct sample){ 0 };
}
