// SPDX-License-Identifier: MIT
/* A survey for people to read. */
#include <inttypes.h>

#include "tools/bsp/survey.h"
#include "tools/lib/board_file.h"
#include "tools/lib/output.h"

#define ROW "%-36s %-14s %-14s %s"
#define print(out, ...) fprintf(out, "%s\n", line_format(__VA_ARGS__).text)

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = { "compatible", "unverified", "incomplete", "refused" };

	return names[verdict];
}

static struct line hex(uint64_t number)
{
	return line_format("0x%" PRIx64, number);
}

static void print_constant(const struct constant *constant, FILE *out)
{
	const struct header_value *theirs = &constant->theirs;
	struct line result = line_format("%s", outcome_name(constant->outcome));

	if (constant->outcome == OUTCOME_UNDECIDED)
		result = line_format("%s (%s)", result.text, theirs->text);
	if (constant->refuses || constant->effect)
		result = line_format("%s: %s", result.text, constant->effect ?: "REFUSED");
	print(out, ROW, constant->name,
	      theirs->state == VALUE_KNOWN ? hex(theirs->number).text : "-",
	      hex(constant->ours).text, result.text);
}

/* What does not agree comes last, next to the verdict. */
static void print_comparison(const struct comparison *comparison, FILE *out)
{
	size_t counts[OUTCOMES] = { 0 };

	fprintf(out, "\n" ROW "\n", "CONSTANT", "BSP", "ACLHOST", "RESULT");
	for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++) {
		for (size_t i = 0; i < comparison->count; i++) {
			if (comparison->constants[i].outcome != outcome)
				continue;
			counts[outcome]++;
			print_constant(&comparison->constants[i], out);
		}
	}
	print(out, "Agree: %zu. Differ: %zu. Not found: %zu. Undecided: %zu.",
	      counts[OUTCOME_AGREES], counts[OUTCOME_DIFFERS], counts[OUTCOME_NOT_FOUND],
	      counts[OUTCOME_UNDECIDED]);
}

static void print_board_file(const struct board_type *type, FILE *out)
{
	struct text text = { 0 };

	board_file_print(type, &text);
	fputc('\n', out);
	print(out, "The board file, %s:", board_file_path(type->name));
	for_each_line(line, &text)
		print(out, "  %s", line.word);
}

void survey_print(const struct survey *survey, FILE *out)
{
	print(out, "BSP: %s", survey->bsp.root.name);
	print(out, "Header: %s", *survey->header_path.name ? survey->header_path.name : "none");
	for (size_t i = 0; i < survey->variant_count; i++)
		print(out, "Variant %s: %s, %s", survey->variants[i].name,
		      survey->variants[i].device,
		      size_format(survey->variants[i].memory_size).text);
	if (survey->comparison.count)
		print_comparison(&survey->comparison, out);
	if (survey->notes.size)
		fputc('\n', out);
	for_each_line(line, &survey->notes)
		print(out, "%s", line.word);
	if (survey_can_adopt(survey))
		print_board_file(&survey->type, out);
	fprintf(out, "\nVerdict: %s\n", verdict_name(survey->verdict));
}
