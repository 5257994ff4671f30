// SPDX-License-Identifier: MIT
#include "tools/lib/output.h"

#include <ctype.h>
#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>
#include <unistd.h>

#include "mmd/core/clock.h"

#define REDRAW_US 100000
#define ERASE_LINE "\r\033[K"

char *text_printable(const char *text)
{
	size_t size = strlen(text) * strlen("\\xNN") + 1;
	char *escaped = g_malloc(size);

	text_escape(escaped, size, text);
	return escaped;
}

/* Up to the next blank, or for a quotation up to the first blank after it. */
static int word_length(const char *text)
{
	const char *end = text;

	if (*text == '\'' || *text == '"')
		do
			end = strchr(end + 1, *text);
		while (end && isalnum((unsigned char)end[1]));
	end = end ?: text;
	return (int)(end + strcspn(end, " \n") - text);
}

void print_wrapped(FILE *out, int column, int indent, const char *text)
{
	const char *quote_end = text;
	bool line_is_new = true;

	while (*text) {
		const bool in_quote = text < quote_end;
		int length = word_length(text);

		if (!in_quote && indent + length > TEXT_WIDTH)
			quote_end = text + length;
		if (text < quote_end)
			length = (int)strcspn(text, " \n");
		if (!line_is_new && column + 1 + length + (text < quote_end ? 2 : 0) > TEXT_WIDTH) {
			fprintf(out, "%s\n%*s", in_quote ? " \\" : "", indent, "");
			column = indent;
			line_is_new = true;
		}
		column += fprintf(out, "%s%.*s", line_is_new ? "" : " ", length, text);
		text += length;
		line_is_new = *text == '\n';
		if (*text && *text++ == '\n')
			column = fprintf(out, "\n\n%*s", indent, "") - 2;
	}
	fputc('\n', out);
}

void print_line(FILE *out, const char *prefix, const char *text)
{
	if (isatty(fileno(out)))
		print_wrapped(out, fprintf(out, "%s", prefix), 2, text);
	else
		fprintf(out, "%s%s\n", prefix, text);
}

bool has_terminal(void)
{
	return isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

static bool agrees(void)
{
	char line[256], word[8], more;

	fputs("Go on? [y/N] ", stderr);
	return fgets(line, sizeof(line), stdin) && sscanf(line, "%7s %c", word, &more) == 1 &&
	       (!strcasecmp(word, "y") || !strcasecmp(word, "yes"));
}

int confirm(const char *warning, bool yes, struct error *error)
{
	print_line(stderr, "", warning);
	if (yes)
		return 0;
	if (!has_terminal())
		return error_set(error, ENOTTY, "add --yes to go on",
				 "there is no terminal to ask on");
	return agrees() ? 0 : error_set(error, ECANCELED, NULL, "cancelled; nothing was changed");
}

static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB" };

static const char *skip_blanks(const char *text)
{
	return text + strspn(text, " \t\r\n");
}

static bool take_letter(const char **text, char capital)
{
	bool found = toupper((unsigned char)**text) == capital;

	*text += found;
	return found;
}

bool size_parse(const char *text, uint64_t *size)
{
	size_t shift = 0;
	char *end;

	text = skip_blanks(text);
	errno = 0;
	*size = strtoumax(text, &end, 10);
	if (!isdigit((unsigned char)*text) || errno)
		return false;

	text = skip_blanks(end);
	for (size_t unit = 1; unit < ARRAY_SIZE(units) && !shift; unit++)
		if (take_letter(&text, units[unit][0]))
			shift = 10 * unit;
	if (shift)
		take_letter(&text, 'I');
	take_letter(&text, 'B');
	return !*skip_blanks(text) && !__builtin_mul_overflow(*size, (uint64_t)1 << shift, size);
}

long count_parse(const char *text, long most)
{
	char *end;
	long count = strtol(text, &end, 10);

	return count >= 1 && count <= most && !*skip_blanks(end) ? count : 0;
}

struct size_text size_format(uint64_t size)
{
	struct size_text result;
	size_t unit = 0;

	for (; size && size % KIB == 0 && unit + 1 < ARRAY_SIZE(units); unit++)
		size /= KIB;
	snprintf(result.text, sizeof(result.text), "%" PRIu64 " %s", size, units[unit]);
	return result;
}

static void draw_bar(const struct progress *progress)
{
	static const char full[] = "##############################";
	const int width = sizeof(full) - 1;
	struct aclhost_info info;
	struct error ignored;
	int percent;

	if (progress->watched.fd < 0 || board_query(&progress->watched, &info, &ignored) ||
	    !info.bitstream_sent)
		return;
	percent = (int)MIN(100, info.bitstream_sent * 100ULL / progress->total);
	fprintf(stderr, " [%-*.*s] %d%%", width, width * percent / 100, full, percent);
}

static void *draw(void *arg)
{
	struct progress *progress = arg;
	int64_t start = clock_ms();

	while (progress->running) {
		int seconds = (int)((clock_ms() - start) / 1000);

		fprintf(stderr, ERASE_LINE "%s %d:%02d", progress->label, seconds / 60,
			seconds % 60);
		draw_bar(progress);
		usleep(REDRAW_US);
	}
	fputs(ERASE_LINE, stderr);
	return NULL;
}

void progress_start(struct progress *progress, const char *label, const struct board_id *id,
		    size_t total)
{
	struct error ignored;

	*progress = (struct progress){ .label = label, .watched.fd = -1, .total = total };
	if (!isatty(STDERR_FILENO))
		return;
	if (id && total)
		board_open(&progress->watched, id, &ignored);
	progress->running = true;
	if (pthread_create(&progress->thread, NULL, draw, progress))
		progress->running = false;
}

void progress_stop(struct progress *progress)
{
	if (atomic_exchange(&progress->running, false))
		pthread_join(progress->thread, NULL);
	board_close(&progress->watched);
}
