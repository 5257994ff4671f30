// SPDX-License-Identifier: MIT
/* Whether the card is a kit, and the image one for it. Other cards have the kits' PCI IDs. */
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "mmd/core/image/autodiscovery.h"
#include "tools/cmd/flash/flash.h"

#define ROM_HEAD_SIZE 256
/* Begins the ending _hostch, and _hostpipe of later releases. */
#define HOST_CHANNELS "_host"
#define GIVE_OWN_FILE                                                                        \
	"give a programming file (.jic, .pof) or chain description (.cdf) from the board's " \
	"maker, to be written over JTAG"

static bool is_kit_variant(const struct board_type *type, struct span name)
{
	struct line text = line_format("%.*s", span_width(name), name.data);

	return strlen(text.text) == name.size &&
	       !fnmatch(type->flash_variants, text.text, FNM_EXTMATCH);
}

/* In an unknown version of the text the name is a guess, which counts only if it is the kit's. */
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
	struct span target = job->image.board;

	if (job->card == CARD_KIT && !span_equals(without_host_channels(target),
						  without_host_channels(span_of(job->loaded))))
		return error_set(error, ENOEXEC,
				 NEXT_STEP("compile it with -board=%s", job->loaded),
				 "%.400s was compiled for board '%.*s', but %s is '%s'", job->path,
				 span_width(target), target.data, job->name, job->loaded);
	if (!is_kit_variant(job->type, target))
		return error_set(
			error, ENOEXEC,
			"on that kit compile it for the kit, and on another card " GIVE_OWN_FILE,
			"%.400s was compiled for board '%.*s', but aclhost knows the flash layout only of the %s, '%s'",
			job->path, span_width(target), target.data, job->type->title,
			job->kit->variant);
	return 0;
}

/* An fpga.bin names no board, but only Stratix 10 images carry PLL settings. */
static int check_family(const struct flash_job *job, struct error *error)
{
	bool stratix = job->type->family == ACLHOST_FAMILY_STRATIX10;

	if (!stratix && job->image.pll_config.data)
		return error_set(error, ENOEXEC,
				 NEXT_STEP("compile it with -board=%s", job->kit->variant),
				 "%.400s was compiled for a Stratix 10 board, but %s is an %s",
				 job->path, job->name, job->type->title);
	if (stratix && !job->image.pll_config.data && !job->image.board.size)
		return error_set(error, ENOEXEC,
				 NEXT_STEP("give 'aclhost flash' an aocx compiled with -board=%s",
					   job->kit->variant),
				 "%.400s lacks the clock settings of a Stratix 10 image",
				 job->path);
	return 0;
}

static int check_image(const struct flash_job *job, struct error *error)
{
	if (job->card == CARD_OTHER)
		return refuse_card(job, error);
	if (job->image.board.size)
		return check_aocx(job, error) ?: check_family(job, error);
	/* With --blank the operator has named the kit. On the bus only the PCI IDs have. */
	if (job->card == CARD_UNNAMED && (job->board || !job->kit->takes_unnamed))
		return error_set(
			error, ENOEXEC, "give 'aclhost flash' the aocx in place of its fpga.bin",
			"neither %.400s nor %s shows a board name, so aclhost cannot tell the %s from other cards",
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
