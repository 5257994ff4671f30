// SPDX-License-Identifier: MIT
#include "tools/cmd/doctor/findings.h"

#include <stdio.h>

#include "tools/lib/json.h"
#include "tools/lib/output.h"

/* A text quotes lines of the user's files, and those can be of any length. */
#define TEXT_SIZE 16384
#define INDENT 9

static const char *const ids[] = {
#define GROUP(name, title)
#define FINDING(name, id, meaning) id,
#include "tools/cmd/doctor/findings.def"
#undef FINDING
#undef GROUP
};

static const char *const titles[] = {
#define GROUP(name, title) title,
#define FINDING(name, id, meaning)
#include "tools/cmd/doctor/findings.def"
#undef FINDING
#undef GROUP
};

static GQueue findings = G_QUEUE_INIT;
static bool was_checked[GROUP_COUNT];

static enum finding_group group_of(enum finding_id wanted)
{
	enum finding_group group, groups[ARRAY_SIZE(ids)];

#define GROUP(name, title) group = GROUP_##name;
#define FINDING(name, id, meaning) groups[ID_##name] = group;
#include "tools/cmd/doctor/findings.def"
	return groups[wanted];
}

void findings_checked(enum finding_group group, bool checked)
{
	was_checked[group] = checked;
}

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

/* These are true of every host, and so are only in the JSON. */
static bool is_news(const struct finding *note)
{
	return note->id != ID_AOCX_ONLY && note->id != ID_RUNTIME_PLATFORM;
}

static void print_group(enum finding_group group)
{
	static const char *const verdicts[] = {
		[NOTE] = "ok", [WARNING] = "warning", [PROBLEM] = "PROBLEM"
	};
	enum severity worst = NOTE;

	for (const GList *link = findings.head; link; link = link->next) {
		const struct finding *finding = link->data;

		if (group_of(finding->id) == group)
			worst = MAX(worst, finding->severity);
	}
	if (worst == NOTE && !was_checked[group])
		return;
	printf("%-*s%s\n", INDENT, verdicts[worst], titles[group]);
	for (const GList *link = findings.head; link; link = link->next) {
		const struct finding *note = link->data;

		if (note->severity == NOTE && group_of(note->id) == group && is_news(note))
			print_wrapped(stdout, printf("%*s", INDENT + 2, ""), INDENT + 2,
				      note->cause);
	}
}

static void print_all(enum severity severity, const char *heading)
{
	for (const GList *link = findings.head; link; link = link->next) {
		const struct finding *finding = link->data;

		if (finding->severity != severity)
			continue;
		print_wrapped(stdout, printf("\n%s [%s]: ", heading, ids[finding->id]) - 1, 4,
			      finding->cause);
		if (*finding->next)
			print_wrapped(stdout, printf("    Next: "), 4, finding->next);
	}
}

/* The worst comes last, where a terminal still shows it. */
void findings_print_text(void)
{
	const unsigned int problems = findings_count(PROBLEM), warnings = findings_count(WARNING);

	for (enum finding_group group = 0; group < GROUP_COUNT; group++)
		print_group(group);
	print_all(WARNING, "Warning");
	print_all(PROBLEM, "Problem");
	if (problems)
		printf("\n%u problem%s", problems, plural(problems));
	else
		fputs("\nNo problems", stdout);
	if (warnings)
		printf(", %u warning%s", warnings, plural(warnings));
	puts(".");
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
