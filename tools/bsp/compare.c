// SPDX-License-Identifier: MIT
#include "tools/bsp/compare.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "driver/uapi/map.h"

#define BIT(n) (1U << (n))
#define OLD_PR_CONTROLLER 0xcfb0
#define VERSION_WORD "ACL_VERSIONID"

/* What the driver needs a constant for. */
enum use {
	ALWAYS,
	IF_GIVEN, /* older headers lack the name, and their boards work all the same */
	ALIGNMENT,
	SENSOR,
	/* These came with a version word, and an image with an older word is not asked for them. */
	PR,
	CABLE,
	QUARTUS,
	CHANNEL_VERSION,
	CHANNELS,
};

#define A10 ACLHOST_FAMILY_ARRIA10
#define S10 ACLHOST_FAMILY_STRATIX10

/* clang-format off */
#define REGISTER(name, offset, ...) \
	{ name "_BAR", .value = ACL_BAR_MAIN, __VA_ARGS__ }, { name "_OFFSET", .value = offset, __VA_ARGS__ }
#define CONTROLLER(way, base, fifo) \
	{ "ACL_PCIE_DMA_RC_" way "_DESC_BASE_LOW", .value = (base) + ACL_DMA_TABLE }, \
	{ "ACL_PCIE_DMA_RC_" way "_DESC_BASE_HIGH", .value = (base) + ACL_DMA_TABLE + 4 }, \
	{ "ACL_PCIE_DMA_EP_" way "_FIFO_BASE_LOW", .value = (base) + ACL_DMA_FIFO }, \
	{ "ACL_PCIE_DMA_EP_" way "_FIFO_BASE_HIGH", .value = (base) + ACL_DMA_FIFO + 4 }, \
	{ "ACL_PCIE_DMA_" way "_LAST_PTR", .value = (base) + ACL_DMA_DOORBELL }, \
	{ "ACL_PCIE_DMA_" way "_TABLE_SIZE", .value = (base) + ACL_DMA_LAST_ID }, \
	{ "ACL_PCIE_DMA_" way "_CONTROL", .value = (base) + ACL_DMA_MODE }, \
	{ "ACL_PCIE_DMA_" way "_INT_CONTROL", .value = (base) + ACL_DMA_IRQ_GATE, IF_GIVEN, A10 }, \
	{ "ACL_PCIE_DMA_" way "_FIFO_BASE", .value = (fifo), IF_GIVEN }, \
	{ "ACL_PCIE_DMA_ONCHIP_" way "_FIFO_BASE_LO", .value = (uint32_t)(fifo) }, \
	{ "ACL_PCIE_DMA_ONCHIP_" way "_FIFO_BASE_HI", .value = (fifo) >> 32 }
#define CHANNEL(number, index, base) \
	{ "ACL_HOST_CHANNEL_" number "_TXS_ADDR_LOW", .value = (base) + ACL_CHANNEL_REPORT, CHANNELS, A10 }, \
	{ "ACL_HOST_CHANNEL_" number "_TXS_ADDR_HIGH", .value = (base) + ACL_CHANNEL_REPORT + 4, CHANNELS, A10 }, \
	{ "ACL_HOST_CHANNEL_" number index, .value = (base) + ACL_CHANNEL_HOST_INDEX, CHANNELS, A10 }, \
	{ "ACL_HOST_CHANNEL_" number "_LOGIC_EN", .value = (base) + ACL_CHANNEL_ENABLE, CHANNELS, A10 }, \
	{ "ACL_HOST_CHANNEL_" number "_IP_ADDR_HIGH", .value = (base) + ACL_CHANNEL_PORT_HI, CHANNELS, A10 }, \
	{ "ACL_HOST_CHANNEL_" number "_IP_ADDR_LOW", .value = (base) + ACL_CHANNEL_PORT_LO, CHANNELS, A10 }, \
	{ "ACL_HOST_CHANNEL_" number "_BUF_SIZE", .value = (base) + ACL_CHANNEL_SIZE, CHANNELS, A10 }, \
	{ "ACL_HOST_CHANNEL_" number "_DMA_ADDR", .value = ACL_CHANNEL_PORT, CHANNELS, A10 }

/* The vendors' names for the lines of map.h. */
static const struct expected {
	const char *name;
	uint64_t value;
	enum use use;
	enum aclhost_family_id family; /* 0 for both */
} table[] = {
	REGISTER("ACL_VERSIONID", ACL_VERSION, ALWAYS),
	REGISTER("ACL_KERNEL_CSR", ACL_KERNEL_IF, ALWAYS),
	{ "ACL_HOST_CTRL_BAR", .value = ACL_BAR_MAIN, IF_GIVEN },
	{ "ACL_PCI_GLOBAL_MEM_BAR", .value = ACL_BAR_MAIN },
	REGISTER("ACL_PCI_CRA", 0, ALWAYS),
	{ "PCIE_CRA_IRQ_STATUS", .value = ACL_IRQ_STATUS },
	{ "PCIE_CRA_IRQ_ENABLE", .value = ACL_IRQ_ENABLE },
	{ "ACL_PCIE_KERNEL_IRQ_VEC", .value = __builtin_ctz(ACL_IRQ_KERNEL) },
	{ "ACL_PCIE_MEMWINDOW_BAR", .value = ACL_BAR_MAIN },
	{ "ACL_PCIE_MEMWINDOW_CRA", .value = ACL_A10_WINDOW_BASE, ALWAYS, A10 },
	{ "ACL_PCIE_MEMWINDOW_CRA", .value = ACL_S10_WINDOW_BASE, ALWAYS, S10 },
	{ "ACL_PCIE_MEMWINDOW_BASE", .value = ACL_WINDOW },
	{ "ACL_PCIE_MEMWINDOW_SIZE", .value = ACL_WINDOW_SIZE },
	REGISTER("ACL_PCIE_KERNELPLL_RECONFIG", ACL_PLL, ALWAYS),
	REGISTER("ACL_UNIPHYRESET", ACL_MEM_RESET, ALWAYS),
	REGISTER("ACL_UNIPHYSTATUS", ACL_MEM_STATUS, ALWAYS),
	REGISTER("ACL_PRBASEID", ACL_BASE_ID, ALWAYS),
	REGISTER("ACL_PRREGIONFREEZE", ACL_REGION_STATUS, ALWAYS, S10),
	REGISTER("ACL_PRCONTROLLER", ACL_PR_DATA, PR),
	REGISTER("ACL_CADEID", ACL_CABLE_ID, CABLE),
	REGISTER("ACL_QUARTUSVER", ACL_QUARTUS_VERSION, QUARTUS),
	{ "ACL_QUARTUSVER_ROM_SIZE", .value = ACL_QUARTUS_VERSION_SIZE, QUARTUS },
	{ "ACL_PCIE_HAS_TEMP_SENSOR", .value = 1, SENSOR },
	{ "ACL_PCIE_TEMP_SENSOR_ADDRESS", .value = ACL_TEMPERATURE, SENSOR },
	{ "ACL_PCIE_DMA_INTERNAL_BAR", .value = ACL_BAR_DMA },
	{ "ACL_PCIE_DMA_INTERNAL_CTR_BASE", .value = ACL_DMA_TO_BOARD },
	CONTROLLER("RD", ACL_DMA_TO_BOARD, ACL_FIFO_TO_BOARD),
	CONTROLLER("WR", ACL_DMA_FROM_BOARD, ACL_FIFO_FROM_BOARD),
	{ "ACL_PCIE_DMA_ENABLE_INT", .value = ACL_DMA_IRQ_ON, IF_GIVEN, A10 },
	{ "ACL_PCIE_DMA_TABLE_SIZE", .value = ACL_DMA_IDS },
	{ "ACL_PCIE_DMA_RESET_ID", .value = ACL_DMA_NEVER_RUNG },
	{ "DMA_ALIGNMENT_BYTES", .value = ACL_DMA_ALIGN, ALIGNMENT },
	REGISTER("ACL_HOSTCH_VERSION", ACL_CHANNEL_VERSION, CHANNEL_VERSION, A10),
	{ "ACL_HOSTCH_TWO_CHANNELS", .value = ACL_TWO_CHANNELS, CHANNELS, A10 },
	{ "HOSTCH_BASE", .value = ACL_CHANNEL_RUN_TO_BOARD, CHANNELS, A10 },
	{ "HOSTCH_CONTROL_ADDR_PUSH", .value = 0, CHANNELS, A10 },
	{ "HOSTCH_CONTROL_ADDR_PULL", .value = ACL_CHANNEL_RUN_FROM_BOARD - ACL_CHANNEL_RUN_TO_BOARD, CHANNELS, A10 },
	{ "ACL_HOST_CHANNEL_BAR", .value = ACL_BAR_DMA, CHANNELS, A10 },
	{ "ACL_HOST_CHANNEL_CTR_BASE", .value = ACL_DMA_TO_BOARD, CHANNELS, A10 },
	CHANNEL("0", "_HOST_ENDP", ACL_DMA_TO_BOARD),
	CHANNEL("1", "_HOST_FRONTP", ACL_DMA_FROM_BOARD),
};
/* clang-format on */

static const char *const effects[] = {
	[IF_GIVEN] = "not needed",
	[ALIGNMENT] = "ours is stricter",
	[SENSOR] = "no temperature",
	[PR] = "programming by JTAG only",
	[CABLE] = "no search for the JTAG cable",
	[QUARTUS] = "no Quartus version",
	[CHANNEL_VERSION] = "no host channels",
	[CHANNELS] = "no host channels",
};

static uint32_t first_version(enum use use, enum aclhost_family_id family)
{
	const uint32_t versions[] = {
		[PR] = family == A10 ? ACL_VERSION_A10_PR : ACL_VERSION_S10_PR,
		[CABLE] = ACL_VERSION_CABLE_ID,
		[QUARTUS] = ACL_VERSION_QUARTUS,
		[CHANNEL_VERSION] = ACL_VERSION_CHANNELS,
		[CHANNELS] = ACL_VERSION_CHANNELS,
	};

	return versions[use];
}

static bool applies(const struct expected *row, const struct board_type *type)
{
	/* The channels' port would lie inside a larger memory, so the driver offers none. */
	return (!row->family || row->family == type->family) &&
	       (row->use != CHANNELS || type->memory_size <= ACL_CHANNEL_PORT);
}

static struct constant look_up(const struct header *header, const char *name, uint64_t ours)
{
	struct constant constant = { name, ours, .theirs = header_number(header, name) };

	if (constant.theirs.state == VALUE_KNOWN)
		constant.outcome =
			constant.theirs.number == ours ? OUTCOME_AGREES : OUTCOME_DIFFERS;
	else if (constant.theirs.state == VALUE_MISSING)
		constant.outcome = OUTCOME_NOT_FOUND;
	else
		constant.outcome = OUTCOME_UNDECIDED;
	return constant;
}

static bool is_our_word(uint64_t word)
{
	return word >= ACL_VERSION_OLDEST && word <= ACL_VERSION_NEWEST;
}

/* The newest of our words that is no newer than theirs, and whose registers the header has. */
static uint32_t version_like(const struct header *header, const struct board_type *type,
			     uint64_t word)
{
	uint32_t like = is_our_word(word) ? (uint32_t)word : ACL_VERSION_NEWEST;

	for (const struct expected *row = table; row < table + ARRAY_SIZE(table); row++) {
		struct header_value value = header_number(header, row->name);
		bool is_old = row->use == PR && value.state == VALUE_KNOWN &&
			      value.number == OLD_PR_CONTROLLER;

		if (row->use >= PR && applies(row, type) &&
		    (value.state == VALUE_MISSING || is_old))
			like = MIN(like, first_version(row->use, type->family) - 1);
	}
	return like;
}

static bool is_harmless(const struct constant *constant, enum use use, bool is_unused)
{
	if (use == ALIGNMENT)
		return constant->outcome == OUTCOME_DIFFERS && constant->theirs.number &&
		       ACL_DMA_ALIGN % constant->theirs.number == 0;
	if (use == IF_GIVEN)
		return constant->outcome == OUTCOME_NOT_FOUND;
	return use == SENSOR || is_unused;
}

/* Returns the word of ours by which the driver will go. */
static uint32_t compare_version(struct constant *word, const struct header *header,
				struct board_type *type)
{
	uint64_t theirs = header_number(header, VERSION_WORD).number;
	uint32_t like = version_like(header, type, theirs);

	*word = look_up(header, VERSION_WORD, like);
	/* A dead card reads as one of these two. */
	word->refuses = word->theirs.state != VALUE_KNOWN || !theirs || theirs >= UINT32_MAX;
	if (word->outcome == OUTCOME_DIFFERS && !word->refuses) {
		word->effect = "taken as ours, by the registers that it has";
		type->version = (uint32_t)theirs;
		type->version_like = like;
	}
	return like;
}

/* The words of older images, which the vendor's driver takes too. */
static void compare_older_words(struct comparison *comparison, const struct header *header)
{
	for (size_t i = 0; i < header->names->len; i++) {
		const char *name = header->names->pdata[i];
		struct constant *word = &comparison->constants[comparison->count];
		uint64_t theirs;

		if (!g_str_has_prefix(name, VERSION_WORD "_COMPATIBLE"))
			continue;
		theirs = header_number(header, name).number;
		*word = look_up(header, name, is_our_word(theirs) ? theirs : ACL_VERSION_OLDEST);
		if (word->outcome != OUTCOME_AGREES)
			word->effect = "images with this word are not driven";
		comparison->count++;
	}
}

void compare_map(struct comparison *comparison, const struct header *header,
		 struct board_type *type)
{
	uint32_t like;

	/* The version word, the table's rows, and older words. */
	comparison->constants = g_new(struct constant, 1 + ARRAY_SIZE(table) + header->names->len);
	like = compare_version(comparison->constants, header, type);
	comparison->count = 1;
	type->flags |= ACLHOST_BOARD_SENSOR;
	for (const struct expected *row = table; row < table + ARRAY_SIZE(table); row++) {
		struct constant *constant = &comparison->constants[comparison->count];

		if (!applies(row, type))
			continue;
		comparison->count++;
		*constant = look_up(header, row->name, row->value);
		if (constant->outcome == OUTCOME_AGREES)
			continue;
		constant->refuses = !is_harmless(constant, row->use,
						 like < first_version(row->use, type->family));
		constant->effect = constant->refuses ? NULL : effects[row->use];
		if (row->use == SENSOR)
			type->flags &= ~ACLHOST_BOARD_SENSOR;
	}
	compare_older_words(comparison, header);
}

static char *describe_refusal(const struct constant *constant)
{
	const struct header_value *theirs = &constant->theirs;

	if (theirs->state == VALUE_KNOWN)
		return g_strdup_printf("%s is 0x%" PRIx64 " where aclhost needs 0x%" PRIx64,
				       constant->name, theirs->number, constant->ours);
	if (theirs->state == VALUE_UNDECIDED)
		return g_strdup_printf("%s depends on '%s', which the header does not decide",
				       constant->name, theirs->text);
	if (theirs->state == VALUE_UNREADABLE)
		return g_strdup_printf("%s is '%s', which is no plain number", constant->name,
				       theirs->text);
	return g_strdup_printf("%s is not in the header", constant->name);
}

int comparison_check(const struct comparison *comparison, struct error *error)
{
	const char *next = "keep the vendor's driver for it";
	const struct constant *first = NULL;
	g_autofree char *reason = NULL;
	size_t count = 0;

	for (size_t i = 0; i < comparison->count; i++) {
		const struct constant *constant = &comparison->constants[i];

		count += constant->refuses;
		/* A difference says more than a gap. */
		if (constant->refuses && (!first || (first->outcome != OUTCOME_DIFFERS &&
						     constant->outcome == OUTCOME_DIFFERS)))
			first = constant;
	}
	if (!first)
		return 0;
	reason = describe_refusal(first);
	if (first->outcome == OUTCOME_UNDECIDED)
		next = "if you know its value, define it as a plain number at the end of that header, in a copy of the BSP";
	return error_set(error, ENOTSUP, next, "the card %s another register map: %s%s",
			 first->outcome == OUTCOME_DIFFERS ? "has" : "may have", reason,
			 count > 1 ? line_format(" (1 of %zu reasons)", count).text : "");
}

bool comparison_has(const struct comparison *comparison, const char *name)
{
	for (size_t i = 0; i < comparison->count; i++)
		if (!strcmp(comparison->constants[i].name, name))
			return true;
	return false;
}

const char *outcome_name(enum outcome outcome)
{
	static const char *const names[] = { "agrees", "differs", "not found", "undecided" };

	return names[outcome];
}
