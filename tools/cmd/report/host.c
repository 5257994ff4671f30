// SPDX-License-Identifier: MIT
/* The host around the cards. Of files that hold much else, only what concerns them is taken. */
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "tools/bsp/assessment.h"
#include "tools/cmd/report/report.h"
#include "tools/lib/board_file.h"
#include "tools/lib/module.h"
#include "tools/lib/registry.h"
#include "tools/lib/runtime.h"

#define SYSLOG_ACTION_READ_ALL 3
#define LOG_LIMIT (16 << 20)

static bool matches(const char *pattern, const char *text)
{
	return !fnmatch(pattern, text, FNM_EXTMATCH);
}

static void report_fields(struct report *report, const char *path, const char *separators,
			  const char *pattern)
{
	g_autofree char *text = file_text(path);
	g_auto(GStrv) fields = g_strsplit_set(text, separators, -1);

	for_each_string(field, fields)
		if (matches(pattern, field))
			report_line(report, "%s: %s", basename(path), field);
}

void report_system(struct report *report)
{
	struct utsname system;

	report_heading(report, "Host");
	uname(&system);
	report_line(report, "kernel: %s %s %s", system.release, system.version, system.machine);
	report_fields(report, "/etc/os-release", "\n", "PRETTY_NAME=*");
	report_fields(report, "/proc/cmdline", " \n", "@(*iommu|pci|swiotlb|iomem|aclhost.)*");
	report_files(report, "/sys/class/dmi/id", "sys_vendor product_name bios_version");
	report_files(report, "/sys/kernel/security", "lockdown");
	report_files(report, "/proc/sys/kernel", "tainted");

	report_heading(report, "Loaded modules");
	if (!report_files(report, "/sys/module",
			  "acl[hp]*/*version acl[hp]*/refcnt acl[hp]*/parameters/*"))
		report_line(report, "neither aclhost nor a vendor's aclpci module");
}

static void report_bsp(struct report *report, const char *folder)
{
	struct assessment found;
	struct error error;

	report_heading(report, "Comparison with %s", folder);
	if (bsp_assess(&found, folder, &error)) {
		report_line(report, "left out: %s", error_line(&error).text);
	} else {
		assessment_print(&found, true, report->out);
		if (!assessment_allows(&found))
			report_line(report, "%s", error_line(&found.problem).text);
	}
	assessment_clear(&found);
}

void report_bsps(struct report *report, const char *given)
{
	report_heading(report, "Board files");
	report_files(report, BOARD_FOLDER, "*.board");
	for_each_board_type(type)
		if (type->bsp && (!given || strcmp(type->bsp, given) != 0))
			report_bsp(report, type->bsp);
	if (given)
		report_bsp(report, given);
}

static void report_folder(struct report *report, const char *folder, const char *patterns)
{
	report_heading(report, "%s", folder);
	if (!report_files(report, folder, patterns))
		report_line(report, "no %s", patterns);
}

void report_software(struct report *report)
{
	const char *folders[] = { BOARDS_DEFAULT, BOARDS_ONEAPI, BOARDS_LEGACY,
				  getenv(BOARDS_VARIABLE) };

	report_folder(report, MODPROBE_FOLDER, "aclhost*.conf");
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		if (folders[i] && *folders[i])
			report_folder(report, folders[i], "*.fcd");
	report_folder(report, ICD_FOLDER, "*.icd");

	report_heading(report, "Environment");
	for (char **variable = environ; *variable; variable++)
		if (matches("@(ACL_|ACLHOST_|AOCL_|CL_|OCL_ICD_|INTELFPGAOCLSDKROOT=)*", *variable))
			report_line(report, "%s", *variable);
	if (getenv("SUDO_USER"))
		report_line(report,
			    "This ran under sudo, which drops these unless it is given -E.");
}

static bool is_relevant(const struct report *report, const char *message)
{
	static const char *const words[] = { "aclhost", "aclpci",      "DMAR", "AMD-Vi",
					     "iommu: ", "software IO", "_OSC", "Lockdown" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (strstr(message, words[i]) && !strcasestr(message, "command line"))
			return true;
	for (size_t i = 0; i < report->addresses->len; i++)
		if (strstr(message, report->addresses->pdata[i]))
			return true;
	return false;
}

void report_kernel_log(struct report *report)
{
	char *log = g_malloc0(LOG_LIMIT + 1), *rest = log;

	report_heading(report, "Kernel log");
	if (klogctl(SYSLOG_ACTION_READ_ALL, log, LOG_LIMIT) < 0)
		report_line(report, "left out: %s",
			    errno == EPERM ? "it needs root on the host" : strerror(errno));
	for (const char *message; (message = strsep(&rest, "\n"));)
		if (is_relevant(report, message))
			report_line(report, "%s", message);
	g_free(log);
}
