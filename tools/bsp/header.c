// SPDX-License-Identifier: MIT
/* Lines, comments and directives. */
#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "tools/bsp/expression.h"
#include "tools/bsp/macro.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct branch {
	enum answer taken;  /* any branch of this #if so far */
	enum answer active; /* this one, and all around it */
	struct span doubt;
	bool is_last;
};

struct reader {
	struct header *header;
	struct span rest;
	size_t line, directives, conditions, depth;
	struct span guard; /* what the first directive asks to be undefined */
	struct branch branches[HEADER_MAX_DEPTH + 1];
};

static bool skip(struct reader *reader, const char *text)
{
	size_t size = strlen(text);

	if (reader->rest.size < size || memcmp(reader->rest.data, text, size) != 0)
		return false;
	reader->rest = (struct span){ reader->rest.data + size, reader->rest.size - size };
	return true;
}

/* The next character once lines are joined, or -1. Every line end is a newline. */
static int peek(struct reader *reader)
{
	while (skip(reader, "\\\r\n") || skip(reader, "\\\n") || skip(reader, "\\\r"))
		reader->line++;
	if (!reader->rest.size)
		return -1;
	return *reader->rest.data == '\r' ? '\n' : (unsigned char)*reader->rest.data;
}

static int take(struct reader *reader)
{
	int c = peek(reader);

	if (c >= 0 && !skip(reader, "\r\n"))
		reader->rest = (struct span){ reader->rest.data + 1, reader->rest.size - 1 };
	reader->line += c == '\n';
	return c;
}

/* After its slash. False if it has no end. */
static bool skip_comment(struct reader *reader)
{
	if (take(reader) == '/') {
		while (peek(reader) >= 0 && peek(reader) != '\n')
			take(reader);
		return true;
	}
	for (int c; (c = take(reader)) >= 0;)
		if (c == '*' && peek(reader) == '/')
			return take(reader);
	return false;
}

/* Stores it, with a blank for each comment. */
static int take_line(struct reader *reader, struct span *line, struct error *error)
{
	char *start = reader->header->text + reader->header->size, *out = start;
	bool escaped = false;
	int quote = 0;

	for (int c; (c = take(reader)) >= 0 && c != '\n'; *out++ = (char)c) {
		if (quote) {
			quote = c == quote && !escaped ? 0 : quote;
			escaped = c == '\\' && !escaped;
		} else if (c == '"' || c == '\'') {
			quote = c;
		} else if (c == '/' && (peek(reader) == '/' || peek(reader) == '*')) {
			if (!skip_comment(reader))
				return error_set(error, EINVAL, NULL, "a comment has no end");
			c = ' ';
		}
	}
	*line = (struct span){ start, (size_t)(out - start) };
	reader->header->size += line->size;
	return 0;
}

static enum answer test(const struct reader *reader, struct span word, struct span rest)
{
	if (token_is(word, "else"))
		return YES;
	if (token_is(word, "if") || token_is(word, "elif"))
		return macro_condition(reader->header, rest);
	if (token_is(word, "ifdef") || token_is(word, "elifdef"))
		return macro_is_defined(reader->header, token_take(&rest));
	return YES - macro_is_defined(reader->header, token_take(&rest));
}

static void enter_branch(struct reader *reader, enum answer answer, struct span line)
{
	struct branch *branch = &reader->branches[reader->depth];
	enum answer untaken = YES - branch->taken, chosen = MIN(answer, untaken);

	if (answer == MAYBE && !branch->doubt.data)
		branch->doubt = line;
	branch->active = MIN(branch[-1].active, chosen);
	branch->taken = MAX(branch->taken, answer);
}

/* NAME, of "ifndef NAME" or "if !defined(NAME)". */
static struct span guard_name(struct span word, struct span rest)
{
	struct span name = token_take(&rest);

	if (token_is(word, "if") && token_is(name, "!") && token_is(token_take(&rest), "defined")) {
		name = token_take(&rest);
		if (token_is(name, "(")) {
			name = token_take(&rest);
			token_take(&rest);
		}
	} else if (!token_is(word, "ifndef")) {
		name.size = 0;
	}
	return token_take(&rest).size ? (struct span){ 0 } : name;
}

static int conditional(struct reader *reader, struct span word, struct span rest, struct span line,
		       struct error *error)
{
	if (++reader->conditions > HEADER_MAX_CONDITIONS)
		return error_set(error, E2BIG, NULL, "there are more than %d conditions",
				 HEADER_MAX_CONDITIONS);
	if (*word.data == 'i') {
		if (reader->depth == HEADER_MAX_DEPTH)
			return error_set(error, E2BIG, NULL,
					 "conditions are nested more than %d deep",
					 HEADER_MAX_DEPTH);
		reader->branches[reader->depth + 1] =
			(struct branch){ .doubt = reader->branches[reader->depth].doubt };
		reader->depth++;
	} else if (!reader->depth || reader->branches[reader->depth].is_last) {
		return error_set(error, EINVAL, NULL, "#%.*s has no #if", span_width(word),
				 word.data);
	}
	if (reader->directives == 1)
		reader->guard = guard_name(word, rest);
	reader->branches[reader->depth].is_last = token_is(word, "else");
	enter_branch(reader, test(reader, word, rest), line);
	return 0;
}

static int define(struct reader *reader, bool undefine, struct span rest, struct error *error)
{
	struct branch *branch = &reader->branches[reader->depth];
	struct header *header = reader->header;
	struct span name = token_take(&rest), body = span_trim(rest);
	size_t i = macro_find(header, name);

	if (branch->active == NO)
		return 0;
	if (!token_is_name(name))
		return error_set(error, EINVAL, NULL, "a macro has no name");
	if (i == HEADER_MAX_MACROS)
		return error_set(error, E2BIG, NULL, "there are more than %d macros",
				 HEADER_MAX_MACROS);
	/* An include guard. With another body it would be a default that a makefile can replace. */
	if (reader->directives == 2 && !undefine && span_equals(name, reader->guard) &&
	    (!body.size || token_is(body, "1")))
		*branch = (struct branch){ .taken = YES, .active = YES };
	header->count += i == header->count;
	header->macros[i] =
		(struct macro){ name, undefine ? (struct span){ 0 } : rest,
				branch->active == MAYBE ? branch->doubt : (struct span){ 0 } };
	return 0;
}

static int obey(struct reader *reader, struct span line, struct error *error)
{
	static const char *const conditionals[] = { "if",      "ifdef",	   "ifndef", "elif",
						    "elifdef", "elifndef", "else" };
	struct span rest = line, word;

	if (!token_is(token_take(&rest), "#"))
		return 0;
	word = token_take(&rest);
	reader->directives += !token_is(word, "pragma") && !token_is(word, "include");
	for (size_t i = 0; i < ARRAY_SIZE(conditionals); i++)
		if (token_is(word, conditionals[i]))
			return conditional(reader, word, rest, line, error);
	if (token_is(word, "define") || token_is(word, "undef"))
		return define(reader, token_is(word, "undef"), rest, error);
	if (token_is(word, "error") && reader->branches[reader->depth].active == YES)
		return error_set(error, EINVAL, NULL, "a Linux build stops at this #error");
	if (token_is(word, "endif") && !reader->depth)
		return error_set(error, EINVAL, NULL, "#endif has no #if");
	reader->depth -= token_is(word, "endif");
	return 0;
}

int header_read(struct header *header, struct span file, struct error *error)
{
	struct reader reader = { header, file, .line = 1, .branches = { { .active = YES } } };

	if (file.size > HEADER_MAX_SIZE - header->size)
		return error_set(error, EFBIG, NULL, "line 1: the headers are larger than %d KiB",
				 HEADER_MAX_SIZE >> 10);
	if (file.size && memchr(file.data, '\0', file.size))
		return error_set(error, EINVAL, NULL, "line 1: it is not text in ASCII or UTF-8");
	skip(&reader, BYTE_ORDER_MARK);
	while (reader.rest.size) {
		size_t number = reader.line;
		struct span line;
		int ret = take_line(&reader, &line, error) ?: obey(&reader, line, error);

		if (ret)
			return error_wrap(error, -ret, "line %zu: ", number);
	}
	if (reader.depth)
		return error_set(error, EINVAL, NULL, "line %zu: an #if has no #endif",
				 reader.line);
	return 0;
}
