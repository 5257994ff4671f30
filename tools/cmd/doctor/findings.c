// SPDX-License-Identifier: MIT
#include "tools/cmd/doctor/findings.h"

#include <stdio.h>

#include "tools/lib/json.h"

/* A text quotes lines of the user's files, and those can be of any length. */
#define TEXT_SIZE 16384

static const char *const ids[] = {
#define GROUP(title)
#define FINDING(name, id, meaning) id,
#include "tools/cmd/doctor/findings.def"
};

static GQueue findings = G_QUEUE_INIT;

static char *escaped(const char *text)
{
	g_autofree char *buffer = g_malloc(TEXT_SIZE);

	text_escape(buffer, TEXT_SIZE, text);
	return g_strdup(buffer);
}

struct finding *finding_add(enum severity severity, enum finding_id id, const char *next,
			    const char *format, ...)
{
	struct finding *finding = g_new(struct finding, 1);
	g_autofree char *cause = NULL;
	va_list args;

	va_start(args, format);
	cause = g_strdup_vprintf(format, args);
	va_end(args);
	*finding = (struct finding){ severity, id, escaped(cause), escaped(next ?: "") };
	g_queue_push_tail(&findings, finding);
	return finding;
}

void finding_add_error(enum severity severity, enum finding_id id, const char *subject,
		       const struct error *error)
{
	finding_add(severity, id, *error->next ? error->next : "see the kernel log", "%s%s%s",
		    subject ?: "", subject ? ": " : "", error->cause);
}

unsigned int findings_count(enum severity severity)
{
	unsigned int count = 0;

	for (const GList *link = findings.head; link; link = link->next)
		count += ((const struct finding *)link->data)->severity == severity;
	return count;
}

unsigned int findings_total(void)
{
	return findings.length;
}

void findings_keep(unsigned int count)
{
	while (findings.length > count) {
		g_autofree struct finding *finding = g_queue_pop_tail(&findings);

		g_free(finding->cause);
		g_free(finding->next);
	}
}

static void print_all(enum severity severity, const char *heading)
{
	for (const GList *link = findings.head; link; link = link->next) {
		const struct finding *finding = link->data;

		if (finding->severity != severity)
			continue;
		if (heading)
			printf("\n%s [%s]: ", heading, ids[finding->id]);
		puts(finding->cause);
		if (*finding->next)
			printf("    Next: %s\n", finding->next);
	}
}

/* The worst comes last, where a terminal still shows it. */
void findings_print_text(void)
{
	print_all(NOTE, NULL);
	print_all(WARNING, "Warning");
	print_all(PROBLEM, "Problem");
	if (!findings_count(PROBLEM))
		puts(findings_count(WARNING) ? "\nNothing here stops every job."
					     : "No problem found.");
}

void findings_print_json(void)
{
	static const char *const severities[] = {
		[NOTE] = "note",
		[WARNING] = "warning",
		[PROBLEM] = "problem",
	};

	json_object(NULL);
	json_array("findings");
	for (const GList *link = findings.head; link; link = link->next) {
		const struct finding *finding = link->data;

		json_object(NULL);
		json_text("id", ids[finding->id]);
		json_text("severity", severities[finding->severity]);
		json_text("cause", finding->cause);
		json_text("next", finding->next);
		json_end();
	}
	json_end();
	json_end();
}
