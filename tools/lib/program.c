// SPDX-License-Identifier: MIT
#include "tools/lib/program.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "mmd/core/program/jtag.h"
#include "tools/lib/output.h"

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE };

/* Ctrl-C and its like wait until the board is whole and our files are gone. */
static void defer_stop_signals(sigset_t *deferred)
{
	sigemptyset(deferred);
	for (size_t i = 0; i < ARRAY_SIZE(stop_signals); i++) {
		struct sigaction action;

		if (!sigaction(stop_signals[i], NULL, &action) && action.sa_handler != SIG_IGN)
			sigaddset(deferred, stop_signals[i]);
	}
	sigprocmask(SIG_BLOCK, deferred, NULL);
}

static int carry_out(const struct program_job *job, const sigset_t *deferred, struct error *error)
{
	bool jtag = job->choice.method == PROGRAM_JTAG;
	struct progress progress;
	sigset_t pending;
	int ret;

	sigpending(&pending);
	sigandset(&pending, &pending, deferred);
	if (!sigisemptyset(&pending))
		return error_set(error, EINTR, "the board is as it was", "interrupted");

	program_announce(job);
	progress_start(&progress, jtag ? "Programming over JTAG" : "Programming", &job->board->id,
		       job->image->rbf.size);
	ret = program_run(job, error);
	progress_stop(&progress);
	return ret;
}

int load_image(struct board *board, struct image_file *file, const struct load_options *options,
	       struct error *error)
{
	struct program_options labelled = options->program;
	struct kernel_clock clock;
	struct program_job job;
	sigset_t deferred;
	int ret = image_file_copy(file, error);

	if (ret)
		return ret;
	labelled.label = file->label;
	clock = (struct kernel_clock){ .image_khz = image_clock_khz(&file->image) };
	defer_stop_signals(&deferred);
	ret = program_prepare(&job, board, &file->image, &labelled, error);
	if (!ret && !options->dry_run)
		ret = carry_out(&job, &deferred, error) ?: program_check_clock(&job, &clock, error);
	else if (!ret && job.choice.method == PROGRAM_JTAG)
		jtag_warn_if_unmasked(board);
	program_finish(&job);
	if (!ret && options->report) {
		options->report(board, &job, &clock);
		fflush(stdout);
	}
	sigprocmask(SIG_UNBLOCK, &deferred, NULL);
	return ret;
}
