// SPDX-License-Identifier: MIT
#include "mmd/core/program.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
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
		return choose(PROGRAM_JTAG, "the board's DMA engine has stalled");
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

static const char *result_text(uint32_t result)
{
	/* No default, so that the compiler notices a result without a text. */
	switch ((enum aclhost_program_result)result) {
	case ACLHOST_PROGRAM_OK:
		return "the controller reports success";
	case ACLHOST_PROGRAM_NO_FREEZE:
		return "the kernel region did not freeze or thaw";
	case ACLHOST_PROGRAM_NO_START:
		return "the controller did not start";
	case ACLHOST_PROGRAM_ERROR:
		return "the controller rejected the bitstream";
	case ACLHOST_PROGRAM_CRC_ERROR:
		return "the bitstream has a CRC error";
	case ACLHOST_PROGRAM_INCOMPATIBLE:
		return "the bitstream is incompatible with the base image";
	case ACLHOST_PROGRAM_NO_END:
		return "the bitstream ended early";
	}
	return "the driver gives a reason that this version does not know";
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

static int program_partial(const struct board *board, const struct aclhost_info *info,
			   const struct image *image, struct error *error)
{
	struct aclhost_program request = {
		.size = sizeof(request),
		.flags = info->caps & ACLHOST_CAP_PROGRAM_PLL ? ACLHOST_PROGRAM_PLL : 0,
		.data = (uintptr_t)image->rbf.data,
		.length = image->rbf.size,
		.base_id = info->base_id,
	};

	if (request.length % 4 || request.length > ACLHOST_MAX_BITSTREAM_SIZE)
		return error_set(
			error, ENOEXEC,
			"%s: the bitstream has %zu bytes, not a multiple of 4 up to 1 GiB; copy or compile the image again",
			info->name, image->rbf.size);
	if (request.flags && !read_pll(image->pll_config, &request.pll))
		return error_set(
			error, ENOEXEC,
			"%s: the image lacks the eight clock settings of .acl.pll_config; compile it for this board",
			info->name);

	if (!ioctl(board->fd, ACLHOST_IOCTL_PROGRAM, &request))
		return 0;
	if (errno != EIO || !request.result)
		return board_fail(board, errno, "program the board", error);
	return error_set(
		error, EIO,
		"%s: partial reconfiguration failed: %s; load a good image, and power-cycle the host if that fails too",
		info->name, result_text(request.result));
}

int program_board(const struct board *board, const struct image *image, struct error *error)
{
	struct program_choice choice;
	struct aclhost_info info;
	int ret;

	ret = board_query(board, &info, error);
	if (ret)
		return ret;
	/* What a board with another fault last said about its base is no guide. */
	if (info.fault && info.fault != ACLHOST_FAULT_IMAGE &&
	    info.fault != ACLHOST_FAULT_DMA_STALL)
		return board_fail(board, EIO, "program the board", error);

	choice = program_choose(image, &info);
	if (choice.method == PROGRAM_JTAG)
		return error_set(
			error, EOPNOTSUPP,
			"%s: this needs JTAG, which is not supported yet: %s; use an image for the board's base, or load this one with Quartus",
			info.name, choice.reason);

	ret = program_partial(board, &info, image, error);
	return ret ? ret : design_check(board, error);
}
