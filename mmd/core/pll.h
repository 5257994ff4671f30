/* SPDX-License-Identifier: MIT */
/*
 * The kernel clock of a claimed board. Its PLL is in the static region, so partial
 * reconfiguration leaves it as the last design had it. The driver sets a Stratix 10's; an
 * Arria 10's is set from here, or by Intel's runtime.
 */
#ifndef MMD_CORE_PLL_H
#define MMD_CORE_PLL_H

#include "mmd/core/board.h"
#include "mmd/core/image/container.h"

#define PLL_LOCK 0x0120

struct pll_settings {
	uint32_t khz, m, n, c0, c1, lf, cp;
};

/* Reads an aocx's own .acl.pll_config. False if it is absent or malformed. */
bool pll_parse(struct span text, struct pll_settings *settings);

/* Needs no lock to start from. Reset the kernels afterwards. */
int pll_set(const struct board *board, const struct pll_settings *settings, struct error *error);

/* These two pass on a board whose PLL is the driver's. Only pll_check() waits for the lock. */
int pll_check(const struct board *board, struct error *error);
bool pll_is_locked(const struct board *board);

struct kernel_clock {
	bool measured;
	uint32_t image_khz; /* what the design needs; 0 if unknown */
	uint32_t measured_khz, margin_khz;
};

/* Has the driver record image_khz as what the design needs. With 0, recalls that record. */
int pll_measure(const struct board *board, uint32_t image_khz, struct kernel_clock *clock,
		struct error *error);

/* Fails if the clock has stopped, or is further from image_khz than 1% and the margin. */
int pll_judge(const struct board *board, const struct kernel_clock *clock, struct error *error);

/* Says why the driver has answered a use of the kernels with ENOEXEC. */
int pll_explain_refusal(const struct board *board, struct error *error);

#endif
