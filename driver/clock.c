// SPDX-License-Identifier: GPL-2.0-only
/* The state of the kernel clock, which a cycle counter beside its PLL can measure. */
#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/ktime.h>
#include <linux/math64.h>

#include "board.h"

#define MEASURE_US	20000
#define QUICK_MEASURE_US 4000
#define SAMPLE_TRIES	8
#define KIT_REFERENCE_KHZ 100000

/* The counter had this value at some time from ns to ns + doubt_ns. */
struct sample {
	u64 ns;
	u64 doubt_ns;
	u32 cycles;
};

/* The quickest of several reads, since the host may interrupt any one. */
static bool take_sample(struct aclhost_board *board, struct sample *best)
{
	int tries;

	best->doubt_ns = U64_MAX;
	for (tries = 0; tries < SAMPLE_TRIES; tries++) {
		struct sample sample = { .ns = ktime_get_raw_ns() };

		sample.cycles = aclhost_read(board, ACL_PLL_COUNTER);
		sample.doubt_ns = ktime_get_raw_ns() - sample.ns;
		if (sample.cycles == U32_MAX && !aclhost_bar_answers(board))
			return false;
		if (sample.doubt_ns < best->doubt_ns)
			*best = sample;
	}
	return true;
}

static int measure(struct aclhost_board *board, unsigned int us, struct aclhost_clock *request)
{
	struct sample first, last;
	u64 twice_ns;

	/* A 1 here would select the doubled clock. */
	aclhost_write(board, ACL_PLL_COUNTER, 0);
	if (!take_sample(board, &first))
		return -EIO;
	usleep_range(us, us + us / 8);
	if (!take_sample(board, &last))
		return -EIO;

	twice_ns = 2 * (last.ns - first.ns) + last.doubt_ns - first.doubt_ns;
	request->measured_khz = div64_u64(2ULL * NSEC_PER_MSEC * (last.cycles - first.cycles),
					  twice_ns);
	request->margin_khz = 1 + div64_u64(request->measured_khz *
					    (first.doubt_ns + last.doubt_ns), twice_ns);
	return 0;
}

bool aclhost_clock_is_bad(const struct aclhost_board *board)
{
	enum aclhost_clock_state state = READ_ONCE(board->clock.state);

	return state == ACLHOST_CLOCK_UNSET || state == ACLHOST_CLOCK_WRONG;
}

static void set_state(struct aclhost_board *board, enum aclhost_clock_state state)
{
	WRITE_ONCE(board->clock.state, state);
	aclhost_set_sticky(board, ACLHOST_STICKY_CLOCK_UNSET,
			   aclhost_clock_is_bad(board) || state == ACLHOST_CLOCK_OVERRIDDEN);
}

void aclhost_clock_probe(struct aclhost_board *board)
{
	if (aclhost_has_sticky(board, ACLHOST_STICKY_CLOCK_UNSET))
		board->clock.state = ACLHOST_CLOCK_UNSET;
}

/* The board has another design. */
void aclhost_clock_begin(struct aclhost_board *board, enum aclhost_clock_state state)
{
	board->clock.image_khz = 0;
	board->clock.setting_khz = 0;
	board->clock.hash[0] = '\0';
	aclhost_set_sticky(board, ACLHOST_STICKY_CLOCK_CHANGED,
			   state != ACLHOST_CLOCK_UNKNOWN && state != ACLHOST_CLOCK_FROM_JTAG);
	set_state(board, state);
}

/* No source says whether the PLL keeps its settings through a reset or a loss of the link. */
void aclhost_clock_doubt(struct aclhost_board *board)
{
	struct aclhost_kernel_clock *clock = &board->clock;

	if (aclhost_has_sticky(board, ACLHOST_STICKY_CLOCK_UNSET))
		set_state(board, ACLHOST_CLOCK_UNSET);
	else if (clock->image_khz || clock->setting_khz)
		set_state(board, ACLHOST_CLOCK_UNMEASURED);
	else if (aclhost_has_sticky(board, ACLHOST_STICKY_CLOCK_CHANGED))
		set_state(board, ACLHOST_CLOCK_UNSET);
	else
		set_state(board, ACLHOST_CLOCK_UNKNOWN);
}

/* Another design after a lost link was loaded whole, by hand or from flash, with its own clock. */
void aclhost_clock_see_design(struct aclhost_board *board, const char *hash)
{
	mutex_lock(&board->clock.lock);
	if (*hash && *board->clock.hash && strcmp(hash, board->clock.hash))
		aclhost_clock_begin(board, ACLHOST_CLOCK_UNKNOWN);
	mutex_unlock(&board->clock.lock);
}

void aclhost_clock_release(struct aclhost_board *board)
{
	if (board->clock.state == ACLHOST_CLOCK_OVERRIDDEN)
		set_state(board, ACLHOST_CLOCK_UNSET);
}

static bool is_near(const struct aclhost_clock *found, u64 khz)
{
	return abs((s64)(found->measured_khz - khz)) <= div_u64(khz, 100) + found->margin_khz;
}

/* The runtime never tells the frequency, so there we go by the settings that it wrote. */
static bool is_right(const struct aclhost_board *board, const struct aclhost_clock *found)
{
	/* Only the kit's reference is attested. Other cards may have another usual oscillator. */
	static const u32 references_khz[] = { KIT_REFERENCE_KHZ, 50000, 125000, 200000 };
	size_t i, count = strcmp(board->type.name, "a10") ? ARRAY_SIZE(references_khz) : 1;
	const struct aclhost_kernel_clock *clock = &board->clock;

	if (clock->image_khz)
		return is_near(found, clock->image_khz);
	if (!clock->setting_khz)
		return found->measured_khz;
	for (i = 0; i < count; i++)
		if (is_near(found, div_u64((u64)clock->setting_khz * references_khz[i],
					   KIT_REFERENCE_KHZ)))
			return true;
	return false;
}

static int judge(struct aclhost_board *board, unsigned int us, struct aclhost_clock *found)
{
	struct aclhost_kernel_clock *clock = &board->clock;
	int ret = measure(board, us, found);

	if (ret || clock->state == ACLHOST_CLOCK_UNSET || clock->state == ACLHOST_CLOCK_OVERRIDDEN)
		return ret;
	if (!is_right(board, found))
		set_state(board, ACLHOST_CLOCK_WRONG);
	else if (clock->image_khz || clock->setting_khz || clock->state == ACLHOST_CLOCK_UNMEASURED)
		set_state(board, ACLHOST_CLOCK_RIGHT);
	return 0;
}

int aclhost_clock_measure(struct aclhost_board *board, struct aclhost_clock *request)
{
	struct aclhost_kernel_clock *clock = &board->clock;
	int ret = aclhost_fault_errno(board);

	if (ret)
		return ret;
	if (request->flags & ACLHOST_CLOCK_RECORD)
		clock->image_khz = request->image_khz;
	ret = judge(board, MEASURE_US, request);
	request->image_khz = clock->image_khz;
	if (!clock->image_khz && clock->state == ACLHOST_CLOCK_WRONG)
		request->image_khz = clock->setting_khz;
	return ret;
}

void aclhost_clock_examine(struct aclhost_board *board)
{
	struct aclhost_clock found;

	if (board->clock.state == ACLHOST_CLOCK_UNMEASURED)
		judge(board, QUICK_MEASURE_US, &found);
}

/* Whether a kernel may start. */
int aclhost_clock_check(struct aclhost_board *board)
{
	if (READ_ONCE(board->clock.state) == ACLHOST_CLOCK_UNMEASURED) {
		mutex_lock(&board->clock.lock);
		aclhost_clock_examine(board);
		mutex_unlock(&board->clock.lock);
	}
	return aclhost_fault_errno(board) ?: aclhost_clock_is_bad(board) ? -ENOEXEC : 0;
}

static u32 divisor(u32 counter)
{
	if (counter & ACL_PLL_BYPASS)
		return 1;
	return FIELD_GET(ACL_PLL_HIGH, counter) + FIELD_GET(ACL_PLL_LOW, counter);
}

static u32 nominal_khz(u32 m, u32 n, u32 c0)
{
	u32 below = divisor(n) * divisor(c0);

	return below ? KIT_REFERENCE_KHZ * divisor(m) / below : 0;
}

/* The driver has set a Stratix 10's PLL. */
void aclhost_clock_set(struct aclhost_board *board, const struct aclhost_pll *pll)
{
	board->clock.setting_khz = nominal_khz(pll->m, pll->n, pll->c0);
	set_state(board, ACLHOST_CLOCK_UNMEASURED);
}

/* The first settings after programming are the design's. Later ones are a program's own. */
static void take_settings(struct aclhost_board *board)
{
	struct aclhost_kernel_clock *clock = &board->clock;
	u32 khz = nominal_khz(clock->m, clock->n, clock->c0);

	aclhost_set_sticky(board, ACLHOST_STICKY_CLOCK_CHANGED, true);
	if (!aclhost_clock_is_bad(board) && clock->setting_khz && khz != clock->setting_khz) {
		set_state(board, ACLHOST_CLOCK_OVERRIDDEN);
		return;
	}
	clock->setting_khz = khz;
	set_state(board, ACLHOST_CLOCK_UNMEASURED);
}

/* Call with each word, or part of one, that the holder writes to an Arria 10's PLL. */
void aclhost_clock_watch(struct aclhost_board *board, u32 reg, u32 value, u32 length)
{
	struct aclhost_kernel_clock *clock = &board->clock;
	bool whole = length == sizeof(value);

	mutex_lock(&clock->lock);
	if (reg == ACL_A10_PLL_M && whole)
		clock->m = value;
	else if (reg == ACL_A10_PLL_N && whole)
		clock->n = value;
	else if (reg == ACL_A10_PLL_C0 && whole)
		clock->c0 = value;
	else if (reg == ACL_A10_PLL_START)
		take_settings(board);
	mutex_unlock(&clock->lock);
}
