// SPDX-License-Identifier: MIT
/* aclhost report */
#include "tools/cmd/report/report.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tools/command.h"
#include "tools/lib/inventory.h"
#include "tools/lib/output.h"

#define NOT_ROOT                                                                          \
	"Made without root, so it may lack the version words, most of the configuration " \
	"space and the kernel log."

static const char *forced, *given_bsp;

static int cannot_write(const char *path, struct error *error)
{
	int code = errno;

	return error_set(error, code, "give another FILE, or - for stdout", "cannot write %s: %m",
			 path);
}

static int compose(char **text, size_t *size, const struct tm *now, struct error *error)
{
	g_autoptr(GPtrArray) addresses = strings_new();
	struct report report = { open_memstream(text, size), forced, .addresses = addresses };
	struct board_id id;
	char date[32];

	if (!report.out)
		return cannot_write("the report", error);
	/* A card of no known type has only its address. */
	if (forced && !inventory_identify(forced, &id, error))
		report.forced = id.address;
	strftime(date, sizeof(date), "%F %T", now);
	report_line(&report, "aclhost " ACLHOST_VERSION " report of %s UTC", date);
	if (geteuid())
		report_line(&report, NOT_ROOT);
	report_system(&report);
	report_cards(&report);
	report_bsps(&report, given_bsp);
	report_software(&report);
	report_kernel_log(&report);
	report_heading(&report, "End");
	if (ferror(report.out) | fclose(report.out))
		return cannot_write("the report", error);
	if (forced && !report.forced_found)
		return error_set(error, ENOENT, "'aclhost report -' shows the addresses",
				 "there is no card at '%.64s'", forced);
	return 0;
}

/* Signals wait until the file is whole or gone. */
static int save(const char *path, const char *text, size_t size, struct error *error)
{
	sigset_t all, before;
	FILE *file;
	int ret = 0;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	file = fopen(path, "wxe");
	if (!file || fwrite(text, 1, size, file) != size || fflush(file) || fsync(fileno(file)))
		ret = cannot_write(path, error);
	if (file && fclose(file) && !ret)
		ret = cannot_write(path, error);
	if (file && ret)
		unlink(path);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return ret;
}

static int run(char *const *operands, struct error *error)
{
	const char *path = operands[0];
	time_t seconds = time(NULL);
	g_autofree char *text = NULL;
	char name[64];
	struct tm now;
	size_t size = 0;
	int ret;

	gmtime_r(&seconds, &now);
	if (!path) {
		strftime(name, sizeof(name), "aclhost-report-%Y%m%d-%H%M%S.txt", &now);
		path = name;
	}
	ret = compose(&text, &size, &now, error);
	if (!ret && !strcmp(path, "-")) {
		fwrite(text, 1, size, stdout);
	} else if (!ret) {
		ret = save(path, text, size, error);
		if (!ret)
			say("Wrote %s. Read it before you pass it on.%s", path,
			    geteuid() ? " " NOT_ROOT : "");
	}
	return ret;
}

static int set_forced(const char *value, struct error *error)
{
	if (forced)
		return error_set(error, EINVAL, "make a report for each",
				 "--force-read takes one card");
	forced = value;
	return 0;
}

const struct command report_command = {
	.name = "report",
	.operands = { "[FILE]" },
	.summary = "Describe the boards and the host in one file",
	.details = "Collects what is needed to confirm a board or add one, and writes to no "
		   "board. It works under the vendor's driver and with none. Without root it says "
		   "what it left out. FILE must not exist; - is standard output, and the default "
		   "is aclhost-report-DATE-TIME.txt.",
	.examples = "sudo -E aclhost report\n"
		    "aclhost report - | less\n"
		    "aclhost report --bsp /opt/bsp/520n\n"
		    "sudo aclhost report 520n.txt --force-read 3b:00.0\n",
	.options = {
		{ "bsp", "DIR",
		  "Also compare this vendor BSP's register map with the driver's, as 'aclhost adopt' "
		  "does. The BSPs of adopted cards are always compared.",
		  .text = &given_bsp },
		{ "force-read", "ADDRESS",
		  "Also read the version words of this 520N or unknown card. Their offsets are a "
		  "guess, and a read can hang the host.",
		  .parse = set_forced },
	},
	.run = run,
};
