// SPDX-License-Identifier: MIT
/* The files and commands with which Quartus writes a board's flash. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mmd/core/program/jtag.h"
#include "tools/cmd/flash/flash.h"
#include "tools/lib/output.h"

#define CLOCK_TIMEOUT_S 60
#define CONVERT_TIMEOUT_S (30 * 60)
#define WRITE_TIMEOUT_S (4 * 60 * 60)

/* Flash writes are not reliable at a cable's full speed. */
#define SLOW_CLOCK "6M"
#define SLOW_CLOCK_HZ 6e6
#define CLOCK "JtagClock"
#define AUTO_ADJUST "JtagClockAutoAdjust"

#define COF_NAME "flash.cof"
#define JIC_NAME "flash.jic"
#define CDF_NAME "flash.cdf"

struct invocation {
	const char *argv[8];
	char operand[PATH_MAX];
};

static const char *const convert_argv[] = { "quartus_cpf", "--convert", COF_NAME, NULL };

#define SET_ARGV(job, parameter, value)                                                          \
	((const char *const[]){ "jtagconfig", "--setparam", (job)->cable.name, parameter, value, \
				NULL })

static void describe_write(const struct flash_job *job, struct invocation *call)
{
	size_t size = sizeof(call->operand);

	*call = (struct invocation){ { "quartus_pgm", "-c", job->cable.name, call->operand }, "" };
	if (job->kit) {
		snprintf(call->operand, size, CDF_NAME);
	} else if (job->kind == FLASH_CDF) {
		snprintf(call->operand, size, "./%s", basename(job->path));
	} else {
		/* Program and verify. For a .jic the FPGA first gets Quartus's flash loader. */
		snprintf(call->operand, size, "%s@%u",
			 job->kind == FLASH_JIC ? "PVI;" JIC_NAME : "PV;" POF_NAME, job->target);
		call->argv[3] = "-m";
		call->argv[4] = "jtag";
		call->argv[5] = "-o";
		call->argv[6] = call->operand;
	}
}

static bool is_fast(const char *clock)
{
	char *unit;
	double number = strtod(clock, &unit);

	return number * (*unit == 'M'			? 1e6
			 : *unit == 'k' || *unit == 'K' ? 1e3
							: 1) >
	       SLOW_CLOCK_HZ;
}

/* value stays empty if the cable has no such parameter. */
static int read_parameter(const struct flash_job *job, const char *name, char value[24],
			  struct error *error)
{
	const char *const argv[] = { "jtagconfig", "--getparam", job->cable.name, name, NULL };
	int ret = quartus_run(&job->dir, argv, -1, CLOCK_TIMEOUT_S, error);
	char *output = quartus_output(&job->dir);
	const char *text = output ? output : "";

	if (strstr(text, "No parameter named"))
		ret = 0;
	else if (!ret && sscanf(text, " %23[0-9.kKM]", value) != 1)
		ret = error_set(error, EPROTO, "check the cable with jtagconfig",
				"jtagconfig gives %s as '%.100s'", name, text);
	free(output);
	return ret;
}

int flash_read_clock(struct flash_job *job, struct error *error)
{
	char adjusts[sizeof(job->usual_clock)] = "";
	int ret = read_parameter(job, CLOCK, job->usual_clock, error);

	/* It could also raise a clock that is slow now. */
	if (!ret && *job->usual_clock)
		ret = read_parameter(job, AUTO_ADJUST, adjusts, error);
	if (!is_fast(job->usual_clock))
		job->usual_clock[0] = '\0';
	job->adjusts_clock = strtod(adjusts, NULL) > 0;
	return ret;
}

static void show_command(const char *const *argv)
{
	putchar(' ');
	for (; *argv; argv++) {
		char word[PATH_MAX];

		text_escape(word, sizeof(word), *argv);
		printf(strpbrk(word, " ;[") ? " '%s'" : " %s", word);
	}
	putchar('\n');
}

void flash_show_commands(const struct flash_job *job)
{
	struct invocation call;

	describe_write(job, &call);
	if (job->kind == FLASH_IMAGE)
		show_command(convert_argv);
	if (job->adjusts_clock)
		show_command(SET_ARGV(job, AUTO_ADJUST, "0"));
	if (*job->usual_clock)
		show_command(SET_ARGV(job, CLOCK, SLOW_CLOCK));
	show_command(call.argv);
	if (*job->usual_clock)
		show_command(SET_ARGV(job, CLOCK, job->usual_clock));
	if (job->adjusts_clock)
		show_command(SET_ARGV(job, AUTO_ADJUST, "1"));
}

static int convert(const struct flash_job *job, struct error *error)
{
	struct progress progress;
	int ret = workdir_write(&job->dir, SOF_NAME, job->image.sof, error);

	if (!ret)
		ret = workdir_write(&job->dir, COF_NAME, span_of(job->kit->cof), error);
	if (ret)
		return ret;
	progress_start(&progress, "converting", NULL, 0);
	ret = quartus_run(&job->dir, convert_argv, -1, CONVERT_TIMEOUT_S, error);
	progress_stop(&progress);
	return ret;
}

int flash_prepare(const struct flash_job *job, struct error *error)
{
	int ret = 0;

	if (job->kind == FLASH_IMAGE)
		ret = convert(job, error);
	else if (job->kind != FLASH_CDF)
		ret = workdir_write(&job->dir, job->kind == FLASH_JIC ? JIC_NAME : POF_NAME,
				    job->file.chosen, error);
	if (!ret && job->kit)
		ret = workdir_write(&job->dir, CDF_NAME, span_of(job->kit->cdf), error);
	return ret;
}

static int run_programmer(const struct flash_job *job, int guard, struct error *error)
{
	struct workdir dir = job->dir;
	struct invocation call;
	struct progress progress;
	int ret;

	/* A chain description's paths may be relative to its folder. */
	if (job->kind == FLASH_CDF)
		snprintf(dir.path, sizeof(dir.path), "%.*s.",
			 (int)(basename(job->path) - job->path), job->path);
	describe_write(job, &call);
	progress_start(&progress, "writing flash", NULL, 0);
	ret = quartus_run(&dir, call.argv, guard, WRITE_TIMEOUT_S, error);
	progress_stop(&progress);
	if (ret) {
		error_prefix(error, "%s: the flash may be incomplete, because ", job->name);
		error_advise(error, "flash it again before the next power cycle");
		return ret;
	}
	printf("%s: flash written; power-cycle the host to load the new image (a reboot may not do)\n",
	       job->name);
	return 0;
}

/* Whether the board came back has no bearing on whether its flash was written. */
static void end_guard(const struct flash_job *job, int guard)
{
	struct error problem;

	if (!jtag_end(job->board, guard, &problem))
		printf("%s: usable now, with base revision 0x%08x\n", job->name,
		       job->board->info.base_id);
	else if (job->board->info.fault == ACLHOST_FAULT_DMA_STALL)
		printf("%s: not usable now; its DMA engine is still stalled, so run 'aclhost reset %s'\n",
		       job->name, job->name);
	else
		printf("%s: not usable now; its FPGA holds no working OpenCL image until the power cycle or JTAG programming\n",
		       job->name);
}

static int write_guarded(const struct flash_job *job, struct error *error)
{
	int guard, ret;

	if (!job->board)
		return run_programmer(job, -1, error);
	guard = jtag_begin(job->board, true, error);
	if (guard < 0)
		return guard;
	ret = run_programmer(job, guard, error);
	end_guard(job, guard);
	return ret;
}

static int set_clock(const struct flash_job *job, const char *clock, struct error *error)
{
	if (!*job->usual_clock)
		return 0;
	return quartus_run(&job->dir, SET_ARGV(job, CLOCK, clock), -1, CLOCK_TIMEOUT_S, error);
}

static int set_auto_adjust(const struct flash_job *job, const char *value, struct error *error)
{
	if (!job->adjusts_clock)
		return 0;
	return quartus_run(&job->dir, SET_ARGV(job, AUTO_ADJUST, value), -1, CLOCK_TIMEOUT_S,
			   error);
}

static int write_slowly(const struct flash_job *job, struct error *error)
{
	struct error problem;
	int ret = set_clock(job, SLOW_CLOCK, error);

	if (ret)
		return ret;
	ret = write_guarded(job, error);
	if (set_clock(job, job->usual_clock, &problem))
		fprintf(stderr, "aclhost: warning: the JTAG clock stays at " SLOW_CLOCK ": %s\n",
			error_line(&problem).text);
	return ret;
}

int flash_write(const struct flash_job *job, struct error *error)
{
	static const int endings[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM };
	struct error problem;
	int ret;

	/* The programmer would go on without us, but nobody would learn how it ended. */
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		signal(endings[i], SIG_IGN);

	ret = set_auto_adjust(job, "0", error);
	if (ret)
		return ret;
	ret = write_slowly(job, error);
	if (set_auto_adjust(job, "1", &problem))
		fprintf(stderr, "aclhost: warning: " AUTO_ADJUST " stays off: %s\n",
			error_line(&problem).text);
	return ret;
}
