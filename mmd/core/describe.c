// SPDX-License-Identifier: MIT
#include "mmd/core/describe.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "mmd/core/autodiscovery.h"
#include "mmd/core/design.h"

/* Enough for thousands of kernels. The board's name and the hash are still read from a longer one.
 */
#define ROM_SIZE (1U << 20)
#define MORE "..."

static char printable(char c)
{
	return (char)(c >= ' ' && c <= '~' ? c : '?');
}

static bool append(char *text, size_t size, const char *before, struct span word)
{
	size_t used = strlen(text);

	if (used + strlen(before) + word.size >= size)
		return false;
	text = stpcpy(text + used, before);
	for (size_t i = 0; i < word.size; i++)
		text[i] = printable(word.data[i]);
	return true;
}

static void fill_in(struct aclhost_design *label, const struct autodiscovery *design)
{
	const size_t room = sizeof(label->kernels) - strlen("," MORE);
	uint32_t named = 0;

	append(label->variant, sizeof(label->variant), "", design->board);
	append(label->hash, sizeof(label->hash), "", design->hash);
	while (named < design->kernel_count &&
	       append(label->kernels, room, named ? "," : "", design->kernels[named].name))
		named++;
	if (named < design->kernel_count || !design->complete)
		append(label->kernels, sizeof(label->kernels), named ? "," : "", span_of(MORE));
}

void describe_design(const struct board *board)
{
	struct aclhost_design label = { .size = sizeof(label) };
	struct autodiscovery design;
	struct error ignored;
	char *rom;

	/* The runtime opens a board often, and the driver forgets the design whenever it changes.
	 */
	if (ioctl(board->fd, ACLHOST_IOCTL_GET_DESIGN, &label) || *label.variant)
		return;
	rom = calloc(ROM_SIZE + 1, 1);
	if (rom && design_read_rom(board, rom, ROM_SIZE)) {
		autodiscovery_parse(&design, span_of(rom), &ignored);
		fill_in(&label, &design);
		autodiscovery_blank(span_of(rom), label.blank_rom, sizeof(label.blank_rom));
		for (char *c = label.blank_rom; *c; c++)
			*c = printable(*c);
		ioctl(board->fd, ACLHOST_IOCTL_SET_DESIGN, &label);
		autodiscovery_free(&design);
	}
	free(rom);
}
