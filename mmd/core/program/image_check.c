// SPDX-License-Identifier: MIT
/* Whether an image fits a board, and by which method. Nothing here changes the board. */
#include "mmd/core/program/program.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "mmd/core/design.h"

__attribute__((format(printf, 2, 3))) static struct program_choice
choose(enum program_method method, const char *format, ...)
{
	struct program_choice choice = { .method = method };
	va_list args;

	va_start(args, format);
	vsnprintf(choice.reason, sizeof(choice.reason), format, args);
	va_end(args);
	return choice;
}

static struct program_choice choose_by_quartus(struct span ours, const struct aclhost_info *info)
{
	size_t room = sizeof(info->quartus_version) - 1;
	struct span theirs = { info->quartus_version, strnlen(info->quartus_version, room) };

	/* The board keeps only the start of a long version. */
	ours = span_trim((struct span){ ours.data, MIN(ours.size, room) });
	theirs = span_trim(theirs);

	if (getenv("ACL_SKIP_QUARTUS_VERSION_CHECK"))
		return choose(PROGRAM_PARTIAL, "the base revision matches");
	if (!ours.size || !theirs.size)
		return choose(
			PROGRAM_JTAG,
			"the %s does not state its Quartus version (ACL_SKIP_QUARTUS_VERSION_CHECK=1 waives this)",
			ours.size ? "board" : "image");
	if (!span_equals(ours, theirs))
		return choose(
			PROGRAM_JTAG,
			"the image is from Quartus version '%.*s' and the board's base from '%.*s' (ACL_SKIP_QUARTUS_VERSION_CHECK=1 waives this)",
			span_width(ours), ours.data, span_width(theirs), theirs.data);
	return choose(PROGRAM_PARTIAL, "the base revision and the Quartus version match");
}

struct program_choice program_choose(const struct image *image, const struct aclhost_info *info)
{
	uint32_t base_id;

	if (getenv("ACL_PCIE_USE_JTAG_PROGRAMMING"))
		return choose(PROGRAM_JTAG, "ACL_PCIE_USE_JTAG_PROGRAMMING is set");
	if (info->fault == ACLHOST_FAULT_DMA_STALL)
		return choose(
			PROGRAM_JTAG,
			"the board's DMA engine has stalled ('aclhost reset %s' may cure that without JTAG)",
			info->name);
	if (info->fault == ACLHOST_FAULT_LINK)
		return choose(PROGRAM_JTAG, "the board does not answer over PCIe");
	if (info->fault == ACLHOST_FAULT_VERSION)
		return choose(PROGRAM_JTAG, "the board's base image has an unknown version");
	if (info->fault == ACLHOST_FAULT_MEMORY)
		return choose(PROGRAM_JTAG, "the board's memory failed calibration");
	if (info->fault == ACLHOST_FAULT_CLOCK)
		return choose(
			PROGRAM_JTAG,
			"the kernel clock's PLL is not locked, and takes no settings in that state");
	if (!(info->caps & ACLHOST_CAP_PROGRAM))
		return choose(PROGRAM_JTAG,
			      "the board's base (version 0x%08x) has no partial reconfiguration",
			      info->version);
	if (!image->rbf.size)
		return choose(PROGRAM_JTAG, "the image has no partial bitstream (.acl.core.rbf)");
	if (!span_numbers(image->hash, &base_id, 1))
		return choose(PROGRAM_JTAG, "the image has no readable base revision (.acl.hash)");
	if (base_id != info->base_id)
		return choose(PROGRAM_JTAG,
			      "the image is for base revision 0x%08x and the board has 0x%08x",
			      base_id, info->base_id);
	return choose_by_quartus(image->quartus_version, info);
}

static bool read_pll(struct span text, struct aclhost_pll *pll)
{
	uint32_t n[8];

	if (!span_numbers(text, n, ARRAY_SIZE(n)))
		return false;
	/* The first is the frequency, which follows from the others. */
	*pll = (struct aclhost_pll){ n[1], n[2], n[3], n[4], n[5], n[6], n[7] };
	return true;
}

int program_describe(struct aclhost_program *request, const struct image *image,
		     const struct aclhost_info *info, struct error *error)
{
	uint32_t limit = info->max_bitstream_size;

	*request = (struct aclhost_program){
		.size = sizeof(*request),
		.flags = info->caps & ACLHOST_CAP_PROGRAM_PLL ? ACLHOST_PROGRAM_PLL : 0,
		.data = (uintptr_t)image->rbf.data,
		.length = image->rbf.size,
	};

	if (!request->length || !span_numbers(image->hash, &request->base_id, 1))
		return error_set(
			error, ENOEXEC, "compile it again",
			"%s: the image keeps its kernels apart, but lacks .acl.core.rbf or .acl.hash",
			info->name);
	if (request->length % 4 || request->length > limit)
		return error_set(
			error, ENOEXEC, "copy or compile the image again",
			"%s: the bitstream has %zu bytes, not a multiple of 4 up to %u MiB",
			info->name, image->rbf.size, limit >> 20);
	if (request->flags && !read_pll(image->pll_config, &request->pll))
		return error_set(error, ENOEXEC, "compile it for this board",
				 "%s: the image lacks the eight clock settings of .acl.pll_config",
				 info->name);
	return 0;
}

/* Of the fpga.bin files with a partial bitstream, only a Stratix 10's carry PLL settings. */
static int check_family(const struct board *board, const struct image *image, const char *label,
			struct error *error)
{
	enum aclhost_family_id family = board->info.family;
	bool stratix = family == ACLHOST_FAMILY_STRATIX10;
	struct aclhost_pll pll;

	if (!image->rbf.size || read_pll(image->pll_config, &pll) == stratix)
		return 0;
	return error_set(
		error, ENOEXEC, "compile it for this board",
		"%s %s the clock settings of a Stratix 10 image (.acl.pll_config), but %s is %s",
		label, stratix ? "lacks" : "has", board->id.name, family_title(family));
}

static bool is_variant_of(const struct board_type *type, struct span name)
{
	size_t length = strlen(type->variant_prefix);

	return name.size >= length && !memcmp(name.data, type->variant_prefix, length);
}

/* Without a ROM to ask, the names of some boards' variants still tell whom an image is for. */
static int check_variant(const struct board *board, struct span target, const char *label,
			 struct error *error)
{
	const struct board_type *own = board_type_named(board->info.type);
	bool fits = true;

	for_each_board_type(type)
		if (type->variant_prefix && is_variant_of(type, target) != (type == own))
			fits = false;
	if (fits)
		return 0;
	return error_set(error, ENOEXEC, "compile it for this board",
			 "%s was compiled for board '%.*s', but %s is the %s", label,
			 span_width(target), target.data, board->id.name, board->info.description);
}

/* Loading another variant takes seconds, and compiling again takes hours. */
static int refuse_name(const struct board *board, const struct image *image, const char *label,
		       const char *name, struct error *error)
{
	bool may_fit = !check_variant(board, image->board, label, error) &&
		       !check_family(board, image, label, error);

	error_format(error, NEXT_STEP("compile it with -board=%s", name),
		     "%s was compiled for board '%.*s', but %s is '%s'", label,
		     span_width(image->board), image->board.data, board->id.name, name);
	if (may_fit)
		error_advise(
			error,
			"or, if both are variants of this card, switch to the file's with 'aclhost program --any-board-name %s FILE.aocx'",
			board->id.name);
	return -ENOEXEC;
}

static int check_board(const struct board *board, const struct image *image,
		       const struct program_options *options, struct error *error)
{
	bool compare_names = image->board.size && !options->any_board_name;
	char name[DESIGN_NAME_SIZE];
	uint32_t base_id;

	if (compare_names && !options->ignore_rom && design_board_name(board, name)) {
		if (span_equals(image->board, span_of(name)))
			return 0;
		return refuse_name(board, image, options->label, name, error);
	}
	if (compare_names && check_variant(board, image->board, options->label, error))
		return -ENOEXEC;
	if (span_numbers(image->hash, &base_id, 1) && base_id == board->info.base_id)
		return 0;
	return check_family(board, image, options->label, error);
}

/* A full bitstream brings its own clock. A partial one would run on the last design's. */
static int fit_arria_clock(const struct image *image, const struct program_options *options,
			   struct program_choice *choice, struct error *error)
{
	struct span text = image->outer_pll_config;
	bool bare = image->kind == IMAGE_FPGA_BIN;
	struct pll_settings settings;

	if (pll_parse(text, &settings) || (bare && options->caller_sets_clock))
		return 0;
	if (text.size)
		return error_set(
			error, ENOEXEC, "copy or compile it again",
			"%s has malformed clock settings: .acl.pll_config is '%.*s', not a frequency and six settings",
			options->label, span_width(text), text.data);
	if (image->fast_compile || !image->sof.size)
		return error_set(
			error, ENOEXEC, bare ? "give the whole aocx" : "compile it again",
			"%s has neither clock settings (.acl.pll_config) nor a full bitstream with its kernels, so they would run on a wrong clock",
			options->label);
	if (choice->method == PROGRAM_PARTIAL)
		*choice = choose(PROGRAM_JTAG, "%s",
				 bare ? "an fpga.bin lacks the clock settings that its aocx has"
				      : "the image has no clock settings (.acl.pll_config)");
	return 0;
}

int program_fit(const struct board *board, const struct image *image,
		const struct program_options *options, struct program_choice *choice,
		struct error *error)
{
	struct aclhost_program request;
	int ret = check_board(board, image, options, error);

	if (ret)
		return ret;
	*choice = options->force_jtag ? choose(PROGRAM_JTAG, "it was asked for")
				      : program_choose(image, &board->info);
	if (board->info.family == ACLHOST_FAMILY_ARRIA10 &&
	    fit_arria_clock(image, options, choice, error))
		return -ENOEXEC;
	if (choice->method == PROGRAM_JTAG && !image->sof.size)
		return error_set(
			error, ENOEXEC, "compile it again",
			"%s needs JTAG because %s, but %s has no full bitstream (.acl.sof)",
			board->id.name, choice->reason, options->label);
	if (choice->method == PROGRAM_PARTIAL || image->fast_compile)
		return program_describe(&request, image, &board->info, error);
	return 0;
}
