// SPDX-License-Identifier: MIT
/* What aclhost flash checks before it writes: the file, the card, and the chips on the cable. */
#include <elf.h>
#include <errno.h>
#include <fnmatch.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "tools/cmd/flash/flash.h"

#define MAX_CDF_SIZE (1 << 20)
#define KIT_CONTROLLER "5M*2210Z*"
#define ROM_HEAD_SIZE 256
/* Begins the ending _hostch, and _hostpipe of later releases. */
#define HOST_CHANNELS "_host"
#define GIVE_OWN_FILE                                                                        \
	"give a programming file (.jic, .pof) or chain description (.cdf) from the board's " \
	"maker, to be written over JTAG"

static bool mentions(struct span text, const char *word)
{
	size_t length = strlen(word);

	for (size_t at = 0; at + length <= text.size; at++)
		if (!strncasecmp(text.data + at, word, length))
			return true;
	return false;
}

static bool has_suffix(const char *path, const char *suffix)
{
	const char *dot = strrchr(path, '.');

	return dot && !strcasecmp(dot, suffix);
}

/* Quartus's formats go by their suffix, as they do for Quartus. */
static enum flash_kind kind_of(const char *path, struct span file)
{
	if (file.size >= SELFMAG && !memcmp(file.data, ELFMAG, SELFMAG))
		return FLASH_IMAGE;
	if (has_suffix(path, ".pof"))
		return FLASH_POF;
	if (has_suffix(path, ".jic"))
		return FLASH_JIC;
	return has_suffix(path, ".cdf") ? FLASH_CDF : FLASH_IMAGE;
}

static int check_cdf(struct flash_job *job, struct error *error)
{
	struct span text = job->file.bytes;

	if (text.size > MAX_CDF_SIZE || !mentions(text, "JedecChain"))
		return error_set(error, ENOEXEC, "save one from Quartus's Programmer",
				 "%s is not a chain description of at most 1 MiB", job->path);
	if (!mentions(text, ".jic\"") && !mentions(text, ".pof\""))
		return error_set(error, ENOEXEC, "add one in Quartus's Programmer",
				 "%s names no .jic or .pof file, so it would write no flash",
				 job->path);
	return 0;
}

static int read_image(struct flash_job *job, struct error *error)
{
	int ret;

	if (has_suffix(job->path, ".sof"))
		return error_set(error, ENOEXEC, "give the aocx, or a .jic or .pof made from it",
				 "%s is a bare SOF, which names no board", job->path);
	ret = image_file_choose(&job->file, (size_t)given_image, error)
		      ?: image_file_copy(&job->file, error);
	if (ret)
		return ret;
	if (job->file.image.fast_compile)
		return error_set(
			error, ENOEXEC, "compile it without -fast-compile",
			"%s is a fast-compile image, whose full bitstream lacks the kernels",
			job->file.label);
	if (!job->file.image.sof.size)
		return error_set(error, ENOEXEC, "use the aocx as the compiler wrote it",
				 "%s has no SOF (section .acl.sof) to put in flash",
				 job->file.label);
	return 0;
}

int flash_open_file(struct flash_job *job, struct error *error)
{
	int ret = image_file_open(&job->file, job->path, error);

	if (ret)
		return ret;
	job->kind = kind_of(job->path, job->file.bytes);
	if (job->kind == FLASH_IMAGE)
		ret = read_image(job, error);
	else if (job->kind == FLASH_CDF)
		ret = check_cdf(job, error);
	else
		ret = image_file_copy(&job->file, error);
	if (ret)
		image_file_close(&job->file);
	return ret;
}

static bool is_kit_variant(const struct board_type *type, struct span name)
{
	g_autofree char *text = g_strndup(name.data, name.size);

	return strlen(text) == name.size && !fnmatch(type->flash_variants, text, FNM_EXTMATCH);
}

/*
 * Other cards have the kits' PCI IDs, so the board name decides. In an unknown version of the ROM's
 * text that name is a guess, which counts only if it is the kit's.
 */
static enum flash_card identify(struct flash_job *job)
{
	char text[ROM_HEAD_SIZE + 1] = "";
	struct autodiscovery head;
	bool kit;

	if (!kit_layout_of(job->type))
		return CARD_OTHER;
	if (!job->board || !design_read_rom(job->board, text, ROM_HEAD_SIZE))
		return CARD_UNNAMED;
	head = autodiscovery_head(span_of(text));
	kit = head.board.size && is_kit_variant(job->type, head.board);
	if (!kit && (!head.board.size || !autodiscovery_is_known(head.version)))
		return CARD_UNNAMED;
	snprintf(job->loaded, sizeof(job->loaded), "%.*s", span_width(head.board), head.board.data);
	return kit ? CARD_KIT : CARD_OTHER;
}

/* With them or without it is the same hardware, and flashing is how one changes between them. */
static struct span without_host_channels(struct span name)
{
	const char *ending = memmem(name.data, name.size, HOST_CHANNELS, strlen(HOST_CHANNELS));

	if (ending)
		name.size = (size_t)(ending - name.data);
	return name;
}

static int refuse_card(const struct flash_job *job, struct error *error)
{
	if (*job->loaded)
		return error_set(
			error, EOPNOTSUPP, GIVE_OWN_FILE,
			"%s has the PCI IDs of the %s but is '%s', whose flash layout is unknown, so aclhost cannot flash it from an aocx or fpga.bin",
			job->name, job->type->title, job->loaded);
	return error_set(
		error, EOPNOTSUPP, GIVE_OWN_FILE,
		"the %s's own flash protocol is unknown, so aclhost cannot flash it from an aocx or fpga.bin",
		job->type->title);
}

/* The other variants are for other silicon, so a card that shows its name keeps it. */
static int check_aocx(const struct flash_job *job, struct error *error)
{
	struct span target = job->file.image.board;

	if (job->card == CARD_KIT && !span_equals(without_host_channels(target),
						  without_host_channels(span_of(job->loaded))))
		return error_set(error, ENOEXEC,
				 NEXT_STEP("compile it with -board=%s", job->loaded),
				 "%s was compiled for board '%.*s', but %s is '%s'", job->path,
				 span_width(target), target.data, job->name, job->loaded);
	if (!is_kit_variant(job->type, target))
		return error_set(
			error, ENOEXEC,
			"on that kit compile it for the kit, and on another card " GIVE_OWN_FILE,
			"%s was compiled for board '%.*s', but aclhost knows the flash layout only of the %s, '%s'",
			job->path, span_width(target), target.data, job->type->title,
			job->kit->variant);
	return 0;
}

/* An fpga.bin names no board, but only Stratix 10 images carry PLL settings. */
static int check_family(const struct flash_job *job, struct error *error)
{
	bool stratix = job->type->family == ACLHOST_FAMILY_STRATIX10;

	if (!stratix && job->file.image.pll_config.data)
		return error_set(error, ENOEXEC,
				 NEXT_STEP("compile it with -board=%s", job->kit->variant),
				 "%s was compiled for a Stratix 10 board, but %s is an %s",
				 job->path, job->name, job->type->title);
	if (stratix && !job->file.image.pll_config.data && !job->file.image.board.size)
		return error_set(error, ENOEXEC,
				 NEXT_STEP("give 'aclhost flash' an aocx compiled with -board=%s",
					   job->kit->variant),
				 "%s lacks the clock settings of a Stratix 10 image", job->path);
	return 0;
}

static int check_image(const struct flash_job *job, struct error *error)
{
	if (job->card == CARD_OTHER)
		return refuse_card(job, error);
	if (job->file.image.board.size)
		return check_aocx(job, error) ?: check_family(job, error);
	/* With --blank the operator has named the kit. On the bus only the PCI IDs have. */
	if (job->card == CARD_UNNAMED && (job->board || !job->kit->takes_unnamed))
		return error_set(
			error, ENOEXEC, "give 'aclhost flash' the aocx in place of its fpga.bin",
			"neither %s nor %s shows a board name, so aclhost cannot tell the %s from other cards",
			job->path, job->name, job->type->title);
	return check_family(job, error);
}

int flash_check_fit(struct flash_job *job, struct error *error)
{
	const struct kit_layout *kit = kit_layout_of(job->type);

	job->card = identify(job);
	if (job->card != CARD_OTHER &&
	    (job->kind == FLASH_IMAGE || (job->kind == FLASH_POF && kit->takes_unnamed)))
		job->kit = kit;
	return job->kind == FLASH_IMAGE ? check_image(job, error) : 0;
}

/* Places count from 1; 0 is none. */
struct devices {
	struct chips chips;
	unsigned int fpga, fpgas, controller;
};

static void find_places(struct devices *devices, const struct flash_job *job)
{
	for (unsigned int place = 1; place <= devices->chips.count; place++) {
		const char *name = devices->chips.names[place - 1];

		if (!fnmatch(job->type->fpga, name, 0) &&
		    (!job->cable.device || place == job->cable.device)) {
			devices->fpga = place;
			devices->fpgas++;
		}
		if (!fnmatch(KIT_CONTROLLER, name, 0))
			devices->controller = place;
	}
}

/* A MAX V, II or 10, and not such a chip as the debug port of an SoC's processor. */
static bool may_control_flash(const char *name)
{
	return g_str_has_prefix(name, "5M") || g_str_has_prefix(name, "EPM") ||
	       g_str_has_prefix(name, "10M");
}

static void describe_route(struct flash_job *job, const struct devices *devices)
{
	bool fpga = job->target == devices->fpga;

	if (job->kind == FLASH_CDF)
		job->route = g_strdup_printf(" The .cdf chooses among the chips on that cable: %s.",
					     devices->chips.all);
	else
		job->route = g_strdup_printf(
			" The %s is written through device %u, the %s, which is %s.",
			job->kind == FLASH_JIC ? ".jic" : ".pof", job->target,
			devices->chips.names[job->target - 1],
			fpga ? "the FPGA" : "not the FPGA but the chip beside it");
}

static bool is_chain_of(const struct kit_layout *kit, const struct devices *devices)
{
	return devices->chips.count == 2 && devices->fpga == kit->fpga &&
	       devices->controller == kit->controller;
}

static int choose_target(struct flash_job *job, const struct devices *devices, struct error *error)
{
	bool may_be_twin = job->card != CARD_KIT && kit_layout_of(job->type);
	const struct chips *chips = &devices->chips;

	if (!devices->fpga || (job->kit && !is_chain_of(job->kit, devices)))
		return error_set(
			error, ENXIO,
			NEXT_STEP("check the cable, and the board's power and JTAG switches%s",
				  may_be_twin ? ", or run 'aclhost adopt' if it is another card"
					      : ""),
			"jtagconfig shows %s on cable %s, which is not the chain of the %s",
			chips->count ? chips->all : "no device", job->cable.name, job->type->title);
	if (devices->fpgas > 1)
		return error_set(
			error, ENXIO,
			"set ACL_PCIE_JTAG_DEVICE_INDEX to the board's place in the list of jtagconfig",
			"cable %s has %u FPGAs", job->cable.name, devices->fpgas);
	job->target = devices->fpga;
	if (job->kit) {
		job->target = devices->controller;
	} else if (job->kind == FLASH_POF && chips->count > 1) {
		job->target = devices->fpga == 1 ? 2 : 1;
		if (chips->count > 2 || !may_control_flash(chips->names[job->target - 1]))
			return error_set(error, ENXIO, "give a chain description (.cdf) or a .jic",
					 "cannot tell which chip on cable %s takes a .pof, of: %s",
					 job->cable.name, chips->all);
	}
	describe_route(job, devices);
	return 0;
}

int flash_find_cable(struct flash_job *job, const char *given, struct error *error)
{
	struct devices devices = { 0 };
	int ret = cable_find(&job->cable, job->board, job->type->family, given, &job->dir, error);

	if (!ret)
		ret = cable_list_chips(&job->cable, &devices.chips, &job->dir, error);
	if (ret)
		return ret;
	find_places(&devices, job);
	return choose_target(job, &devices, error);
}
