// SPDX-License-Identifier: MIT
#include "mmd/core/program/program_jtag.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mmd/core/program/jtag.h"

#define PROGRAMMER "quartus_pgm"
#define SOF_NAME "image.sof"
#define JTAG_TRIES 3
#define JTAG_TIMEOUT_S 600
#define RETRY_PAUSE_S 2

#define CHECK_CABLE "check the cable and the board's power"

/* What the programmer says, from published logs. The first row that matches counts. */
static const struct reason {
	const char *words, *next;
	bool may_pass;
} reasons[] = {
	{ "cable not detected", "check that jtagconfig lists the cable for this user", false },
	{ "found JTAG ID code 0x00000000", CHECK_CABLE, true },
	{ "found JTAG ID code 0xFFFFFFFF", CHECK_CABLE, true },
	{ "found JTAG ID code",
	  "compile for this board's FPGA, or give its place on the cable in ACL_PCIE_JTAG_DEVICE_INDEX",
	  false },
	{ "using the target device", "close the program that Quartus names", false },
	{ "PMBUS", "check the board's auxiliary power, and that the image is for this card",
	  false },
	{ "corrupted",
	  "copy the image again, and use a Quartus no older than the one that compiled it", false },
	{ "shared libraries", "install the library that Quartus lacks", false },
	{ "CONF_DONE", CHECK_CABLE, true },
	{ "JTAG chain", CHECK_CABLE, true },
	{ "error in JTAG server", CHECK_CABLE, true },
	{ "", "remove the cause that Quartus names", false },
};

/* A programmer that hung or could not start has said nothing. */
static const struct reason *reason_of(const struct program_job *job, int failure)
{
	static const struct reason silence = { "", "check the cable with jtagconfig", false };
	char *output = quartus_output(&job->dir);
	const struct reason *reason = reasons;

	while (!strcasestr(output ?: "", reason->words))
		reason++;
	free(output);
	return failure == -EIO ? reason : &silence;
}

static int run_programmer(const struct program_job *job, int guard, struct error *error)
{
	char operation[sizeof("P;" SOF_NAME "@4294967295")];
	const char *const argv[] = {
		PROGRAMMER, "-c", job->cable.name, "-m", "jtag", "-o", operation, NULL,
	};

	snprintf(operation, sizeof(operation), "P;" SOF_NAME "@%u", job->cable.device);
	for (int tries = 1;; tries++) {
		int ret = quartus_run(&job->dir, argv, guard, JTAG_TIMEOUT_S, error);

		if (!ret || tries == JTAG_TRIES || !reason_of(job, ret)->may_pass)
			return ret;
		sleep(RETRY_PAUSE_S);
	}
}

static int check_new_base(const struct board *board, const struct image *image, struct error *error)
{
	uint32_t base_id;

	if (!(board->info.caps & ACLHOST_CAP_PROGRAM) || !span_numbers(image->hash, &base_id, 1) ||
	    base_id == board->info.base_id)
		return 0;
	return error_set(
		error, EIO, "check with jtagconfig that the cable is this board's",
		"%s: after JTAG programming the base revision is 0x%08x, not the image's 0x%08x",
		board->id.name, board->info.base_id, base_id);
}

/* Neither a stall nor a stuck controller for partial reconfiguration needs JTAG. */
static void offer_reset(const struct board *board, struct error *error)
{
	if (board->info.fault == ACLHOST_FAULT_DMA_STALL ||
	    board->info.fault == ACLHOST_FAULT_IMAGE)
		error_advise(error, "'aclhost reset %s' may cure the board without JTAG",
			     board->id.name);
}

static void explain_failure(const struct program_job *job, int failure, const struct error *cause,
			    bool usable, struct error *error)
{
	const struct reason *reason = reason_of(job, failure);
	struct line slower = { "" };

	if (reason->may_pass)
		slower = line_format(
			", lower the cable's clock with \"jtagconfig --setparam '%s' JtagClock 6M\" (first set JtagClockAutoAdjust to 0, if it has that)",
			job->cable.name);
	*error = *cause;
	error_prefix(error, "%s: ", job->board->id.name);
	/* A blank FPGA can no longer show which cable is its own. */
	error_advise(
		error,
		"%s%s, and run 'ACL_PCIE_JTAG_CABLE=\"%s\" aclhost program --jtag %s FILE.aocx'%s",
		reason->next, slower.text, job->cable.name, job->board->id.name,
		usable ? "" : ", or power-cycle the host: the board is unusable until then");
	offer_reset(job->board, error);
}

int program_jtag(const struct program_job *job, struct error *error)
{
	struct board *board = job->board;
	struct error cause;
	int guard, failure, ret;

	guard = jtag_begin(board, job->by_name, error);
	if (guard < 0)
		return guard;
	failure = run_programmer(job, guard, &cause);
	ret = jtag_end(board, guard, error);
	if (failure) {
		explain_failure(job, failure, &cause, !ret, error);
		return failure;
	}
	if (!ret)
		ret = check_new_base(board, job->image, error);
	return ret ? ret : jtag_record_quartus(board, job->image->quartus_version, error);
}

int program_gather_for_jtag(struct program_job *job, struct error *error)
{
	enum aclhost_family_id family = job->board->info.family;
	int ret = jtag_check_allowed(job->board, error);

	if (!ret)
		ret = jtag_check_host(job->board, job->by_name, error);
	if (!ret)
		ret = quartus_find(PROGRAMMER, NULL, error);
	if (!ret)
		ret = workdir_create(&job->dir, error);
	if (!ret)
		ret = workdir_write(&job->dir, SOF_NAME, job->image->sof, error);
	if (!ret)
		ret = cable_find(&job->cable, job->board, family, NULL, &job->dir, error);
	if (!ret)
		ret = cable_confirm(&job->cable, family, &job->dir, error);
	if (ret && !strstr(job->choice.reason, "aclhost reset"))
		offer_reset(job->board, error);
	return ret;
}
