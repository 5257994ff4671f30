// SPDX-License-Identifier: MIT
#include "tests/model/description.h"

#include <ctype.h>
#include <err.h>
#include <search.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "mmd/core/image/autodiscovery.h"
#include "tests/model/profile.h"

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MOST_WORDS 12
#define MOST_KERNELS 256
#define MOST_NAME 1024
#define LEAST_REGISTERS 256U
/* In the newest layout of the registers. */
#define FIRST_ARGUMENT 0x80U
/* The compiler's own choices. */
#define DEFAULT_LOCAL_BYTES 16384
#define FIRST_LOCAL_SPACE 5

/* Words of the autodiscovery text, and how many entries they make. */
struct list {
	FILE *stream;
	char *text;
	size_t size;
	unsigned int entries;
};

struct kernel_entry {
	char *name;
	struct list arguments, formats;
	uint32_t units, lanes, queue, counters, group[3], locals, argument_bytes;
	bool task, sycl;
};

struct reader {
	const char *path;
	unsigned int version, line;
	char *word[MOST_WORDS];
	size_t words;
	struct kernel_entry kernel;
	struct list kernels;
	void *names;
	uint32_t address;
};

__attribute__((noreturn, format(printf, 2, 3))) static void refuse(const struct reader *r,
								   const char *format, ...)
{
	char cause[300];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	errx(2, "%s:%u: %s", r->path, r->line, cause);
}

static void *checked(void *memory)
{
	if (!memory)
		err(1, "the description");
	return memory;
}

static void list_open(struct list *list)
{
	list->stream = checked(open_memstream(&list->text, &list->size));
}

static void list_close(struct list *list)
{
	if (fclose(list->stream))
		checked(NULL);
}

static bool has_counts(const struct reader *r)
{
	return r->version >= ROM_SINCE_COUNTS;
}

/* An entry, after the number of its words if the version counts them. A blank comes before each. */
__attribute__((format(printf, 3, 4))) static void
list_add(const struct reader *r, struct list *list, const char *format, ...)
{
	unsigned int words = 0;
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		checked(NULL);
	va_end(arguments);
	for (const char *c = text; *c; c++)
		words += *c == ' ';
	if (has_counts(r))
		fprintf(list->stream, " %u", words);
	fputs(text, list->stream);
	list->entries++;
	free(text);
}

/* OpenCL C spells its keywords with and without two underscores. */
static bool is(const char *word, const char *keyword)
{
	return !strcasecmp(word + (strncmp(word, "__", 2) ? 0 : 2), keyword);
}

static uint32_t number(const struct reader *r, const char *word, uint32_t least, uint32_t most)
{
	unsigned long long value = strtoull(word, NULL, 10);

	if (word[strspn(word, DIGITS)] || value < least || value > most)
		refuse(r, "\"%.40s\" is no number from %u to %u", word, least, most);
	return (uint32_t)value;
}

static void check_name(const struct reader *r, const char *name)
{
	if (strlen(name) > MOST_NAME || isdigit((uint8_t)*name) || strpbrk(name, "()[]{}=\"\\"))
		refuse(r, "\"%.40s\" is no name; write one argument or setting on each line", name);
}

static int compare_names(const void *left, const void *right)
{
	return strcmp(left, right);
}

/* All that follows the required size of the work-group. */
static void write_limits(const struct reader *r, char *text, size_t size)
{
	const struct kernel_entry *k = &r->kernel;
	const char *dimensions = k->task ? " 0" : " 3", *sycl = k->sycl ? " 1" : " 0";
	char largest[48] = "1 2147483647";

	if (r->version < ROM_SINCE_HASH)
		snprintf(largest, sizeof(largest), "%u",
			 *k->group ? k->group[0] * k->group[1] * k->group[2] : INT32_MAX);
	else if (*k->group)
		snprintf(largest, sizeof(largest), "3 %u %u %u", k->group[0], k->group[1],
			 k->group[2]);
	snprintf(text, size, "%s%s%s%s", largest,
		 r->version >= ROM_SINCE_DIMENSIONS ? dimensions : "",
		 r->version >= ROM_SINCE_QUEUE ? " 1" : "", has_counts(r) ? sycl : "");
}

static void add_unit(struct reader *r, char *name)
{
	const struct kernel_entry *k = &r->kernel;
	uint32_t size = LEAST_REGISTERS;
	char queue[16] = "", limits[64];

	if (*(char **)checked(tsearch(name, &r->names, compare_names)) != name)
		refuse(r, "two kernels above are named %.40s; rename one", name);
	if (r->kernels.entries == MOST_KERNELS)
		refuse(r, "a design has at most %d kernels", MOST_KERNELS);
	while (size < FIRST_ARGUMENT + k->argument_bytes)
		size *= 2;
	r->address = (r->address + size - 1) / size * size;
	/* A launch clears the profile counters, so none may wait behind the one that runs. */
	if (r->version >= ROM_SINCE_QUEUE)
		snprintf(queue, sizeof(queue), " %u", k->counters ? 0 : k->queue);
	write_limits(r, limits, sizeof(limits));
	list_add(r, &r->kernels, " %s %u %u%s 0 0 0%s %u %u %u%s %u%s%s 0%s %u %u %u %s", name,
		 r->address, size, queue, r->version >= ROM_SINCE_HASH ? " 0" : "", k->lanes,
		 k->counters, k->arguments.entries, k->arguments.text, k->formats.entries,
		 has_counts(r) ? " 2" : "", k->formats.text, has_counts(r) ? " 0" : "", k->group[0],
		 k->group[1], k->group[2], limits);
	r->address += size;
}

static void end_kernel(struct reader *r)
{
	struct kernel_entry *k = &r->kernel;

	if (!k->name)
		return;
	if (k->formats.entries) {
		list_add(r, &k->arguments, " 0 1 8%s",
			 has_counts(r) ? " 1 0 0 printf_buffer_start 0 0" : "");
		list_add(r, &k->arguments, " 0 0 4%s",
			 has_counts(r) ? " 1 0 0 printf_buffer_size 0 0" : "");
		k->argument_bytes += 12;
	}
	list_close(&k->arguments);
	list_close(&k->formats);
	if (k->task)
		k->group[0] = k->group[1] = k->group[2] = 1;
	if (*k->group % k->lanes)
		refuse(r, "%u lanes do not divide the group of %.40s above", k->lanes, k->name);
	if (!k->units)
		add_unit(r, checked(strdup(k->name)));
	for (uint32_t i = 0; i < k->units; i++) {
		char *name;

		if (asprintf(&name, "%s_%u", k->name, i) < 0)
			checked(NULL);
		add_unit(r, name);
	}
	free(k->arguments.text);
	free(k->formats.text);
	free(k->name);
}

static void begin_kernel(struct reader *r)
{
	end_kernel(r);
	if (r->words != 2)
		refuse(r, "write \"kernel NAME\", and its arguments on the lines below");
	check_name(r, r->word[1]);
	r->kernel = (struct kernel_entry){ .name = checked(strdup(r->word[1])),
					   .lanes = 1,
					   .queue = 1 };
	list_open(&r->kernel.arguments);
	list_open(&r->kernel.formats);
}

static char unescape(const struct reader *r, char letter)
{
	static const char letters[] = "ntrvf\\\"'", meanings[] = "\n\t\r\v\f\\\"'";
	const char *found = letter ? strchr(letters, letter) : NULL;

	if (!found)
		refuse(r, "the only escapes are \\n, \\t, \\r, \\v, \\f, \\\\, \\' and \\\"");
	return meanings[found - letters];
}

static void read_format(struct reader *r, const char *at)
{
	struct list *formats = &r->kernel.formats;

	if (*at != '"' || at[1] == '"')
		refuse(r, "write printf \"TEXT\", with a text that is not empty");
	fprintf(formats->stream, " %u ", ++formats->entries);
	for (at++; *at != '"'; at++) {
		char c = *at;

		if (!c)
			refuse(r, "the text has no closing quote");
		if (c == '\\')
			c = unescape(r, *++at);
		if (c == '\\')
			fputs("\\\\", formats->stream);
		else
			fprintf(formats->stream, isspace((uint8_t)c) ? "\\%02x" : "%c", c);
	}
	at += 1 + strspn(at + 1, BLANKS);
	if (*at && *at != '#' && strncmp(at, "//", 2) != 0)
		refuse(r, "only a comment may follow the text");
}

/* Of a scalar or a vector of OpenCL C, or 0. */
static uint32_t size_of_type(const char *type)
{
	static const struct {
		const char *name;
		uint32_t size;
	} scalars[] = { { "char", 1 }, { "uchar", 1 }, { "short", 2 }, { "ushort", 2 },
			{ "half", 2 }, { "int", 4 },   { "uint", 4 },  { "float", 4 },
			{ "long", 8 }, { "ulong", 8 }, { "double", 8 } };
	static const char *const widths[] = {
		[1] = "", [2] = "2", [3] = "3", [4] = "4", [8] = "8", [16] = "16"
	};
	size_t letters = strcspn(type, DIGITS);

	for (size_t i = 0; i < ARRAY_SIZE(scalars); i++) {
		if (strlen(scalars[i].name) != letters ||
		    strncasecmp(type, scalars[i].name, letters) != 0)
			continue;
		for (uint32_t width = 1; width < ARRAY_SIZE(widths); width++)
			if (widths[width] && !strcmp(type + letters, widths[width]))
				return scalars[i].size * (width == 3 ? 4 : width);
	}
	return 0;
}

struct declaration {
	const char *type, *name;
	uint32_t space, qualifiers, bytes;
	bool is_unsigned;
};

static bool read_qualifier(struct declaration *d, const char *word)
{
	if (is(word, "global"))
		d->space = SPACE_GLOBAL;
	else if (is(word, "constant"))
		d->space = SPACE_CONSTANT;
	else if (is(word, "local"))
		d->space = SPACE_LOCAL;
	else if (is(word, "const"))
		d->qualifiers |= QUALIFIER_CONST;
	else if (is(word, "restrict"))
		d->qualifiers |= QUALIFIER_RESTRICT;
	else if (is(word, "volatile"))
		d->qualifiers |= QUALIFIER_VOLATILE;
	else if (is(word, "unsigned"))
		d->is_unsigned = true;
	else
		return is(word, "struct");
	return true;
}

static struct declaration read_declaration(const struct reader *r)
{
	struct declaration d = { 0 };
	size_t words = r->words, plain = 0;

	if (words > 2 && isdigit((uint8_t)*r->word[words - 1]))
		d.bytes = number(r, r->word[--words], 1, 1U << 30);
	for (size_t i = 0; i < words; i++) {
		if (read_qualifier(&d, r->word[i]))
			continue;
		d.type = d.name;
		d.name = r->word[i];
		plain++;
	}
	if (plain == 1 && d.is_unsigned)
		d.type = "int";
	if (!d.type || plain > 2 || isdigit((uint8_t)*d.name))
		refuse(r, "this is no setting, and no argument such as \"global float *x\"");
	check_name(r, d.type);
	check_name(r, d.name);
	return d;
}

static void read_argument(struct reader *r, bool is_pointer)
{
	struct declaration d = read_declaration(r);
	uint32_t size = d.space == SPACE_LOCAL ? 4 : 8;
	struct kernel_entry *k = &r->kernel;
	char local[32] = "";

	if (is_pointer != (d.space != SPACE_PRIVATE))
		refuse(r, "a pointer needs both a * and one of global, constant and local");
	if (d.space == SPACE_LOCAL)
		snprintf(local, sizeof(local), " %u %u", FIRST_LOCAL_SPACE + k->locals++,
			 d.bytes ?: DEFAULT_LOCAL_BYTES);
	else if (!is_pointer)
		size = d.bytes ?: size_of_type(d.type);
	else if (d.bytes)
		refuse(r, "only a local pointer or a value has a size; remove it");
	if (!size)
		refuse(r, "the size of %.40s is not known; write its bytes after the name", d.type);
	k->argument_bytes += size;
	if (k->argument_bytes > UINT16_MAX)
		refuse(r, "a kernel's arguments must be smaller than 64 KiB");
	if (d.space == SPACE_CONSTANT)
		d.qualifiers |= QUALIFIER_CONST;
	if (!has_counts(r)) {
		list_add(r, &k->arguments, " %u %d %u%s", d.space, is_pointer, size, local);
		return;
	}
	list_add(r, &k->arguments, " %u %d %u %d 0%s %u %s %s%s%s 0", d.space, is_pointer, size,
		 is_pointer ? 1024 : 1, local, d.qualifiers, d.name, d.is_unsigned ? "u" : "",
		 d.type, is_pointer ? "*" : "");
}

static uint32_t only_number(const struct reader *r, uint32_t least, uint32_t most)
{
	if (r->words != 2)
		refuse(r, "%s takes one number", r->word[0]);
	return number(r, r->word[1], least, most);
}

static void read_group(struct reader *r)
{
	if (r->words < 2 || r->words > 4)
		refuse(r, "group takes one to three numbers");
	for (size_t i = 1; i < 4; i++)
		r->kernel.group[i - 1] = i < r->words ? number(r, r->word[i], 1, INT32_MAX) : 1;
}

static bool read_setting(struct reader *r)
{
	struct kernel_entry *k = &r->kernel;
	const char *word = r->word[0];

	if (is(word, "units"))
		k->units = only_number(r, 1, MOST_KERNELS);
	else if (is(word, "lanes"))
		k->lanes = only_number(r, 1, 16);
	else if (is(word, "queue"))
		k->queue = only_number(r, 0, 16);
	else if (is(word, "profile"))
		k->counters = only_number(r, 1, UINT16_MAX);
	else if (is(word, "group"))
		read_group(r);
	else if (is(word, "task") && r->words == 1)
		k->task = true;
	else if (is(word, "sycl") && r->words == 1)
		k->sycl = true;
	else
		return false;
	return true;
}

static void split(struct reader *r, char *line)
{
	char *rest;

	r->words = 0;
	for (char *word; (word = strtok_r(line, BLANKS "*,;", &rest)); line = NULL) {
		if (r->words == MOST_WORDS)
			refuse(r, "write one argument or setting on each line");
		r->word[r->words++] = word;
	}
}

static void read_line(struct reader *r, char *line)
{
	bool is_pointer;

	line += strspn(line, BLANKS);
	if (r->kernel.name && !strncasecmp(line, "printf", 6) && strchr(BLANKS "\"(", line[6])) {
		read_format(r, line + 6 + strspn(line + 6, BLANKS));
		return;
	}
	*strchrnul(line, '#') = '\0';
	*(strstr(line, "//") ?: strchr(line, '\0')) = '\0';
	is_pointer = strchr(line, '*');
	split(r, line);
	if (!r->words)
		return;
	if (is(r->word[0], "kernel"))
		begin_kernel(r);
	else if (!r->kernel.name)
		refuse(r, "a description begins with \"kernel NAME\"");
	else if (!read_setting(r))
		read_argument(r, is_pointer);
}

static void check_text(const struct reader *r, const char *line, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (iscntrl((uint8_t)line[i]) && (!line[i] || !strchr(BLANKS, line[i])))
			refuse(r, "this is not plain text; save it as UTF-8");
}

char *description_translate(FILE *file, const char *path, unsigned int version)
{
	struct reader r = { .path = path, .version = version };
	char *line = NULL, *text;
	size_t room = 0;

	list_open(&r.kernels);
	for (ssize_t length; (length = getline(&line, &room, file)) > 0;) {
		bool marked = !r.line++ && !strncmp(line, BYTE_ORDER_MARK, 3);

		check_text(&r, line, (size_t)length);
		read_line(&r, line + (marked ? 3 : 0));
	}
	if (ferror(file))
		err(2, "%s", path);
	if (!r.kernel.name)
		refuse(&r, "there is no kernel; a description begins with \"kernel NAME\"");
	end_kernel(&r);
	list_close(&r.kernels);
	if (asprintf(&text, "%u%s", r.kernels.entries, r.kernels.text) < 0)
		checked(NULL);
	tdestroy(r.names, free);
	free(r.kernels.text);
	free(line);
	return text;
}
