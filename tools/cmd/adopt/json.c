// SPDX-License-Identifier: MIT
#include "tools/cmd/adopt/json.h"

#include <inttypes.h>

#include "tools/lib/board_file.h"
#include "tools/lib/json.h"

/* As text, since many readers of JSON lose the low bits of a large number. */
static void json_hex(const char *key, bool known, uint64_t number)
{
	json_text(key, known ? line_format("0x%" PRIx64, number).text : NULL);
}

static void print_constant(const struct constant *constant)
{
	json_object(NULL);
	json_text("name", constant->name);
	json_text("outcome", constant->outcome == OUTCOME_NOT_FOUND
				     ? "not-found"
				     : outcome_name(constant->outcome));
	json_hex("theirs", constant->theirs.state == VALUE_KNOWN, constant->theirs.number);
	json_hex("ours", true, constant->ours);
	json_bool("refuses", constant->refuses);
	json_text("effect", constant->effect);
	json_end();
}

static void print_variant(const struct variant *variant)
{
	json_object(NULL);
	json_text("name", variant->name);
	json_text("device_model", variant->device);
	json_number("memory_bytes", (int64_t)variant->memory_size);
	json_end();
}

static void print_type(const struct board_type *type)
{
	struct text text = { 0 };

	if (type)
		board_file_print(type, &text);
	json_text("type", type ? type->name : NULL);
	json_text("file", type ? board_file_path(type->name) : NULL);
	json_array("lines");
	for_each_line(line, &text)
		if (*line.word)
			json_text(NULL, line.word);
	json_end();
}

void adopt_print_json(const char *result, const struct survey *survey,
		      const struct board_type *type, const struct error *problem)
{
	json_object(NULL);
	json_text("result", result);
	json_text("verdict", survey ? verdict_name(survey->verdict) : NULL);
	json_text("bsp", survey ? survey->bsp.root.name : NULL);
	json_text("header", survey ? survey->header_path.name : NULL);
	json_array("variants");
	for (size_t i = 0; survey && i < survey->variant_count; i++)
		print_variant(&survey->variants[i]);
	json_end();
	json_array("constants");
	for (size_t i = 0; survey && i < survey->comparison.count; i++)
		print_constant(&survey->comparison.constants[i]);
	json_end();
	json_array("remarks");
	if (survey)
		for_each_line(line, &survey->notes)
			json_text(NULL, line.word);
	json_end();
	print_type(type);
	json_problem("problem", problem);
	json_end();
}
