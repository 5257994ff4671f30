// SPDX-License-Identifier: MIT
/* An assessment for people to read. */
#include <inttypes.h>

#include "tools/bsp/assessment.h"
#include "tools/lib/board_file.h"
#include "tools/lib/output.h"

#define ROW "%-36s %-14s %-14s %s"
#define print(out, ...) print_line(out, "", line_format(__VA_ARGS__).text)

const char *verdict_name(enum bsp_verdict verdict)
{
	static const char *const names[] = { "compatible", "unverified", "incomplete", "refused" };

	return names[verdict];
}

static void print_constant(const struct constant *constant, FILE *out)
{
	const struct header_value *value = &constant->theirs;
	g_autofree char *theirs = g_strdup_printf("0x%" PRIx64, value->number);
	g_autofree char *ours = g_strdup_printf("0x%" PRIx64, constant->ours);
	g_autoptr(GString) result = g_string_new(outcome_name(constant->outcome));

	if (constant->outcome == OUTCOME_UNDECIDED)
		g_string_append_printf(result, " (%s)", value->text);
	if (constant->refuses || constant->effect)
		g_string_append_printf(result, ": %s", constant->effect ?: "REFUSED");
	fprintf(out, "%s\n",
		line_format(ROW, constant->name, value->state == VALUE_KNOWN ? theirs : "-", ours,
			    result->str)
			.text);
}

/* What does not agree comes last, next to the verdict. */
static void print_comparison(const struct comparison *comparison, bool whole, FILE *out)
{
	size_t counts[OUTCOMES] = { 0 }, shown = 0;

	for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++) {
		for (size_t i = 0; i < comparison->count; i++) {
			if (comparison->constants[i].outcome != outcome)
				continue;
			counts[outcome]++;
			if (!whole && outcome == OUTCOME_AGREES)
				continue;
			if (!shown++)
				fprintf(out, "\n" ROW "\n", "CONSTANT", "BSP", "ACLHOST", "RESULT");
			print_constant(&comparison->constants[i], out);
		}
	}
	print(out, "Agree: %zu. Differ: %zu. Not found: %zu. Undecided: %zu.",
	      counts[OUTCOME_AGREES], counts[OUTCOME_DIFFERS], counts[OUTCOME_NOT_FOUND],
	      counts[OUTCOME_UNDECIDED]);
}

static void print_board_file(const struct board_type *type, FILE *out)
{
	g_autofree char *text = board_file_format(type);
	g_auto(GStrv) lines = lines_of(text);

	fputc('\n', out);
	print(out, "The board file, %s:", board_file_path(type->name));
	for_each_string(line, lines)
		print(out, "  %s", line);
}

void assessment_print(const struct assessment *found, bool whole, FILE *out)
{
	print(out, "BSP: %s", found->env.root);
	print(out, "Header: %s", found->header_path ?: "none");
	for (size_t i = 0; i < found->variant_count; i++)
		print(out, "Variant %s: %s, %s", found->variants[i].name, found->variants[i].device,
		      size_format(found->variants[i].memory_size).text);
	if (found->comparison.count)
		print_comparison(&found->comparison, whole, out);
	if (found->remarks->len)
		fputc('\n', out);
	for (size_t i = 0; i < found->remarks->len; i++)
		print(out, "%s", (const char *)found->remarks->pdata[i]);
	if (whole && assessment_allows(found))
		print_board_file(&found->type, out);
	fprintf(out, "\nVerdict: %s\n", verdict_name(found->verdict));
}
