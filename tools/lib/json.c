// SPDX-License-Identifier: MIT
#include "tools/lib/json.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tools/lib/holder.h"
#include "tools/lib/output.h"

static char closing[16]; /* the brackets that are due, innermost last */
static size_t depth;
static bool needs_comma;

static void begin_value(const char *key, const char *start)
{
	if (needs_comma)
		fputs(", ", stdout);
	if (key)
		printf("\"%s\": ", key);
	fputs(start, stdout);
	needs_comma = true;
}

void json_object(const char *key)
{
	begin_value(key, "{");
	closing[depth++] = '}';
	needs_comma = false;
}

void json_array(const char *key)
{
	begin_value(key, "[");
	closing[depth++] = ']';
	needs_comma = false;
}

void json_end(void)
{
	putchar(closing[--depth]);
	needs_comma = depth;
	if (!depth)
		putchar('\n');
}

void json_null(const char *key)
{
	begin_value(key, "null");
}

void json_bool(const char *key, bool value)
{
	begin_value(key, value ? "true" : "false");
}

void json_number(const char *key, int64_t number)
{
	json_number_if(key, true, number);
}

void json_number_if(const char *key, bool known, int64_t number)
{
	if (!known)
		return json_null(key);
	begin_value(key, "");
	printf("%" PRId64, number);
}

void json_real(const char *key, double number)
{
	if (isnan(number))
		return json_null(key);
	begin_value(key, "");
	printf("%.3f", number);
}

void json_text(const char *key, const char *text)
{
	g_autofree char *printable = NULL;

	if (!text || !*text)
		return json_null(key);
	printable = text_printable(text);
	begin_value(key, "\"");
	for (const char *c = printable; *c; c++)
		printf("%s%c", strchr("\"\\", *c) ? "\\" : "", *c);
	putchar('"');
}

void json_board(const struct board_id *id)
{
	json_text("name", id->name);
	json_text("address", id->address);
}

void json_holder(const struct aclhost_info *info)
{
	const struct aclhost_holder *holder = &info->holder;
	struct batch_job job;

	if (!holder->held)
		return json_null("holder");
	job = holder_job(holder);
	json_object("holder");
	json_text("command", holder->command);
	json_number_if("pid", holder->pid, holder->pid);
	json_number("uid", holder->uid);
	json_text("user", holder_user(holder));
	json_text("scheduler", job.scheduler);
	json_text("job", job.id);
	json_number_if("since", info->held_since, (int64_t)info->held_since);
	json_end();
}

static void write_design(struct aclhost_design design)
{
	bool more = false;
	char *rest;

	if (!*design.variant)
		return json_null("design");
	json_object("design");
	json_text("variant", design.variant);
	json_text("hash", design.hash);
	json_array("kernels");
	for (const char *name = strtok_r(design.kernels, ",", &rest); name;
	     name = strtok_r(NULL, ",", &rest)) {
		more = !strcmp(name, "...");
		if (more)
			break;
		json_object(NULL);
		json_text("name", name);
		json_end();
	}
	json_end();
	json_bool("more_kernels", more);
	json_end();
}

void json_card_details(const struct card *card)
{
	int64_t node = card_numa_node(card);

	json_number_if("index", card->index >= 0, card->index);
	json_number_if("numa_node", node >= 0, node);
	json_bool("read_only", card->read_only);
	write_design(card->design);
	json_holder(&card->info);
}

void json_clock(const struct kernel_clock *clock)
{
	json_number_if("measured_clock_khz", clock->measured, clock->measured_khz);
	json_number_if("image_clock_khz", clock->image_khz, clock->image_khz);
}

void json_problem(const char *key, const struct error *error)
{
	g_autofree char *cause = g_strconcat(key, "_cause", NULL);
	g_autofree char *next = g_strconcat(key, "_next", NULL);
	bool plain = !strcmp(key, "problem");

	json_text(key, error ? error_line(error).text : NULL);
	json_text(plain ? "cause" : cause, error ? error->cause : NULL);
	json_text(plain ? "next" : next, error ? error->next : NULL);
}
