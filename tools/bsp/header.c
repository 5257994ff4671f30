// SPDX-License-Identifier: MIT
/*
 * In real headers each constant is a literal or the name of one, and each condition asks whether
 * one name is defined. We read just that. A real preprocessor would follow #include as root, and
 * would silently choose a branch where we must refuse.
 */
#include "tools/bsp/header.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t\f\v"
#define WORD G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"
/* A longer chain of names is taken for a loop. */
#define MAX_ALIASES 64

/* In this order, so that "and" is the least of two answers and "or" the greatest. */
enum answer {
	NO,
	MAYBE,
	YES
};

struct macro {
	const char *body;  /* NULL after #undef */
	const char *doubt; /* the directive that we cannot decide, if the macro depends on one */
};

struct branch {
	enum answer taken;  /* any branch of this #if so far */
	enum answer active; /* this one, and all around it */
	const char *doubt;
	bool is_last;
};

struct reader {
	struct header *header;
	const char *next;
	size_t line, directives;
	const char *guard; /* what the first directive asks to be undefined */
	GArray *branches;  /* the file itself, and then each open #if */
};

static bool skip(const char **text, const char *start)
{
	bool found = !strncmp(*text, start, strlen(start));

	if (found)
		*text += strlen(start);
	return found;
}

/* The next character once continued lines are joined. Every line end is a newline. */
static char take_char(struct reader *reader)
{
	const char **next = &reader->next;

	while (skip(next, "\\\r\n") || skip(next, "\\\n") || skip(next, "\\\r"))
		reader->line++;
	if (skip(next, "\r\n") || skip(next, "\n") || skip(next, "\r")) {
		reader->line++;
		return '\n';
	}
	if (!**next)
		return '\0';
	return *(*next)++;
}

static bool skip_block_comment(struct reader *reader)
{
	for (char c; (c = take_char(reader));)
		if (c == '*' && skip(&reader->next, "/"))
			return true;
	return false;
}

/* With a blank for each comment. Returns false if one has no end. */
static bool take_line(struct reader *reader, GString *line)
{
	char c, quote = '\0';

	while ((c = take_char(reader)) && c != '\n') {
		if (!quote && c == '/' && skip(&reader->next, "/")) {
			while ((c = take_char(reader)) && c != '\n')
				continue;
			break;
		}
		if (!quote && c == '/' && skip(&reader->next, "*")) {
			if (!skip_block_comment(reader))
				return false;
			c = ' ';
		} else if (quote && c == '\\') {
			g_string_append_c(line, c);
			c = take_char(reader);
		} else if (c == quote) {
			quote = '\0';
		} else if (!quote && (c == '"' || c == '\'')) {
			quote = c;
		}
		g_string_append_c(line, c);
	}
	return true;
}

/* Empty if no name or number comes next. It lasts as long as the header. */
static const char *take_word(struct header *header, const char **text)
{
	const char *start = *text + strspn(*text, BLANKS);

	*text = start + strspn(start, WORD);
	return g_string_chunk_insert_len(header->texts, start, *text - start);
}

/* Any other name that the header does not settle may come from the vendor's makefile. */
static enum answer is_defined(const struct header *header, const char *name)
{
	static const char *const always[] = { "LINUX",	  "linux",	"__linux__", "__unix__",
					      "__GNUC__", "__KERNEL__", NULL };
	static const char *const never[] = { "WINDOWS",	 "WIN32",	"_WIN32", "_WIN64",
					     "_MSC_VER", "__cplusplus", NULL };
	const struct macro *macro = g_hash_table_lookup(header->macros, name);

	if (macro && macro->doubt)
		return MAYBE;
	if (macro)
		return macro->body ? YES : NO;
	if (g_strv_contains(always, name))
		return YES;
	return g_strv_contains(never, name) ? NO : MAYBE;
}

/* Knows "ifdef NAME", "if defined(NAME)", their negations, "if 0" and "if 1". */
static enum answer decide(struct reader *reader, const char *directive, const char *condition)
{
	/* Around a single operand, parentheses mean nothing. */
	g_autofree char *plain = g_strdelimit(g_strdup(condition), "()", ' ');
	const char *rest = g_strstrip(plain);
	bool negated = skip(&rest, "!") || g_str_has_suffix(directive, "ndef");
	const char *name = take_word(reader->header, &rest);
	enum answer answer = MAYBE;

	if (!strcmp(directive, "else"))
		return YES;
	if (g_str_has_suffix(directive, "def")) {
		answer = is_defined(reader->header, name);
	} else if (!strcmp(name, "defined")) {
		name = take_word(reader->header, &rest);
		answer = is_defined(reader->header, name);
	} else if (!strcmp(name, "0") || !strcmp(name, "1")) {
		answer = *name == '1' ? YES : NO;
	}
	if (*rest)
		return MAYBE;
	if (negated && reader->directives == 1)
		reader->guard = name;
	return negated ? YES - answer : answer;
}

static struct branch *innermost(const struct reader *reader)
{
	return &g_array_index(reader->branches, struct branch, reader->branches->len - 1);
}

static void enter_branch(struct reader *reader, enum answer answer, const char *line)
{
	struct branch *branch = innermost(reader);
	enum answer untaken = YES - branch->taken, chosen = MIN(answer, untaken);

	if (answer == MAYBE && !branch->doubt)
		branch->doubt = g_string_chunk_insert(reader->header->texts, line);
	branch->active = MIN(branch[-1].active, chosen);
	branch->taken = MAX(branch->taken, answer);
}

static void define(struct reader *reader, const char *text, bool undefine)
{
	struct branch *branch = innermost(reader);
	struct header *header = reader->header;
	const char *body = text, *name = take_word(header, &body);
	struct macro *macro;

	if (branch->active == NO || !*name || g_ascii_isdigit(*name))
		return;
	/* Parameters follow the name at once. With the name left in, they pass for no value. */
	if (*body == '(')
		body = text;
	body += strspn(body, BLANKS);
	/* An include guard. With another body it would be a default that a makefile can replace. */
	if (reader->directives == 2 && !undefine && !g_strcmp0(name, reader->guard) &&
	    (!*body || !strcmp(body, "1")))
		*branch = (struct branch){ .taken = YES, .active = YES };
	macro = g_new(struct macro, 1);
	macro->body = undefine ? NULL : g_string_chunk_insert(header->texts, body);
	macro->doubt = branch->active == MAYBE ? branch->doubt : NULL;
	if (g_hash_table_insert(header->macros, (char *)name, macro))
		g_ptr_array_add(header->names, (char *)name);
}

static int read_directive(struct reader *reader, const char *line, struct error *error)
{
	const char *rest = line + 1, *word = take_word(reader->header, &rest);
	const bool opens = g_str_has_prefix(word, "if"), closes = !strcmp(word, "endif");
	const bool continues = g_str_has_prefix(word, "el");
	struct branch current = *innermost(reader);

	reader->directives += strcmp(word, "pragma") != 0 && strcmp(word, "include") != 0;
	if (((closes || continues) && reader->branches->len == 1) || (continues && current.is_last))
		return error_set(error, EINVAL, NULL, "#%s has no #if", word);
	if (!strcmp(word, "error") && current.active == YES)
		return error_set(error, EINVAL, NULL, "a Linux build stops at this #error");
	if (opens)
		g_array_append_vals(reader->branches, &(struct branch){ .doubt = current.doubt },
				    1);
	if (opens || continues) {
		innermost(reader)->is_last = !strcmp(word, "else");
		enter_branch(reader, decide(reader, word, rest), line);
	} else if (closes) {
		g_array_set_size(reader->branches, reader->branches->len - 1);
	} else if (!strcmp(word, "define") || !strcmp(word, "undef")) {
		define(reader, rest, *word == 'u');
	}
	return 0;
}

int header_read(struct header *header, struct span file, struct error *error)
{
	g_autoptr(GString) text = g_string_new_len(file.data, (gssize)file.size);
	g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(struct branch));
	struct reader reader = { header, text->str, .line = 1, .branches = branches };

	if (strlen(text->str) != file.size)
		return error_set(error, EINVAL, NULL, "line 1: it is not text in ASCII or UTF-8");
	g_array_append_vals(branches, &(struct branch){ .active = YES }, 1);
	skip(&reader.next, BYTE_ORDER_MARK);
	while (*reader.next) {
		g_autoptr(GString) line = g_string_new(NULL);
		const size_t number = reader.line;

		if (!take_line(&reader, line))
			return error_set(error, EINVAL, NULL, "line %zu: a comment has no end",
					 number);
		if (*g_strstrip(line->str) == '#' && read_directive(&reader, line->str, error))
			return error_wrap(error, EINVAL, "line %zu: ", number);
	}
	if (branches->len > 1)
		return error_set(error, EINVAL, NULL, "line %zu: an #if has no #endif",
				 reader.line);
	return 0;
}

static char *without_parentheses(const char *body)
{
	struct span text = span_of(body);

	while (text.size > 1 && *text.data == '(' && text.data[text.size - 1] == ')')
		text = span_trim((struct span){ text.data + 1, text.size - 2 });
	return g_strndup(text.data, text.size);
}

/* Follows names to the macro that has the value, or a doubt. NULL if the first is not defined. */
static const struct macro *resolve(const struct header *header, const char *name)
{
	const struct macro *macro = g_hash_table_lookup(header->macros, name);

	if (!macro || (!macro->body && !macro->doubt))
		return NULL;
	for (int i = 0; i < MAX_ALIASES && !macro->doubt; i++) {
		g_autofree char *alias = without_parentheses(macro->body);

		if (!g_hash_table_contains(header->macros, alias) ||
		    is_defined(header, alias) == NO)
			break;
		macro = g_hash_table_lookup(header->macros, alias);
	}
	return macro;
}

struct header_value header_number(const struct header *header, const char *name)
{
	const struct macro *macro = resolve(header, name);
	g_autofree char *literal = NULL;
	uint64_t number;
	char *suffix;

	if (!macro)
		return (struct header_value){ VALUE_MISSING, .text = "" };
	if (macro->doubt)
		return (struct header_value){ VALUE_UNDECIDED, .text = macro->doubt };
	literal = without_parentheses(macro->body);
	errno = 0;
	number = strtoull(literal, &suffix, 0);
	if (errno || !g_ascii_isdigit(*literal) || suffix[strspn(suffix, "uUlL")])
		return (struct header_value){ VALUE_UNREADABLE, .text = macro->body };
	return (struct header_value){ VALUE_KNOWN, number, macro->body };
}

char *header_string(const struct header *header, const char *name)
{
	const struct macro *macro = resolve(header, name);
	size_t size;

	if (!macro || macro->doubt || *macro->body != '"')
		return NULL;
	size = strcspn(macro->body + 1, "\"\\");
	return strcmp(macro->body + 1 + size, "\"") ? NULL : g_strndup(macro->body + 1, size);
}

void header_init(struct header *header)
{
	header->names = g_ptr_array_new();
	header->macros = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	header->texts = g_string_chunk_new(4096);
}

void header_clear(struct header *header)
{
	g_ptr_array_unref(header->names);
	g_hash_table_unref(header->macros);
	g_string_chunk_free(header->texts);
}
