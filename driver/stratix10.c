// SPDX-License-Identifier: GPL-2.0-only
/* The Stratix 10 family, where the host also freezes the region and sets the kernel's PLL. */
#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/iopoll.h>

#include "board.h"

#define POLL_US		100
#define TIMEOUT_US	(5 * USEC_PER_SEC)
#define BURST_PAUSE_US	1000
#define PLL_SETTLE_US	100000

/* The fields of a counter in struct aclhost_pll */
#define LOW(counter)	FIELD_GET(ACL_PLL_LOW, counter)
#define HIGH(counter)	FIELD_GET(ACL_PLL_HIGH, counter)
#define BYPASS(counter)	FIELD_GET(ACL_PLL_BYPASS, counter)
#define DUTY(counter)	(FIELD_GET(BIT(17), counter) << 7)

#define PLL_CALIBRATE		0x149
#define PLL_CALIBRATE_REQUEST	0x40
#define PLL_CALIBRATE_START	0x14a

static void set_pll(struct aclhost_board *board, const struct aclhost_pll *pll)
{
	void __iomem *bytes = board->regs + ACL_S10_PLL_BYTES;
	const struct {
		u16 offset;
		u8 value;
	} writes[] = {
		{ 0x104, HIGH(pll->m) },
		{ 0x107, LOW(pll->m) },
		{ 0x105, BYPASS(pll->m) },
		{ 0x106, DUTY(pll->m) },
		{ 0x100, HIGH(pll->n) },
		{ 0x102, LOW(pll->n) },
		{ 0x101, DUTY(pll->n) | (pll->cp & 7) << 4 | BYPASS(pll->n) },
		{ 0x11b, HIGH(pll->c0) },
		{ 0x11e, LOW(pll->c0) },
		{ 0x11c, BYPASS(pll->c0) },
		{ 0x11d, DUTY(pll->c0) },
		{ 0x11f, HIGH(pll->c1) },
		{ 0x122, LOW(pll->c1) },
		{ 0x120, BYPASS(pll->c1) },
		{ 0x121, DUTY(pll->c1) },
		{ 0x10d, (pll->cp >> 3 & 7) << 5 },
		{ 0x10a, (pll->lf >> 6) << 3 | (pll->rc & 3) << 1 },
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(writes); i++)
		writeb(writes[i].value, bytes + writes[i].offset);

	writeb(readb(bytes + PLL_CALIBRATE) | PLL_CALIBRATE_REQUEST, bytes + PLL_CALIBRATE);
	writeb(3, bytes + PLL_CALIBRATE_START);
	/* No lock bit is known here, so the wait must not end early, as msleep() can. */
	usleep_range(PLL_SETTLE_US, PLL_SETTLE_US + 1000);
	aclhost_clock_set(board, pll);
}

static bool stratix10_region_ready(struct aclhost_board *board)
{
	return !(aclhost_read(board, ACL_REGION_STATUS) & ACL_REGION_FROZEN);
}

static int await_region(struct aclhost_board *board, u32 state)
{
	u32 status;

	return readl_poll_timeout(board->regs + ACL_REGION_STATUS, status, status & state,
				  POLL_US, TIMEOUT_US);
}

/* Waits as long as the vendor does. */
static void command_region(struct aclhost_board *board, u32 request)
{
	aclhost_write(board, ACL_REGION_CONTROL, request);
	usleep_range(1000, 2000);
}

/* Withdraws any request, and ends the reset in which JTAG may leave the region. */
static void stratix10_clear_region(struct aclhost_board *board)
{
	aclhost_write(board, ACL_REGION_CONTROL, 0);
}

static int freeze(struct aclhost_board *board)
{
	int ret;

	command_region(board, ACL_REGION_FREEZE);
	ret = await_region(board, ACL_REGION_FROZEN);
	/* Left pending, it would freeze the region under some later job. */
	if (ret)
		stratix10_clear_region(board);
	return ret;
}

/* A region that does not acknowledge runs once the request is withdrawn. */
static int reset_and_unfreeze(struct aclhost_board *board)
{
	aclhost_write(board, ACL_REGION_CONTROL, ACL_REGION_RESET);
	usleep_range(10000, 11000);
	command_region(board, ACL_REGION_UNFREEZE);
	stratix10_clear_region(board);
	usleep_range(10000, 11000);
	return await_region(board, ACL_REGION_RUNNING);
}

static u32 pr_state(u32 csr)
{
	return FIELD_GET(ACL_S10_PR_STATE, csr);
}

static bool pr_has_not_failed(u32 csr)
{
	return pr_state(csr) < ACL_S10_PR_ERROR;
}

static bool pr_unfinished(u32 csr)
{
	return pr_state(csr) == ACL_S10_PR_RUNNING || pr_state(csr) == ACL_S10_PR_BUSY;
}

static enum aclhost_program_result load_region(struct aclhost_board *board,
					       const struct aclhost_bitstream *bitstream)
{
	void __iomem *reg = board->regs + ACL_PR_CSR;
	u32 csr;

	aclhost_start_program(board);
	if (readl_poll_timeout(reg, csr, pr_state(csr) == ACL_S10_PR_RUNNING, POLL_US, TIMEOUT_US))
		return ACLHOST_PROGRAM_NO_START;

	/* After an error an older controller takes no more data, which would block the BAR. */
	if (!aclhost_send_bitstream(board, bitstream, BURST_PAUSE_US, pr_has_not_failed) ||
	    readl_poll_timeout(reg, csr, !pr_unfinished(csr), POLL_US, TIMEOUT_US))
		return ACLHOST_PROGRAM_NO_END;

	switch (pr_state(csr)) {
	case ACL_S10_PR_SUCCESS:
		return ACLHOST_PROGRAM_OK;
	case ACL_S10_PR_INCOMPATIBLE:
		return ACLHOST_PROGRAM_INCOMPATIBLE;
	default:
		return ACLHOST_PROGRAM_ERROR;
	}
}

/* A failure leaves the region frozen: half-written logic must not reach the bus. */
static enum aclhost_program_result stratix10_program(struct aclhost_board *board,
						     const struct aclhost_bitstream *bitstream,
						     const struct aclhost_pll *pll)
{
	enum aclhost_program_result result;

	if (stratix10_region_ready(board) && freeze(board))
		return ACLHOST_PROGRAM_NO_FREEZE;

	result = load_region(board, bitstream);
	if (result)
		return result;

	set_pll(board, pll);
	return reset_and_unfreeze(board) ? ACLHOST_PROGRAM_NO_FREEZE : ACLHOST_PROGRAM_OK;
}

static int stratix10_millicelsius(u32 raw)
{
	return (s64)(s32)raw * 1000 >> 8;
}

const struct aclhost_family aclhost_stratix10 = {
	.caps = ACLHOST_CAP_PROGRAM_PLL,
	.window_base = ACL_S10_WINDOW_BASE,
	.may_skip_pages = true,
	.first_pr_version = ACL_VERSION_S10_PR,
	.max_bitstream_size = SZ_512M,
	.millicelsius = stratix10_millicelsius,
	.region_ready = stratix10_region_ready,
	.clear_region = stratix10_clear_region,
	.program = stratix10_program,
};
