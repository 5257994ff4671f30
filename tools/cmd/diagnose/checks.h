/* SPDX-License-Identifier: MIT */
/* The full test of a board, and what it finds. */
#ifndef TOOLS_DIAGNOSE_CHECKS_H
#define TOOLS_DIAGNOSE_CHECKS_H

#include "tools/lib/card.h"

enum check_id {
	CHECK_CLOCK,
	CHECK_REGISTERS,
	CHECK_INTERRUPTS,
	CHECK_MEMORY,
	CHECK_SOAK,
	CHECK_SPEED,
	CHECK_COUNT,
};

enum outcome {
	OUTCOME_NONE, /* not tried */
	OUTCOME_PASSED,
	OUTCOME_FAILED,
	OUTCOME_BUSY, /* the full test was refused */
};

/* What was found out about one card. */
struct diagnosis {
	struct card card;
	enum outcome outcome;
	enum outcome checks[CHECK_COUNT];
	struct kernel_clock clock;
	uint64_t soaked_bytes;
	double write_mb_s, read_mb_s;
};

struct examination;

struct diagnose_check {
	const char *name;
	int (*run)(const struct examination *exam, struct error *error);
};

extern const struct diagnose_check diagnose_checks[CHECK_COUNT];

/* Runs the checks until one fails. Resets the kernels and overwrites board memory. */
int diagnose_fully(struct board *board, unsigned int soak_seconds, struct diagnosis *diagnosis,
		   struct error *error);

#endif
