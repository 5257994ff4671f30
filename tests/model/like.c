// SPDX-License-Identifier: MIT
/* Taking a board's identity, and one design that it accepts, from an aocx. */
#include <errno.h>
#include <string.h>

#include "tests/model/board.h"

#define ROM_LENGTH_DIGITS 8
#define MOST_BANKS 32

static void copy_text(char *to, size_t size, struct span text)
{
	snprintf(to, size, "%.*s", (int)text.size, text.size ? text.data : "");
}

/* Recent compilers store the whole ROM, whose padding and length the model adds by itself. */
static struct span rom_text(struct span section)
{
	if (section.size > ROM_LENGTH_DIGITS && !(section.size & (section.size - 1)) &&
	    section.data[section.size - ROM_LENGTH_DIGITS - 1] == ' ')
		section.size -= ROM_LENGTH_DIGITS;
	return span_trim(section);
}

static int take_memory(struct profile *profile, struct span text, struct error *error)
{
	struct autodiscovery design;
	int ret = autodiscovery_parse(&design, text, error);

	if (ret)
		return ret;
	if (design.memory_count && design.memories->size && design.memories->banks <= MOST_BANKS) {
		profile->memory_size = design.memories->size;
		profile->banks = design.memories->banks;
		profile->rom_version = design.version;
	} else {
		ret = error_set(error, ENOEXEC, NULL, "the design has no memory of 1 to %d banks",
				MOST_BANKS);
	}
	autodiscovery_free(&design);
	return ret;
}

static int take_design(struct board *b, const struct image *image, struct error *error)
{
	struct likeness *like = &b->like;
	bool stratix = is_s10(b);
	struct span rom = rom_text(image->autodiscovery);
	struct bitstream *design = &like->design;

	if (!image->rbf.size || image->rbf.size % 4 ||
	    !span_numbers(image->hash, &design->base_id, 1))
		return error_set(error, ENOEXEC, NULL, "it has no partial bitstream");
	if (!span_numbers(stratix ? image->pll_config : image->outer_pll_config, design->pll,
			  stratix ? PLL_SETTINGS : PLL_RC))
		return error_set(error, ENOEXEC, NULL,
				 "it has no clock settings for this type of board");
	if (rom.size >= sizeof(design->rom))
		return error_set(error, EFBIG, NULL, "its ROM has more than %d bytes",
				 ROM_SIZE - 1);
	copy_text(design->rom, sizeof(design->rom), rom);
	like->rbf = image->rbf;
	return take_memory(&b->profile, rom, error);
}

static int imitate(struct board *b, const char *path, struct error *error)
{
	struct likeness *like = &b->like;
	struct image image;
	int ret;

	ret = image_map(path, &like->file, error) ?: image_parse(&image, like->file, path, error);
	ret = ret ?: take_design(b, &image, error);
	if (ret)
		return ret;

	copy_text(b->name, sizeof(b->name), image.board);
	copy_text(like->quartus, sizeof(like->quartus), image.quartus_version);
	b->profile.rom_name = b->name;
	b->profile.quartus = like->quartus;
	b->knob.base_id = b->profile.base_id = like->design.base_id;
	b->knob.rom_version = b->profile.rom_version;
	b->knob.memory_gib = b->profile.memory_size / GIB;
	return 0;
}

bool model_imitate(struct board *b, const char *aocx, char *reason, size_t size)
{
	struct error error = { 0 };
	int ret = imitate(b, aocx, &error);

	snprintf(reason, size, "%s", error_line(&error).text);
	return !ret;
}
