// SPDX-License-Identifier: MIT
/*
 * Which cable leads to a board? Each board has a random word in its CABLE_ID,
 * and we look for it over JTAG. A wrong answer would replace another board's
 * image, and take down a link that nobody guards.
 */
#include "mmd/core/program/quartus.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mmd/core/program/other_cards.h"

#define CABLE_VARIABLE "ACL_PCIE_JTAG_CABLE"
#define INDEX_VARIABLE "ACL_PCIE_JTAG_DEVICE_INDEX"
#define FINDER "find_cable.tcl"
#define FINDER_TIMEOUT_S 120
#define MAX_CABLES 128
#define MAX_CHAIN_IDS 16
#define MAX_DEVICE_INDEX 255
/* Set in every ID, by our driver and by the vendor's library. */
#define ID_MARK 0x80000000U

static const char finder_text[] =
#include "build/obj/mmd/core/program/find_cable.h"
	;

struct chain {
	struct cable cable; /* its device is the match, else the last FPGA, else 0 */
	unsigned int fpgas; /* of the board's family */
	bool matches, has_given;
	size_t id_count;
	uint32_t ids[MAX_CHAIN_IDS];
};

struct survey {
	enum aclhost_family_id family;
	unsigned int given;  /* the place that the user gave, or 0 */
	uint32_t id;	     /* the board's; 0 for one that is not on the bus */
	bool sure;	     /* the board has just taken the ID, so its cable cannot show another */
	bool taken;	     /* false without quartus_stp */
	char complaint[200]; /* Quartus's first, about a list that it could not make */
	size_t count;
	struct chain chains[MAX_CABLES];
};

/* text is like "8badf00d @1: 10AX115H1 (0x02E660DD)". */
static void note_device(struct chain *chain, const char *text, const struct survey *survey)
{
	const char *place = strstr(text, " @");
	unsigned int index;
	char *name;

	if (!place || chain->matches)
		return;
	index = (unsigned int)strtoul(place + 2, &name, 10);
	if (isxdigit((unsigned char)*text) && chain->id_count < MAX_CHAIN_IDS)
		chain->ids[chain->id_count++] = (uint32_t)strtoul(text, NULL, 16);
	chain->matches = survey->id && strtoul(text, NULL, 16) == survey->id;
	if (chain->matches || chip_is_of(name + strspn(name, ": "), survey->family)) {
		chain->has_given |= index == survey->given;
		chain->cable.device = index;
		chain->fpgas++;
	}
}

static void read_survey(struct survey *survey, char *output)
{
	static const char device_tag[] = "aclhost-device ";
	struct chain *chain = NULL;

	while (output && survey->count < MAX_CABLES) {
		const char *line = strsep(&output, "\r\n");
		struct chain *next = &survey->chains[survey->count];

		if (sscanf(line, "aclhost-cable %127[^\n]", next->cable.name) == 1) {
			chain = next;
			survey->count++;
		} else if (chain && !strncmp(line, device_tag, strlen(device_tag))) {
			note_device(chain, line + strlen(device_tag), survey);
		} else if (!*survey->complaint) {
			sscanf(line, "aclhost-error %199[^\n]", survey->complaint);
		}
	}
}

static int take_survey(struct survey *survey, const struct workdir *dir, struct error *error)
{
	static const char *const argv[] = { "quartus_stp", "-t", FINDER, NULL };
	struct span script = span_of(finder_text);
	char *output;
	int ret;

	ret = workdir_write(dir, FINDER, script, error);
	if (!ret)
		ret = quartus_run(dir, argv, -1, FINDER_TIMEOUT_S, error);
	if (ret)
		return ret;
	output = quartus_output(dir);
	read_survey(survey, output);
	free(output);
	survey->taken = true;
	return 0;
}

static const struct chain *matching_chain(const struct survey *survey)
{
	for (size_t i = 0; i < survey->count; i++)
		if (survey->chains[i].matches)
			return &survey->chains[i];
	return NULL;
}

/* 0 unless the text is a number from 1 to max. */
static unsigned int small_number(const char *text, unsigned int max)
{
	uint32_t number;

	if (!span_numbers(span_of(text), &number, 1))
		return 0;
	return number <= max ? number : 0;
}

/* By number, by whole name, or by a name that is unique without its " [port]". */
static const struct chain *named_chain(const struct survey *survey, const char *name)
{
	unsigned int number = small_number(name, (unsigned int)survey->count);
	const struct chain *found = NULL;
	size_t length = strlen(name), count = 0;

	if (number)
		return &survey->chains[number - 1];
	for (size_t i = 0; i < survey->count; i++) {
		const char *whole = survey->chains[i].cable.name;

		if (!strncasecmp(whole, name, length) &&
		    (!whole[length] || !strncmp(whole + length, " [", 2))) {
			found = &survey->chains[i];
			count++;
		}
	}
	return count == 1 ? found : NULL;
}

static int refuse(const struct survey *survey, const char *why, struct error *error)
{
	char list[512] = "";

	for (size_t i = 0, used = 0; i < survey->count && used < sizeof(list); i++)
		used += (size_t)snprintf(list + used, sizeof(list) - used, "%s%zu) %s",
					 i ? ", " : "", i + 1, survey->chains[i].cable.name);
	return error_set(error, ENXIO,
			 NEXT_STEP("set " CABLE_VARIABLE " to the board's own, of: %s", list), "%s",
			 why);
}

static bool is_only_board(const struct other_cards *others)
{
	for (size_t i = 0; i < others->count; i++)
		if (!others->cards[i].other_family)
			return false;
	return true;
}

/* Quartus calls a cable of another host's server "USB-Blaster on HOST [PORT]". */
static bool may_be_another_hosts(const struct chain *chain)
{
	for (size_t i = 0; i < chain->id_count; i++)
		if (chain->ids[i] & ID_MARK)
			return true;
	return strstr(chain->cable.name, " on ");
}

static int pick_chain(const struct chain **chain, const struct survey *survey,
		      const struct other_cards *others, const char *name, struct error *error)
{
	const struct chain *match = matching_chain(survey);

	if (!survey->count)
		return error_set(
			error, ENXIO,
			"plug in the board's USB cable, install the udev rule for it, and check with jtagconfig",
			"Quartus sees no JTAG cable");
	if (*name)
		*chain = named_chain(survey, name);
	else
		*chain = match ? match : &survey->chains[0];

	if (!*chain)
		return refuse(survey, "the given JTAG cable is not exactly one of the host's",
			      error);
	if (*chain == match)
		return 0;
	if (match)
		return error_set(error, ENXIO, "give that one, or unset " CABLE_VARIABLE,
				 "the given JTAG cable '%s' is not this board's, which is '%s'",
				 (*chain)->cable.name, match->cable.name);
	if (survey->sure && (*chain)->id_count)
		return error_set(error, ENXIO, "plug in this board's USB cable",
				 "JTAG cable '%s' leads to another board, and none to this one",
				 (*chain)->cable.name);
	if (!*name && (survey->count > 1 || !is_only_board(others)))
		return refuse(survey, "cannot tell which JTAG cable is the board's", error);
	if (!*name && may_be_another_hosts(*chain))
		return refuse(survey, "the only JTAG cable may lead to another host's board",
			      error);
	return 0;
}

static int pick_device(struct cable *cable, const struct chain *chain, struct error *error)
{
	unsigned int given = cable->device;

	*cable = chain->cable;
	if (chain->matches && given && given != cable->device)
		return error_set(error, ENXIO, "unset " INDEX_VARIABLE,
				 "the board is device %u on '%s', not %u", cable->device,
				 cable->name, given);
	if (!chain->matches && !given && chain->fpgas > 1)
		return error_set(error, ENXIO,
				 "set " INDEX_VARIABLE
				 " to the board's place in the list of jtagconfig",
				 "JTAG cable '%s' has %u FPGAs", cable->name, chain->fpgas);
	if (given)
		cable->device = given;
	cable->seen = given ? chain->has_given : chain->fpgas;
	return 0;
}

/* What is not given stays empty or 0. */
static int read_wishes(struct cable *cable, const char *given, struct error *error)
{
	struct span name = span_trim(span_of(given ? given : ""));
	const char *index = getenv(INDEX_VARIABLE);

	*cable = (struct cable){ 0 };
	if (name.size >= sizeof(cable->name) || (name.size && name.data[0] == '-'))
		return error_set(error, EINVAL,
				 "set " CABLE_VARIABLE " to a number or name that jtagconfig lists",
				 "'%.64s' is no JTAG cable", given);
	if (name.size)
		memcpy(cable->name, name.data, name.size);
	if (!index || !*index)
		return 0;
	cable->device = small_number(index, MAX_DEVICE_INDEX);
	if (!cable->device)
		return error_set(error, EINVAL,
				 NEXT_STEP("set it to a number from 1 to %d", MAX_DEVICE_INDEX),
				 INDEX_VARIABLE " is '%.64s'", index);
	return 0;
}

static bool shows(const struct chain *chain, const struct other_card *card)
{
	for (size_t i = 0; card->cable_id && i < chain->id_count; i++)
		if (chain->ids[i] == card->cable_id)
			return true;
	return false;
}

static bool is_elsewhere(const struct survey *survey, const struct chain *chain,
			 const struct other_card *card)
{
	if (card->other_family)
		return true;
	for (size_t i = 0; i < survey->count; i++)
		if (shows(&survey->chains[i], card))
			return true;
	if (!survey->taken || !card->healthy)
		return false;
	/* Even if we do not know its ID, its cable would show one. */
	return card->cable_id || (card->has_register && !chain->id_count);
}

/* The user's word for a cable must not get round another board's claim or guard. */
static int rule_out_others(const struct survey *survey, const struct chain *chain,
			   const struct other_cards *others, struct error *error)
{
	const struct other_card *doubt = NULL, *idle = NULL;

	for (size_t i = 0; i < others->count; i++) {
		const struct other_card *card = &others->cards[i];

		if (shows(chain, card))
			return error_set(error, EBUSY, "give the cable of the board that you mean",
					 "JTAG cable '%s' leads to %s, which is %s",
					 chain->cable.name, card->id.name,
					 *card->use ? card->use : "another board");
		if (is_elsewhere(survey, chain, card))
			continue;
		if (*card->use)
			doubt = card;
		else if (card->healthy && card->has_register)
			idle = card;
	}
	/* It would lose its link without a guard, and quartus_stp could have told. */
	if (!doubt && idle)
		return error_set(error, ENXIO, "put quartus_stp on PATH to tell cables apart",
				 "JTAG cable '%s' may lead to %s", chain->cable.name,
				 idle->id.name);
	if (!doubt)
		return 0;
	return error_set(
		error, EBUSY,
		NEXT_STEP("%s%s",
			  survey->taken ? "" : "put quartus_stp on PATH to tell cables apart, or ",
			  *doubt->id.name ? "try again when that board is free and open to you"
					  : "end its work and unbind it"),
		"JTAG cable '%s' may lead to %s, which is %s", chain->cable.name,
		other_card_label(doubt), doubt->use);
}

/* cable has the user's wishes at first. */
static int choose(struct cable *cable, const struct survey *survey,
		  const struct other_cards *others, struct error *error)
{
	/* Without quartus_stp there is only the user's word to go by. */
	const struct chain given = { .cable = *cable }, *chain = &given;
	int ret = survey->taken ? pick_chain(&chain, survey, others, cable->name, error) : 0;

	if (!ret && !chain->matches)
		ret = rule_out_others(survey, chain, others, error);
	return ret ? ret : pick_device(cable, chain, error);
}

int cable_find(struct cable *cable, const struct board *board, enum aclhost_family_id family,
	       const char *given, const struct workdir *dir, struct error *error)
{
	struct other_cards others = { 0 };
	struct survey survey = { .family = family };
	int ret = read_wishes(cable, given ? given : getenv(CABLE_VARIABLE), error);

	if (ret)
		return ret;
	survey.given = cable->device;
	survey.sure = board && board_mark(board, &survey.id);
	ret = take_survey(&survey, dir, error);
	if (ret == -ENOENT && cable->name[0])
		ret = 0;
	if (!ret && !matching_chain(&survey))
		ret = other_cards_find(&others, board, family, error);
	if (!ret)
		ret = choose(cable, &survey, &others, error);
	if (ret == -ENXIO && *survey.complaint)
		error_prefix(error, "quartus_stp said '%s', and ", survey.complaint);
	free(others.cards);
	return ret;
}
