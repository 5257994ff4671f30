// SPDX-License-Identifier: MIT
/* The board files, and the vendors' register maps beside ours. */
#include <string.h>

#include "tools/bsp/survey.h"
#include "tools/cmd/report/report.h"
#include "tools/lib/board_file.h"

static void report_bsp(struct report *report, const char *folder)
{
	static struct survey survey;
	struct error error;

	report_heading(report, "Comparison with %s", folder);
	if (survey_take(&survey, folder, &error)) {
		report_line(report, "left out: %s", error_line(&error).text);
		return;
	}
	survey_print(&survey, report->out);
	if (!survey_can_adopt(&survey))
		report_line(report, "%s", error_line(&survey.problem).text);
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
