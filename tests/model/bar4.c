// SPDX-License-Identifier: MIT
/* Which block answers where in BAR4, and the blocks that are a single register. */
#include <string.h>

#include "tests/model/board.h"

#define VERSION_16_1 0xa0c7c1e2
#define VERSION_CABLE_ID 0xa0c7c1e3
#define VERSION_QUARTUS 0xa0c7c1e4
#define VERSION_CHANNELS 0xa0c7c1e5
#define NO_HOST_CHANNELS 0xa10c0
#define TWO_HOST_CHANNELS 0xa10c1

/* "bytes" is where the access itself begins. */
bool access_bytes(struct access *a, uint8_t *bytes)
{
	if (a->write)
		memcpy(bytes, &a->value, a->size);
	else
		memcpy(&a->value, bytes, a->size);
	return true;
}

bool access_word(struct access *a, uint32_t *word)
{
	return access_bytes(a, (uint8_t *)word + a->offset % 4);
}

bool access_constant(struct access *a, uint32_t word)
{
	return !a->write && access_word(a, &word);
}

bool access_is_whole(struct board *b, const struct access *a, const char *block)
{
	if (!a->write || a->size == 4)
		return true;
	violation(b, "narrow_write", "%u-byte write at %s+%#x", a->size, block, a->offset);
	return false;
}

static bool cable_id_access(struct board *b, struct access *a)
{
	return b->knob.version >= VERSION_CABLE_ID &&
	       access_bytes(a, (uint8_t *)&b->knob.cable_id + a->offset);
}

static bool base_id_access(struct board *b, struct access *a)
{
	return access_constant(a, (uint32_t)b->knob.base_id);
}

static bool version_access(struct board *b, struct access *a)
{
	return access_constant(a, (uint32_t)b->knob.version);
}

static bool temperature_access(struct board *b, struct access *a)
{
	return b->profile.reference_design && access_constant(a, (uint32_t)b->knob.temperature_raw);
}

static bool quartus_access(struct board *b, struct access *a)
{
	return b->knob.version >= VERSION_QUARTUS && access_bytes(a, b->quartus + a->offset);
}

static bool channel_version_access(struct board *b, struct access *a)
{
	return b->profile.reference_design && b->knob.version >= VERSION_CHANNELS &&
	       access_constant(a, has_channels(b) ? TWO_HOST_CHANNELS : NO_HOST_CHANNELS);
}

static bool old_pr_access(struct board *b, struct access *a)
{
	return b->knob.version <= VERSION_16_1 && pr_access(b, a);
}

static bool new_pr_access(struct board *b, struct access *a)
{
	/* Where an Arria 10 of the version between has it, no source says. */
	return b->knob.version >= (is_s10(b) ? VERSION_CABLE_ID : VERSION_QUARTUS) &&
	       pr_access(b, a);
}

#define A10 (1U << ARRIA10)
#define S10 (1U << STRATIX10)

static const struct block {
	uint32_t start, size;
	unsigned int families;
	bool (*access)(struct board *b, struct access *a);
} blocks[] = {
	{ 0x4000, 0x4000, A10 | S10, kernel_access },
	{ 0xb000, 0x1000, A10 | S10, pll_access },
	{ 0xc700, 8, A10, channel_run_access },
	{ 0xc800, 8, S10, window_base_access },
	{ 0xc870, 8, A10, window_base_access },
	{ 0xcf00, 16, A10 | S10, new_pr_access },
	{ 0xcf40, 16, S10, region_access },
	{ 0xcf70, 4, A10 | S10, cable_id_access },
	{ 0xcf80, 4, A10 | S10, base_id_access },
	{ 0xcf90, 4, A10 | S10, irq_status_access },
	{ 0xcfa0, 4, A10 | S10, irq_enable_access },
	{ 0xcfb0, 16, A10, old_pr_access },
	{ 0xcfc0, 4, A10 | S10, version_access },
	{ 0xcfd0, 4, A10 | S10, memory_reset_access },
	{ 0xcfe0, 4, A10 | S10, memory_status_access },
	{ 0xcff0, 4, A10 | S10, temperature_access },
	{ 0xd000, QUARTUS_SIZE, A10 | S10, quartus_access },
	{ 0xd100, 4, A10 | S10, channel_version_access },
	{ 0x10000, 0x10000, A10 | S10, window_access },
};

bool bar4_access(struct board *b, struct access *a)
{
	if (!a->write)
		b->irq.just_masked = false;
	for (const struct block *block = blocks; block < blocks + COUNT(blocks); block++) {
		if (a->offset - block->start < block->size &&
		    block->families & (1U << b->profile.family)) {
			a->offset -= block->start;
			return block->access(b, a);
		}
	}
	return false;
}
