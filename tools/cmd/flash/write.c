// SPDX-License-Identifier: MIT
/* The files and commands with which Quartus writes a board's flash. */
#include <errno.h>
#include <glib.h>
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

#define SOF_NAME "flash.sof"
#define POF_NAME "flash.pof"
#define COF_NAME "flash.cof"
#define JIC_NAME "flash.jic"
#define CDF_NAME "flash.cdf"

/* One page, where a kit's MAX V looks for it. Both addresses are hexadecimal. */
#define COF(device, mode, page, option_bits, more)                           \
	"<?xml version=\"1.0\" encoding=\"US-ASCII\" standalone=\"yes\"?>\n" \
	"<cof>\n"                                                            \
	"  <eprom_name>" device "</eprom_name>\n"                            \
	"  <output_filename>" POF_NAME "</output_filename>\n"                \
	"  <n_pages>1</n_pages>\n"                                           \
	"  <width>1</width>\n"                                               \
	"  <mode>" mode "</mode>\n"                                          \
	"  <sof_data>\n"                                                     \
	"    <start_address>" page "</start_address>\n"                      \
	"    <user_name>Page_0</user_name>\n"                                \
	"    <page_flags>1</page_flags>\n"                                   \
	"    <bit0><sof_filename>" SOF_NAME "</sof_filename></bit0>\n"       \
	"  </sof_data>\n"                                                    \
	"  <version>10</version>\n"                                          \
	"  <options>\n"                                                      \
	"    <option_start_address>" option_bits "</option_start_address>\n" \
	"    <dynamic_compression>0</dynamic_compression>\n"                 \
	"  </options>\n" more "</cof>\n"

/* Neither chip is programmed: only the flash behind the MAX V, with its page and option bits. */
#define CDF(devices)                                                                       \
	"JedecChain;\n  FileRevision(JESD32A);\n  DefaultMfr(6E);\n" devices "ChainEnd;\n" \
	"AlteraBegin;\n  ChainType(JTAG);\nAlteraEnd;\n"

static const struct kit_layout layouts[] = {
	[FLASH_ARRIA10_KIT] = {
		.variant = "a10gx",
		.fpga = 1,
		.controller = 2,
		.takes_unnamed = true,
		.cof = COF("CFI_2GB", "12", "00200000", "180000", ""),
		.cdf = CDF("  P ActionCode(Ign) Device PartName(10AX115S2E2) MfrSpec(OpMask(0));\n"
			   "  P ActionCode(Ign) Device PartName(5M2210Z) MfrSpec(OpMask(0)\n"
			   "    SEC_Device(CFI_2GB) Child_OpMask(3 1 1 1) PFLPath(\"" POF_NAME "\"));\n"),
	},
	[FLASH_STRATIX10_KIT] = {
		.variant = "s10gx",
		.controller = 1,
		.fpga = 2,
		.cof = COF("CFI_1GB", "21", "00200000", "000C0000",
			   "  <advanced_options>\n"
			   "    <ignore_epcs_id_check>2</ignore_epcs_id_check>\n"
			   "    <ignore_condone_check>2</ignore_condone_check>\n"
			   "    <plc_adjustment>0</plc_adjustment>\n"
			   "    <post_chain_bitstream_pad_bytes>-1</post_chain_bitstream_pad_bytes>\n"
			   "    <post_device_bitstream_pad_bytes>-1</post_device_bitstream_pad_bytes>\n"
			   "    <bitslice_pre_padding>1</bitslice_pre_padding>\n"
			   "  </advanced_options>\n"),
		/* The second flash is left alone. ND_EMU_MINI is Intel's name for the bypassed FPGA. */
		.cdf = CDF("  P ActionCode(Ign) Device PartName(5M2210ZF256) MfrSpec(OpMask(0)\n"
			   "    SEC_Device(CFI_1GB CFI_1GB) Child_OpMask(4 1 1 1 0)\n"
			   "    PFLPath(\"" POF_NAME "\" \"\"));\n"
			   "  P ActionCode(Ign) Device PartName(ND_EMU_MINI) MfrSpec(OpMask(0));\n"),
	},
};

const struct kit_layout *kit_layout_of(const struct board_type *type)
{
	return type->flash == FLASH_UNKNOWN ? NULL : &layouts[type->flash];
}

static const char *const convert_argv[] = { "quartus_cpf", "--convert", COF_NAME, NULL };

#define SET_ARGV(job, parameter, value)                                                          \
	((const char *const[]){ "jtagconfig", "--setparam", (job)->cable.name, parameter, value, \
				NULL })

/* The caller frees it. */
static char **programmer_argv(const struct flash_job *job)
{
	const char *argv[] = { "quartus_pgm", "-c", job->cable.name, NULL, NULL, NULL, NULL, NULL };
	g_autofree char *operand = NULL;
	size_t count = 3;

	if (job->kit) {
		operand = g_strdup(CDF_NAME);
	} else if (job->kind == FLASH_CDF) {
		operand = g_strconcat("./", basename(job->path), NULL);
	} else {
		argv[count++] = "-m";
		argv[count++] = "jtag";
		argv[count++] = "-o";
		/* Program and verify. For a .jic the FPGA first gets Quartus's flash loader. */
		operand = g_strdup_printf("%s@%u",
					  job->kind == FLASH_JIC ? "PVI;" JIC_NAME : "PV;" POF_NAME,
					  job->target);
	}
	argv[count] = operand;
	return g_strdupv((char **)argv);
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
				"jtagconfig gives %s as '%s'", name, text);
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
	for (; *argv; argv++)
		printf(strpbrk(*argv, " ;[") ? " '%s'" : " %s", line_format("%s", *argv).text);
	putchar('\n');
}

void flash_show_commands(const struct flash_job *job)
{
	g_auto(GStrv) argv = programmer_argv(job);

	if (job->kind == FLASH_IMAGE)
		show_command(convert_argv);
	if (job->adjusts_clock)
		show_command(SET_ARGV(job, AUTO_ADJUST, "0"));
	if (*job->usual_clock)
		show_command(SET_ARGV(job, CLOCK, SLOW_CLOCK));
	show_command((const char *const *)argv);
	if (*job->usual_clock)
		show_command(SET_ARGV(job, CLOCK, job->usual_clock));
	if (job->adjusts_clock)
		show_command(SET_ARGV(job, AUTO_ADJUST, "1"));
}

static int convert(const struct flash_job *job, struct error *error)
{
	struct progress progress;
	int ret = workdir_write(&job->dir, SOF_NAME, job->file.image.sof, error);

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
	g_auto(GStrv) argv = programmer_argv(job);
	struct progress progress;
	int ret;

	/* A chain description's paths may be relative to its folder. */
	if (job->kind == FLASH_CDF)
		snprintf(dir.path, sizeof(dir.path), "%.*s.",
			 (int)(basename(job->path) - job->path), job->path);
	progress_start(&progress, "writing flash", NULL, 0);
	ret = quartus_run(&dir, (const char *const *)argv, guard, WRITE_TIMEOUT_S, error);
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
