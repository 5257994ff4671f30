// SPDX-License-Identifier: MIT
/* Run by the build: copies a template, and fills in what the tool's tables say of its commands and
 * findings. */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/command.h"

/* One line of roff, which is never taken for a request. */
static void roff(const char *request, const char *text)
{
	printf("%s\\&", request);
	for (; *text; text++) {
		if (*text == '\n')
			fputs(text[1] ? "\n.PP\n\\&" : "", stdout);
		else if (*text == '\\' || *text == '-')
			fputs(*text == '-' ? "\\-" : "\\e", stdout);
		else if (*text == '"' || *text == '\'')
			fputs(*text == '"' ? "\\(dq" : "\\(aq", stdout);
		else
			putchar(*text);
	}
	putchar('\n');
}

static void manual_section(const struct command *command)
{
	g_autofree char *usage = command_synopsis(command);

	roff(".SS ", usage);
	roff("", line_format("%s.", command->summary).text);
	roff(".PP\n", command->details);
	for_each_option(option, command) {
		g_autofree char *form = option_synopsis(option);

		roff(".TP\n.B ", form);
		roff("", option->help);
	}
	puts(".PP\nExamples:\n.IP\n.EX");
	for (const char *line = command->examples; *line; line = strchr(line, '\n') + 1)
		roff("", line_format("%.*s", (int)strcspn(line, "\n"), line).text);
	puts(".EE");
}

static void completion_case(const struct command *command)
{
	printf("\t%s)\n\t\toperands=(", command->name);
	for (int i = 0; i < MAX_OPERANDS && command->operands[i]; i++)
		printf(" '%s'", command->operands[i]);
	printf(" )\n\t\toptions=(");
	for_each_option(option, command)
		printf(" ['--%s']='%s'", option->name, option->value ?: "");
	puts(" )\n\t\t;;");
}

static void completion_name(const struct command *command)
{
	printf("\t\t%s\n", command->name);
}

static void manual_findings(void)
{
#define GROUP(name, title) roff(".SS ", title);
#define FINDING(name, id, meaning) roff(".TP\n.B ", id), roff("", meaning);
#include "tools/cmd/doctor/findings.def"
}

/* A line of the template that has the mark is replaced by one piece for each command. */
static const struct {
	const char *mark;
	void (*print)(const struct command *command);
} marks[] = {
	{ "@SECTIONS@", manual_section },
	{ "@CASES@", completion_case },
	{ "@NAMES@", completion_name },
};

int main(void)
{
	char line[1024];

	while (fgets(line, sizeof(line), stdin)) {
		size_t mark = 0;

		while (mark < ARRAY_SIZE(marks) && !strstr(line, marks[mark].mark))
			mark++;
		if (strstr(line, "@FINDINGS@"))
			manual_findings();
		else if (mark == ARRAY_SIZE(marks))
			fputs(line, stdout);
		else
			for (size_t i = 0; commands[i]; i++)
				marks[mark].print(commands[i]);
	}
	return fflush(stdout) || ferror(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
