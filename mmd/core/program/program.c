// SPDX-License-Identifier: MIT
#include "mmd/core/program/program.h"

#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>

#include "mmd/core/design.h"
#include "mmd/core/program/jtag.h"
#include "mmd/core/program/program_jtag.h"
#include "mmd/core/reset.h"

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

static int send_bitstream(const struct board *board, const struct image *image, struct error *error)
{
	const char *name = board->id.name;
	struct aclhost_program request;
	int ret = program_describe(&request, image, &board->info, error);

	if (ret || !ioctl(board->fd, ACLHOST_IOCTL_PROGRAM, &request))
		return ret;
	if (errno != EIO || !request.result)
		return board_fail(board, errno, "program the board", error);
	return error_set(
		error, EIO,
		NEXT_STEP(
			"load a good image with 'aclhost program %s FILE.aocx', and if a good one fails too, add --jtag",
			name),
		"%s: partial reconfiguration failed: %s", name, result_text(request.result));
}

/* After a bad image, some controllers take no other until they are reset. */
static int program_partial(struct board *board, const struct image *image, struct error *error)
{
	bool was_broken = board->info.fault == ACLHOST_FAULT_IMAGE;
	int ret = send_bitstream(board, image, error);
	struct error ignored;

	if (ret != -EIO || !was_broken || board_query(board, &board->info, &ignored) ||
	    board->info.fault != ACLHOST_FAULT_IMAGE || reset_bus(board, &ignored) != -EIO)
		return ret;
	return send_bitstream(board, image, error);
}

static bool has_partial_step(const struct program_job *job)
{
	/* The full bitstream of a fast compile lacks the kernels. */
	return job->choice.method == PROGRAM_PARTIAL || job->image->fast_compile;
}

int program_check_opt_in(const struct board *board, struct error *error)
{
	if (!(board->info.caps & ACLHOST_CAP_PROGRAM_OPT_IN))
		return 0;
	return error_set(
		error, EPERM,
		NEXT_STEP(
			"accept that risk with 'sudo aclhost install --enable %s', or load the design over JTAG with 'aclhost program --jtag %s FILE.aocx'",
			board->info.type, board->id.name),
		"%s: partial reconfiguration is off, because aclhost does not pause the card's voltage polling during it",
		board->id.name);
}

int program_prepare(struct program_job *job, struct board *board, const struct image *image,
		    const struct program_options *options, struct error *error)
{
	int ret;

	*job = (struct program_job){ .board = board,
				     .image = image,
				     .by_name = options->force_jtag };
	job->dir.fd = job->dir.output = -1;
	ret = board_query(board, &board->info, error);
	if (!ret && board->info.fault == ACLHOST_FAULT_REMOVED)
		ret = board_fail(board, ENODEV, "program the board", error);
	/* So that the board can be repaired if this image breaks it. */
	if (!ret && !board->info.fault)
		design_describe(board);
	if (!ret)
		ret = program_fit(board, image, options, &job->choice, error);
	if (!ret && has_partial_step(job))
		ret = program_check_opt_in(board, error);
	if (ret || job->choice.method == PROGRAM_PARTIAL)
		return ret;

	ret = options->keep_memory ? error_set(error, EMEDIUMTYPE, NULL, "that erases board memory")
				   : program_gather_for_jtag(job, error);
	if (ret)
		return error_wrap(error, -ret, "%s needs JTAG because %s, but ", board->id.name,
				  job->choice.reason);
	return 0;
}

void program_announce(const struct program_job *job)
{
	struct line line;

	if (job->choice.method != PROGRAM_JTAG)
		return;
	line = line_format("%s: programming over JTAG because %s", job->board->id.name,
			   job->choice.reason);
	fprintf(stderr, "aclhost: %s\n", line.text);
	jtag_warn_if_unmasked(job->board);
}

bool program_leaves_clock(const struct program_job *job)
{
	return job->board->info.family == ACLHOST_FAMILY_ARRIA10 && has_partial_step(job) &&
	       !job->image->outer_pll_config.size;
}

/* Memory out of reach is only a warning, because a job may never go that far. */
static int take_design(struct board *board, struct error *error)
{
	int ret = design_check(board, error) ?: design_declare_memory(board, error);

	if (!ret)
		error_report(board_check_reach(board, error), error);
	return ret;
}

int program_run(const struct program_job *job, struct error *error)
{
	struct board *board = job->board;
	int ret = job->choice.method == PROGRAM_JTAG ? program_jtag(job, error) : 0;
	struct pll_settings settings;

	/* JTAG has ended the declaration, and the ROM may be without a clock after the next step.
	 */
	if (!ret && job->choice.method == PROGRAM_JTAG && program_leaves_clock(job))
		ret = design_declare_memory(board, error);
	if (!ret && has_partial_step(job))
		ret = program_partial(board, job->image, error);
	if (!ret && board->info.family == ACLHOST_FAMILY_ARRIA10 &&
	    pll_parse(job->image->outer_pll_config, &settings))
		ret = pll_set(board, &settings, error);
	if (ret)
		return ret;
	/* The design cannot answer until the caller has given it a clock. */
	if (program_leaves_clock(job) && !pll_is_locked(board))
		return 0;
	return take_design(board, error);
}

int program_check_clock(const struct program_job *job, struct kernel_clock *clock,
			struct error *error)
{
	return pll_measure(job->board, image_clock_khz(job->image), clock, error)
		       ?: pll_judge(job->board, clock, error);
}

void program_finish(struct program_job *job)
{
	workdir_remove(&job->dir);
}
