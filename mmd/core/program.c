// SPDX-License-Identifier: MIT
#include "mmd/core/program.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "mmd/core/design.h"
#include "mmd/core/jtag.h"

#define PROGRAMMER "quartus_pgm"
#define SOF_NAME "image.sof"
#define JTAG_TRIES 3
#define JTAG_TIMEOUT_S 600
#define RETRY_PAUSE_S 1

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

static int program_partial(const struct board *board, const struct image *image,
			   struct error *error)
{
	struct aclhost_program request;
	int ret = program_describe(&request, image, &board->info, error);

	if (ret || !ioctl(board->fd, ACLHOST_IOCTL_PROGRAM, &request))
		return ret;
	if (errno != EIO || !request.result)
		return board_fail(board, errno, "program the board", error);
	return error_set(
		error, EIO, "%s: partial reconfiguration failed: %s; %s", board->id.name,
		result_text(request.result),
		board->info.fault == ACLHOST_FAULT_IMAGE
			? "the controller may be stuck since the last failure, so load a good image with 'aclhost program --jtag', or power-cycle the host"
			: "load a good image with 'aclhost program', and add --jtag if that fails too");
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

		/* A programmer that hung or could not start would only do so again. */
		if (ret != -EIO || tries == JTAG_TRIES)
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
		error, EIO,
		"%s: after JTAG programming the base revision is 0x%08x, not the image's 0x%08x; check with jtagconfig that the cable is this board's",
		board->id.name, board->info.base_id, base_id);
}

static int record_quartus_version(struct board *board, struct span version, struct error *error)
{
	struct aclhost_quartus_version request = { .size = sizeof(request) };

	if (version.size)
		memcpy(request.text, version.data, MIN(version.size, sizeof(request.text) - 1));
	if (ioctl(board->fd, ACLHOST_IOCTL_SET_QUARTUS_VERSION, &request) && errno != EOPNOTSUPP)
		return board_fail(board, errno, "record the Quartus version", error);
	return board_query(board, &board->info, error);
}

static int program_jtag(const struct program_job *job, struct error *error)
{
	struct board *board = job->board;
	struct error cause;
	int guard, failure, ret;

	guard = jtag_begin(board, error);
	if (guard < 0)
		return guard;
	failure = run_programmer(job, guard, &cause);
	ret = jtag_end(board, guard, error);
	if (failure)
		return error_set(
			error, -failure,
			"%s: %s; check the cable with jtagconfig and run 'aclhost program --jtag'%s",
			board->id.name, cause.text,
			ret ? ", or power-cycle the host: the board is unusable until then" : "");
	if (!ret)
		ret = check_new_base(board, job->image, error);
	return ret ? ret : record_quartus_version(board, job->image->quartus_version, error);
}

static int gather_for_jtag(struct program_job *job, struct error *error)
{
	int ret = jtag_check_allowed(job->board, error);

	if (!ret)
		ret = quartus_find(PROGRAMMER, NULL, error);
	if (!ret)
		ret = workdir_create(&job->dir, error);
	if (!ret)
		ret = workdir_write(&job->dir, SOF_NAME, job->image->sof, error);
	return ret ? ret : cable_find(&job->cable, job->board, &job->dir, error);
}

int program_prepare(struct program_job *job, struct board *board, const struct image *image,
		    const struct program_options *options, struct error *error)
{
	struct error cause;
	int ret;

	*job = (struct program_job){ .board = board, .image = image };
	job->dir.fd = job->dir.output = -1;
	ret = board_query(board, &board->info, error);
	if (!ret && board->info.fault == ACLHOST_FAULT_REMOVED)
		ret = board_fail(board, ENODEV, "program the board", error);
	if (!ret)
		ret = program_fit(board, image, options, &job->choice, error);
	if (ret || job->choice.method == PROGRAM_PARTIAL)
		return ret;

	ret = options->keep_memory ? error_set(&cause, EMEDIUMTYPE, "that erases board memory")
				   : gather_for_jtag(job, &cause);
	if (ret)
		return error_set(error, -ret, "%s needs JTAG because %s, but %s", board->id.name,
				 job->choice.reason, cause.text);
	return 0;
}

void program_announce(const struct program_job *job)
{
	struct error line;

	if (job->choice.method != PROGRAM_JTAG)
		return;
	error_format(&line, "%s: programming over JTAG because %s", job->board->id.name,
		     job->choice.reason);
	fprintf(stderr, "aclhost: %s\n", line.text);
	jtag_warn_if_unmasked(job->board);
}

int program_run(const struct program_job *job, struct error *error)
{
	bool jtag = job->choice.method == PROGRAM_JTAG;
	int ret = jtag ? program_jtag(job, error) : 0;

	/* The full bitstream of a fast compile lacks the kernels. */
	if (!ret && (!jtag || job->image->fast_compile))
		ret = program_partial(job->board, job->image, error);
	return ret ? ret : design_check(job->board, error);
}

void program_finish(struct program_job *job)
{
	workdir_remove(&job->dir);
}
