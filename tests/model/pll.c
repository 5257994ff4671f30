// SPDX-License-Identifier: MIT
/* The kernel clock. On Stratix 10 the host must set it to suit each PR image. */
#include <string.h>

#include "tests/model/board.h"

enum {
	PLL_ID = 0,
	PLL_COUNTER = 0x100,
	PLL_RESET = 0x110,
	PLL_LOCK = 0x120,
	PLL_ROM = 0x400
};

#define RECONFIGURATION 0x800
/* The byte registers, counted from RECONFIGURATION. */
#define FIRST_BYTE 0x100
#define CALIBRATE_ENABLE 0x149
#define CALIBRATE_START 0x14a
/* Other bits of CALIBRATE_ENABLE, which the host must keep. */
#define CALIBRATE_KEEP 0x05

static uint8_t *byte_at(struct board *b, uint32_t offset)
{
	return &b->pll.bytes[offset - FIRST_BYTE];
}

void pll_reset(struct board *b)
{
	b->pll = (struct pll){ .counting_since = b->now };
	memset(b->pll.bytes, 0xee, sizeof(b->pll.bytes));
	*byte_at(b, CALIBRATE_ENABLE) = CALIBRATE_KEEP;
}

static void expect(struct board *b, uint32_t offset, uint32_t value)
{
	if (*byte_at(b, offset) != (uint8_t)value)
		violation(b, "pll_setting", "PLL byte %#x is %#x where the image needs %#x", offset,
			  *byte_at(b, offset), (uint8_t)value);
}

/* A divider's bytes are: high count, bypass, duty, low count. */
static void expect_divider(struct board *b, uint32_t offset, uint32_t setting)
{
	expect(b, offset, setting >> 8);
	expect(b, offset + 1, setting >> 16 & 1);
	expect(b, offset + 2, (setting >> 17 & 1) << 7);
	expect(b, offset + 3, setting);
}

/* A new design is about to run. */
void pll_check(struct board *b)
{
	const uint32_t *want = b->design.pll;
	uint32_t n = want[PLL_N];

	if (!b->pll.needs_setting)
		return;
	b->pll.needs_setting = false;
	if (!b->pll.calibrated) {
		violation(b, "pll_setting",
			  "region unfrozen before the PLL was set and calibrated");
		return;
	}
	expect_divider(b, 0x104, want[PLL_M]);
	expect_divider(b, 0x11b, want[PLL_C0]);
	expect_divider(b, 0x11f, want[PLL_C1]);
	expect(b, 0x100, n >> 8);
	expect(b, 0x101, (n >> 17 & 1) << 7 | (want[PLL_CP] & 7) << 4 | (n >> 16 & 1));
	expect(b, 0x102, n);
	expect(b, 0x10d, (want[PLL_CP] >> 3 & 7) << 5);
	expect(b, 0x10a, want[PLL_LF] >> 6 << 3 | (want[PLL_RC] & 3) << 1);
	expect(b, CALIBRATE_ENABLE, CALIBRATE_KEEP | 0x40);
}

static bool byte_access(struct board *b, struct access *a)
{
	uint32_t offset = a->offset - RECONFIGURATION;

	if (offset < FIRST_BYTE || offset > CALIBRATE_START)
		return false;
	if (a->size != 1) {
		violation(b, "wide_access", "%u-byte access to PLL byte %#x", a->size, offset);
		return true;
	}
	if (a->write)
		b->pll.calibrated = offset == CALIBRATE_START && (uint8_t)a->value == 3;
	return access_bytes(a, byte_at(b, offset));
}

static uint32_t cycles(const struct board *b)
{
	return (uint32_t)((b->now - b->pll.counting_since) / US * b->design.pll[PLL_KHZ] / 1000);
}

bool pll_access(struct board *b, struct access *a)
{
	switch (a->offset & ~3U) {
	case PLL_ID:
		return access_constant(a, 0xa0c00002) || !is_s10(b);
	case PLL_COUNTER:
		if (a->write)
			b->pll.counting_since = b->now;
		return a->write || access_constant(a, cycles(b));
	case PLL_RESET:
	case PLL_LOCK:
		return a->write || access_constant(a, 1);
	default:
		/* On Arria 10 the whole span is the runtime's. */
		if (!is_s10(b))
			return true;
		if (a->offset >= RECONFIGURATION)
			return byte_access(b, a);
		return a->offset >= PLL_ROM && !a->write;
	}
}
