// SPDX-License-Identifier: MIT
#include "tools/bsp/expression.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "mmd/core/error.h"

#define MAX_NESTING 64

enum operation {
	OR,
	AND,
	BIT_OR,
	XOR,
	BIT_AND,
	EQ,
	NE,
	LT,
	GT,
	LE,
	GE,
	SHL,
	SHR,
	ADD,
	SUB,
	MUL,
	DIV,
	MOD
};

static const struct {
	const char *sign;
	int rank;
} operators[] = {
	[OR] = { "||", 1 },	[AND] = { "&&", 2 }, [BIT_OR] = { "|", 3 }, [XOR] = { "^", 4 },
	[BIT_AND] = { "&", 5 }, [EQ] = { "==", 6 },  [NE] = { "!=", 6 },    [LT] = { "<", 7 },
	[GT] = { ">", 7 },	[LE] = { "<=", 7 },  [GE] = { ">=", 7 },    [SHL] = { "<<", 8 },
	[SHR] = { ">>", 8 },	[ADD] = { "+", 9 },  [SUB] = { "-", 9 },    [MUL] = { "*", 10 },
	[DIV] = { "/", 10 },	[MOD] = { "%", 10 },
};

/* The largest value of the C type that a term has. */
struct term {
	bool known;
	uint64_t number, most;
};

struct parser {
	const struct span *next, *end;
	bool condition, broken;
};

static bool in_word(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

struct span token_take(struct span *text)
{
	struct span rest = span_trim(*text);
	size_t size = !!rest.size;

	if (size && in_word(*rest.data)) {
		while (size < rest.size && in_word(rest.data[size]))
			size++;
	} else if (size && *rest.data == '"') {
		const char *end = memchr(rest.data + 1, '"', rest.size - 1);

		size = end ? (size_t)(end + 1 - rest.data) : 1;
	} else if (rest.size > 1) {
		for (size_t i = 0; i < ARRAY_SIZE(operators); i++)
			if (token_is((struct span){ rest.data, 2 }, operators[i].sign))
				size = 2;
	}
	if (size)
		*text = (struct span){ rest.data + size, rest.size - size };
	return (struct span){ rest.data, size };
}

bool token_is(struct span token, const char *text)
{
	return span_equals(token, span_of(text));
}

bool token_is_name(struct span token)
{
	return token.size && in_word(*token.data) && !isdigit((unsigned char)*token.data);
}

static struct term literal(struct parser *parser, struct span token)
{
	char text[40] = "", *suffix;
	struct term term = { .known = true };
	bool is_unsigned;

	if (token.size < sizeof(text))
		memcpy(text, token.data, token.size);
	errno = 0;
	term.number = strtoull(text, &suffix, 0);
	parser->broken |= errno || !isdigit((unsigned char)*text) || strlen(suffix) > 3 ||
			  suffix[strspn(suffix, "uUlL")];
	is_unsigned = strpbrk(suffix, "uU");
	if (parser->condition || strpbrk(suffix, "lL") || term.number > UINT32_MAX)
		term.most = is_unsigned || term.number > INT64_MAX ? UINT64_MAX : INT64_MAX;
	else
		term.most = is_unsigned || term.number > INT32_MAX ? UINT32_MAX : INT32_MAX;
	return term;
}

static struct term truth(const struct parser *parser, bool known, bool value)
{
	return (struct term){ known, value, parser->condition ? INT64_MAX : INT32_MAX };
}

static bool calculate(enum operation operation, uint64_t a, uint64_t b, uint64_t *result)
{
	switch (operation) {
	case BIT_OR:
		*result = a | b;
		return true;
	case XOR:
		*result = a ^ b;
		return true;
	case BIT_AND:
		*result = a & b;
		return true;
	case SHL:
		return !__builtin_mul_overflow(a, 1ULL << b, result);
	case SHR:
		*result = a >> b;
		return true;
	case ADD:
		return !__builtin_add_overflow(a, b, result);
	case SUB:
		return !__builtin_sub_overflow(a, b, result);
	case MUL:
		return !__builtin_mul_overflow(a, b, result);
	default:
		if (b)
			*result = operation == DIV ? a / b : a % b;
		return b;
	}
}

static struct term apply(const struct parser *parser, enum operation operation, struct term left,
			 struct term right)
{
	uint64_t a = left.number, b = right.number;
	bool known = left.known && right.known, shift = operation == SHL || operation == SHR;
	struct term term = { .most = shift || left.most > right.most ? left.most : right.most };

	/* One side can settle these two. */
	if (operation == OR && ((left.known && a) || (right.known && b)))
		return truth(parser, true, true);
	if (operation == AND && ((left.known && !a) || (right.known && !b)))
		return truth(parser, true, false);
	if (operation == OR || operation == AND)
		return truth(parser, known, operation == AND);
	if (operation >= EQ && operation <= GE) {
		const bool holds[] = { [EQ] = a == b,  [NE] = a != b, [LT] = (a < b),
				       [GT] = (a > b), [LE] = a <= b, [GE] = a >= b };

		return truth(parser, known, holds[operation]);
	}
	if (shift && b >= (term.most > UINT32_MAX ? 64 : 32))
		return term;
	term.known = known && calculate(operation, a, b, &term.number) && term.number <= term.most;
	return term;
}

static bool accept_token(struct parser *parser, const char *text)
{
	bool found = parser->next < parser->end && token_is(*parser->next, text);

	parser->next += found;
	return found;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds it */
static struct term binary(struct parser *parser, int least_rank, int depth);

static struct term unary(struct parser *parser, int depth)
{
	struct term term = { 0 };

	if (parser->next == parser->end || depth > MAX_NESTING) {
		parser->broken = true;
	} else if (accept_token(parser, "(")) {
		term = binary(parser, 1, depth + 1);
		parser->broken |= !accept_token(parser, ")");
	} else if (accept_token(parser, "!")) {
		term = unary(parser, depth + 1);
		term = truth(parser, term.known, !term.number);
	} else if (accept_token(parser, "+")) {
		term = unary(parser, depth + 1);
	} else if (token_is_name(*parser->next)) {
		parser->next++;
	} else {
		term = literal(parser, *parser->next++);
	}
	return term;
}

static struct term binary(struct parser *parser, int least_rank, int depth)
{
	struct term left = unary(parser, depth);

	for (size_t i = 0; !parser->broken && i < ARRAY_SIZE(operators);) {
		if (operators[i].rank < least_rank || !accept_token(parser, operators[i].sign)) {
			i++;
			continue;
		}
		left = apply(parser, (enum operation)i, left,
			     binary(parser, operators[i].rank + 1, depth + 1));
		i = 0;
	}
	return left;
}
/* NOLINTEND(misc-no-recursion) */

bool expression_value(const struct span *tokens, size_t count, bool condition, uint64_t *number)
{
	struct parser parser = { tokens, tokens + count, .condition = condition };
	struct term term = binary(&parser, 1, 0);

	*number = term.number;
	return term.known && !parser.broken && parser.next == parser.end;
}
