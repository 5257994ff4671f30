// SPDX-License-Identifier: MIT
#include "mmd/core/pll.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "mmd/core/registers.h"

#define PLL_RESET 0x0110
#define PLL_START 0x0800
#define PLL_CP 0x0880
#define PLL_LF 0x0900
#define PLL_M 0x0a40
#define PLL_N 0x0a80
#define PLL_C0 0x0b00
#define PLL_C1 0x0b04

#define TOLERANCE_PERCENT 1

bool pll_parse(struct span text, struct pll_settings *settings)
{
	uint32_t n[IMAGE_OUTER_PLL_NUMBERS];

	if (!span_numbers(text, n, ARRAY_SIZE(n)))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(n); i++)
		if (n[i] > INT32_MAX)
			return false;
	*settings = (struct pll_settings){ n[0], n[1], n[2], n[3], n[4], n[5], n[6] };
	return settings->khz && settings->m && settings->n && settings->c0 && settings->c1;
}

static int await_lock(const struct board *board, struct error *error)
{
	return register_await(board, BOARD_PLL, PLL_LOCK, "the kernel clock's PLL is not locked",
			      error);
}

static int reset(const struct board *board, struct error *error)
{
	return register_write(board, BOARD_PLL, PLL_RESET, 0, error)
		       ?: register_await(board, BOARD_PLL, PLL_RESET,
					 "the kernel clock's PLL stays in reset", error);
}

static int write_settings(const struct board *board, const struct pll_settings *settings,
			  struct error *error)
{
	const struct {
		uint32_t offset, value;
	} writes[] = {
		{ PLL_M, settings->m },	  { PLL_N, settings->n },   { PLL_C0, settings->c0 },
		{ PLL_C1, settings->c1 }, { PLL_CP, settings->cp }, { PLL_LF, settings->lf },
		{ PLL_START, 1 },
	};
	int ret = 0;

	for (size_t i = 0; !ret && i < ARRAY_SIZE(writes); i++)
		ret = register_write(board, BOARD_PLL, writes[i].offset, writes[i].value, error);
	return ret;
}

/* The sequence is that of Intel's runtime. */
int pll_set(const struct board *board, const struct pll_settings *settings, struct error *error)
{
	uint32_t version;
	int ret = register_read_version(board, BOARD_PLL, &version, error);

	if (ret)
		return ret;
	if (version != VERSION_2)
		return error_set(
			error, EIO,
			NEXT_STEP(
				"load an Arria 10 image with 'aclhost program --jtag %s FILE.aocx'",
				board->id.name),
			"%s: cannot set the kernel clock, because the PLL is not an Arria 10's",
			board->id.name);
	/* Without a lock the settings' registers would hold up the whole BAR. */
	ret = reset(board, error) ?: await_lock(board, error);
	if (!ret)
		ret = write_settings(board, settings, error) ?: await_lock(board, error);
	if (ret)
		return ret;
	/* This brings the outputs back into phase. */
	return reset(board, error) ?: await_lock(board, error);
}

int pll_check(const struct board *board, struct error *error)
{
	uint32_t version;

	if (!(board->info.caps & ACLHOST_CAP_PLL))
		return 0;
	return register_read_version(board, BOARD_PLL, &version, error) ?: await_lock(board, error);
}

bool pll_is_locked(const struct board *board)
{
	struct error ignored;
	uint32_t locked;

	return !(board->info.caps & ACLHOST_CAP_PLL) ||
	       (!register_read(board, BOARD_PLL, PLL_LOCK, &locked, &ignored) && locked);
}

int pll_measure(const struct board *board, uint32_t image_khz, struct kernel_clock *clock,
		struct error *error)
{
	struct aclhost_clock request = { .size = sizeof(request),
					 .flags = image_khz ? ACLHOST_CLOCK_RECORD : 0,
					 .image_khz = image_khz };

	*clock = (struct kernel_clock){ .image_khz = image_khz };
	if (ioctl(board->fd, ACLHOST_IOCTL_KERNEL_CLOCK, &request))
		return board_fail(board, errno, "measure the kernel clock", error);
	*clock = (struct kernel_clock){ true, request.image_khz, request.measured_khz,
					request.margin_khz };
	return 0;
}

int pll_judge(const struct board *board, const struct kernel_clock *clock, struct error *error)
{
	int64_t allowed = (int64_t)clock->image_khz * TOLERANCE_PERCENT / 100 + clock->margin_khz;

	if (!clock->measured_khz)
		return error_set(error, ENOEXEC, RELOAD, "%s: the kernel clock has stopped",
				 board->id.name);
	if (!clock->image_khz || llabs((int64_t)clock->measured_khz - clock->image_khz) <= allowed)
		return 0;
	return error_set(
		error, ENOEXEC,
		NEXT_STEP("load the image with 'aclhost program --jtag %s FILE.aocx'",
			  board->id.name),
		"%s: the kernel clock runs at %u kHz, but the image needs %u kHz, so no kernel may start",
		board->id.name, clock->measured_khz, clock->image_khz);
}

int pll_explain_refusal(const struct board *board, struct error *error)
{
	struct kernel_clock clock;

	if (!pll_measure(board, 0, &clock, error) && pll_judge(board, &clock, error))
		return -ENOEXEC;
	return error_set(
		error, ENOEXEC,
		NEXT_STEP("load its aocx with 'aclhost program %s FILE.aocx'", board->id.name),
		"%s: the kernel clock is not set for the loaded design, so no kernel may start",
		board->id.name);
}
