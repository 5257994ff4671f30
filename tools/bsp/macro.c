// SPDX-License-Identifier: MIT
/* Expands macros token by token, as the compiler does, and gives their values. */
#include "tools/bsp/macro.h"

#include <stdio.h>
#include <string.h>

#include "tools/bsp/expression.h"

#define MAX_STEPS 256

struct expansion {
	const struct header *header;
	bool condition, broken;
	struct span doubt;
	size_t steps, count;
	struct span tokens[MAX_STEPS];
};

size_t macro_find(const struct header *header, struct span name)
{
	size_t i = 0;

	while (i < header->count && !span_equals(header->macros[i].name, name))
		i++;
	return i;
}

/* Any other name that the header does not settle may come from the vendor's makefile. */
enum answer macro_is_defined(const struct header *header, struct span name)
{
	static const struct {
		const char *name;
		enum answer defined;
	} platform[] = {
		{ "LINUX", YES },    { "linux", YES },	  { "__linux__", YES },
		{ "__unix__", YES }, { "__GNUC__", YES }, { "__KERNEL__", YES },
		{ "WINDOWS", NO },   { "WIN32", NO },	  { "_WIN32", NO },
		{ "_WIN64", NO },    { "_MSC_VER", NO },  { "__cplusplus", NO },
	};
	size_t i = macro_find(header, name);

	if (i < header->count && header->macros[i].doubt.data)
		return MAYBE;
	if (i < header->count)
		return header->macros[i].body.data ? YES : NO;
	for (i = 0; i < ARRAY_SIZE(platform); i++)
		if (token_is(name, platform[i].name))
			return platform[i].defined;
	return MAYBE;
}

/* Takes the operand of "defined" off the text, and gives the token that stands for both. */
static struct span take_defined(struct expansion *out, struct span *text)
{
	static const char *const words[] = { [NO] = "0", [MAYBE] = "unknown", [YES] = "1" };
	struct span name = token_take(text);

	if (token_is(name, "(")) {
		name = token_take(text);
		out->broken |= !token_is(token_take(text), ")");
	}
	out->broken |= !token_is_name(name);
	return span_of(words[macro_is_defined(out->header, name)]);
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_STEPS bounds it */
static void expand(struct expansion *out, struct span text)
{
	const struct header *header = out->header;

	for (struct span token; !out->broken && (token = token_take(&text)).size;) {
		size_t i = token_is_name(token) ? macro_find(header, token) : header->count;
		const struct macro *macro = i < header->count ? &header->macros[i] : NULL;

		if (++out->steps > MAX_STEPS) {
			out->broken = true;
		} else if (out->condition && token_is(token, "defined")) {
			out->tokens[out->count++] = take_defined(out, &text);
		} else if (macro && macro->doubt.data) {
			out->doubt = macro->doubt;
			out->tokens[out->count++] = token;
		} else if (macro && macro->body.data) {
			/* Parameters follow the name at once. */
			out->broken = macro->body.size && *macro->body.data == '(';
			expand(out, macro->body);
		} else {
			bool is_zero = out->condition && macro_is_defined(header, token) == NO;

			out->tokens[out->count++] = is_zero ? span_of("0") : token;
		}
	}
}

enum answer macro_condition(const struct header *header, struct span condition)
{
	struct expansion out = { header, .condition = true };
	uint64_t number;

	expand(&out, condition);
	if (out.broken || !expression_value(out.tokens, out.count, true, &number))
		return MAYBE;
	return number ? YES : NO;
}

static bool join_strings(const struct expansion *out, struct header_value *value)
{
	size_t size = 0;

	for (const struct span *token = out->tokens; token < out->tokens + out->count; token++) {
		if (token->size < 2 || *token->data != '"' ||
		    memchr(token->data, '\\', token->size) ||
		    size + token->size - 2 >= sizeof(value->text))
			return false;
		memcpy(value->text + size, token->data + 1, token->size - 2);
		size += token->size - 2;
	}
	return out->count;
}

static struct header_value without_value(enum value_state state, struct span why)
{
	struct header_value value = { .state = state };

	why = span_trim(why);
	snprintf(value.text, sizeof(value.text), "%.*s", (int)why.size, why.data);
	return value;
}

static struct header_value evaluate(const struct header *header, const char *name, bool is_string)
{
	size_t i = macro_find(header, span_of(name));
	struct expansion out = { .header = header };
	struct header_value value = { .state = VALUE_KNOWN };

	if (i == header->count || macro_is_defined(header, span_of(name)) == NO)
		return (struct header_value){ .state = VALUE_MISSING };
	expand(&out, span_of(name));
	if (out.doubt.data)
		return without_value(VALUE_UNDECIDED, out.doubt);
	if (out.broken ||
	    !(is_string ? join_strings(&out, &value)
			: expression_value(out.tokens, out.count, false, &value.number)))
		return without_value(VALUE_UNREADABLE, header->macros[i].body);
	return value;
}

struct header_value header_number(const struct header *header, const char *name)
{
	return evaluate(header, name, false);
}

struct header_value header_string(const struct header *header, const char *name)
{
	return evaluate(header, name, true);
}
