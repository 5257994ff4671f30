// SPDX-License-Identifier: MIT
#include "mmd/core/select.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define BLANKS " \t\r\n"
#define ITEM_SIZE PATH_MAX /* so a cut item matches no board */

static void copy_trimmed(char item[ITEM_SIZE], const char *start, const char *end)
{
	start += strspn(start, BLANKS);
	while (end > start && strchr(BLANKS, end[-1]))
		end--;
	snprintf(item, ITEM_SIZE, "%.*s", (int)(end - start), start);
}

/* Negative unless the item is all digits. */
static int number_of(const char *item)
{
	int number = 0;

	for (; *item; item++) {
		if (*item < '0' || *item > '9')
			return -1;
		number = number < INT_MAX / 10 ? number * 10 + (*item - '0') : INT_MAX;
	}
	return number;
}

bool board_id_matches(const struct board_id *id, const char *given)
{
	const char *after_domain = strchr(id->address, ':');
	char item[ITEM_SIZE], buffer[BOARD_NAME_SIZE];
	const char *name;
	struct stat node;

	copy_trimmed(item, given, strchr(given, '\0'));
	/* By the device's number, so that neither a link nor a renamed device file can mislead. */
	if (strchr(item, '/'))
		return !stat(item, &node) && S_ISCHR(node.st_mode) &&
		       scan_owns_device(id, node.st_rdev);
	name = board_current_name(item, buffer);
	return *name && (!strcasecmp(name, id->name) || !strcasecmp(name, id->address) ||
			 (after_domain && !strcasecmp(name, after_domain + 1)));
}

int board_index_of(const char *given)
{
	char item[ITEM_SIZE];
	const char *digits;

	copy_trimmed(item, given, strchr(given, '\0'));
	digits = strncasecmp(item, "acl", strlen("acl")) ? item : item + strlen("acl");
	return *digits ? number_of(digits) : -1;
}

bool means_all_boards(const char *given)
{
	char item[ITEM_SIZE] = "";

	if (given)
		copy_trimmed(item, given, strchr(given, '\0'));
	return !strcasecmp(item, "all");
}

static int find_item(const struct board_id *ids, int count, const char *item, struct error *error)
{
	int index = board_index_of(item), matches = 0, found = 0;

	for (int i = 0; i < count; i++) {
		if (board_id_matches(&ids[i], item)) {
			found = i;
			matches++;
		}
	}
	if (!matches && index >= 0 && index < count)
		return index;
	if (matches > 1)
		return error_set(error, EINVAL, "give the PCI domain too",
				 "%s: %d boards are at %.64s, so no board is listed",
				 VISIBLE_VARIABLE, matches, item);
	if (!matches)
		return error_set(
			error, ENOENT,
			"give names, device files or PCI addresses from 'aclhost list', or indexes from 0, with commas between",
			"%s: '%.64s' is not among the boards that this process may open (it may open %d), so no board is listed",
			VISIBLE_VARIABLE, item, count);
	return found;
}

static bool is_among(const struct board_id *id, const struct board_id *ids, int count)
{
	for (int i = 0; i < count; i++)
		if (!board_id_compare(id, &ids[i]))
			return true;
	return false;
}

static int choose(struct board_id *chosen, const struct board_id *ids, int count, const char *list,
		  struct error *error)
{
	int taken = 0;

	while (*list) {
		const char *end = strchrnul(list, ',');
		char item[ITEM_SIZE];
		int index;

		copy_trimmed(item, list, end);
		list = *end ? end + 1 : end;
		if (!*item && !list[strspn(list, BLANKS ",")])
			break;
		/* As in "$unset,1", which would put board 1 in the place of another. */
		if (!*item)
			return error_set(error, EINVAL, "fill it in, or remove its comma",
					 "%s has an empty item, so no board is listed",
					 VISIBLE_VARIABLE);
		index = find_item(ids, count, item, error);
		if (index < 0)
			return index;
		if (!is_among(&ids[index], chosen, taken))
			chosen[taken++] = ids[index];
	}
	return taken;
}

int visible_select(struct board_id *ids, int count, const char *list, struct error *error)
{
	struct board_id *chosen;
	int taken;

	if (!list || means_all_boards(list))
		return count;
	chosen = calloc((size_t)count + 1, sizeof(*chosen));
	if (!chosen)
		return error_set(error, ENOMEM, "end other programs, and try again",
				 "not enough host memory to choose boards");
	taken = choose(chosen, ids, count, list, error);
	for (int i = 0; i < taken; i++)
		ids[i] = chosen[i];
	free(chosen);
	return taken;
}

int visible_free_count(const char *value, struct error *error)
{
	char item[ITEM_SIZE] = "", rest[ITEM_SIZE];
	const char *colon;

	if (value)
		copy_trimmed(item, value, strchr(value, '\0'));
	if (strncasecmp(item, "free", strlen("free")) != 0)
		return 0;
	colon = item + strlen("free") + strspn(item + strlen("free"), BLANKS);
	if (!*colon)
		return 1;
	copy_trimmed(rest, colon + 1, strchr(colon, '\0'));
	if (*colon == ':' && number_of(rest) > 0)
		return number_of(rest);
	return error_set(
		error, EINVAL, "correct it",
		"%s='%.64s' is neither 'free' nor 'free:N' with N from 1, so no board is listed",
		VISIBLE_VARIABLE, item);
}

int visible_wait_seconds(const char *value, struct error *error)
{
	char item[ITEM_SIZE] = "";

	if (value)
		copy_trimmed(item, value, strchr(value, '\0'));
	if (!*item)
		return -ENOENT;
	if (number_of(item) >= 0 && number_of(item) <= MAX_WAIT_SECONDS)
		return number_of(item);
	return error_set(error, EINVAL, "correct it", "%s='%.64s' is not a number from 0 to %d",
			 WAIT_VARIABLE, item, MAX_WAIT_SECONDS);
}

int visible_limit(int count, const char *value, struct error *error)
{
	char item[ITEM_SIZE] = "";
	int limit;

	if (value)
		copy_trimmed(item, value, strchr(value, '\0'));
	if (!*item)
		return count;
	limit = number_of(item);
	if (limit < 0)
		return error_set(error, EINVAL, "unset it",
				 "%s='%.64s' is not a number of boards, so it is ignored",
				 OVERRIDE_VARIABLE, item);
	return limit < count ? limit : count;
}
