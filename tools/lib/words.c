// SPDX-License-Identifier: MIT
#include "tools/lib/words.h"

#include <inttypes.h>
#include <time.h>

#include "tools/lib/holder.h"
#include "tools/lib/say.h"

struct line holder_text(const struct aclhost_holder *holder)
{
	struct line line = { "" };

	if (holder->held)
		board_holder_text(holder, line.text);
	return line;
}

struct line held_by_text(const struct card *card)
{
	struct line holder = holder_text(&card->info.holder);

	if (!*holder.text)
		return holder;
	return line_format("%s by %s", card->state == CARD_HELD ? "" : ", held", holder.text);
}

static void add_fact(struct line *line, const char *name, const char *value)
{
	if (*value)
		*line = line_format("%s%s%s %s", line->text, *line->text ? ", " : "", name, value);
}

static struct line place_and_design(const struct card *card)
{
	int64_t node = card_numa_node(card);
	struct line line = { "" };

	if (card->index >= 0)
		add_fact(&line, "index", line_format("%d", card->index).text);
	if (node >= 0)
		add_fact(&line, "NUMA node", line_format("%" PRId64, node).text);
	if (card_has_info(card) && !*card->design.variant)
		add_fact(&line, "design", "not known");
	add_fact(&line, "variant", card->design.variant);
	add_fact(&line, "design", card->design.hash);
	add_fact(&line, "kernels", card->design.kernels);
	return line;
}

static struct line holder_details(const struct aclhost_info *info)
{
	struct batch_job job = holder_job(&info->holder);
	time_t since = (time_t)info->held_since;
	struct line line = { "" };
	char date[32] = "";

	if (since)
		strftime(date, sizeof(date), "%F %T", localtime(&since));
	add_fact(&line, "user", holder_user(&info->holder).text);
	add_fact(&line, line_format("%s job", job.scheduler).text, job.id);
	add_fact(&line, "since", date);
	return line;
}

void print_below_row(const char *text)
{
	if (*text)
		say("    %s", text);
}

void print_card_details(const struct card *card)
{
	print_below_row(place_and_design(card).text);
	if (card->info.holder.held)
		print_below_row(holder_details(&card->info).text);
}

struct line clock_text(const struct kernel_clock *clock)
{
	struct line found = line_format("%u kHz", clock->measured_khz);

	if (!clock->image_khz)
		return found;
	return line_format("%s; the image needs %u kHz", found.text, clock->image_khz);
}
