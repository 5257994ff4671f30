// SPDX-License-Identifier: MIT
/* The chips on a JTAG cable, as jtagconfig lists them. */
#include "mmd/core/program/quartus.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIST_TIMEOUT_S 120
#define COMPLAINT_SIZE 200

bool chip_is_of(const char *name, enum aclhost_family_id family)
{
	const char *start = family == ACLHOST_FAMILY_ARRIA10 ? "10A" : "1S";

	return !strncmp(name, start, strlen(start));
}

static void add_chip(struct chips *chips, const char *name)
{
	size_t used = strlen(chips->all);

	if (chips->count < MAX_CHIPS)
		snprintf(chips->names[chips->count++], CHIP_NAME_SIZE, "%s", name);
	snprintf(chips->all + used, sizeof(chips->all) - used, "%s%s", used ? ", " : "", name);
}

/* jtagconfig prints "1) CABLE", then "  IDCODE   NAMES" for each device, or else a complaint. */
static void read_chips(struct cable *cable, struct chips *chips, char complaint[COMPLAINT_SIZE],
		       char *output)
{
	bool ours = false;

	while (output) {
		const char *line = strsep(&output, "\r\n");
		char number[9], name[sizeof(cable->name)];

		if (sscanf(line, "%8[0-9]) %127[^\n]", number, name) == 2) {
			ours = !strcasecmp(cable->name, name) || !strcmp(cable->name, number);
			if (ours)
				memcpy(cable->name, name, sizeof(name));
		} else if (ours && sscanf(line, " %8[0-9A-F]", number) == 1 &&
			   strlen(number) == sizeof(number) - 1) {
			/* A chip that Quartus does not know may have only its ID code. */
			add_chip(chips, sscanf(line, " %*s %127[^\n]", name) == 1 ? name : number);
		} else if (ours && !*complaint) {
			sscanf(line, " %199[^\n]", complaint);
		}
	}
}

int cable_list_chips(struct cable *cable, struct chips *chips, const struct workdir *dir,
		     struct error *error)
{
	static const char *const argv[] = { "jtagconfig", NULL };
	int ret = quartus_run(dir, argv, -1, LIST_TIMEOUT_S, error);
	char complaint[COMPLAINT_SIZE] = "", *output;

	*chips = (struct chips){ 0 };
	if (ret)
		return ret;
	output = quartus_output(dir);
	read_chips(cable, chips, complaint, output);
	free(output);
	if (chips->count || !*complaint)
		return 0;
	return error_set(
		error, ENXIO,
		NEXT_STEP(
			"%s, until jtagconfig lists the cable's devices",
			strcasestr(complaint, "permission")
				? "plug the cable in again for udev to give it to the group " ACLHOST_GRANT_NAME
				  ", and end any jtagd of a user outside that group"
				: "remove that cause"),
		"jtagconfig says of cable %s: %s", cable->name, complaint);
}

int cable_confirm(struct cable *cable, enum aclhost_family_id family, const struct workdir *dir,
		  struct error *error)
{
	unsigned int given = cable->device, fpgas = 0;
	struct chips chips;
	int ret;

	if (cable->seen)
		return 0;
	ret = cable_list_chips(cable, &chips, dir, error);
	if (ret)
		return ret;
	for (unsigned int place = 1; place <= chips.count; place++) {
		if (chip_is_of(chips.names[place - 1], family) && (!given || place == given)) {
			cable->device = place;
			fpgas++;
		}
	}
	if (fpgas == 1)
		return 0;
	return error_set(
		error, ENXIO,
		given || fpgas ? "set ACL_PCIE_JTAG_DEVICE_INDEX to the board's place in that list"
			       : "check the cable, and the board's power and JTAG switches",
		"jtagconfig shows %s on cable %s, but the board is %s",
		chips.count ? chips.all : "no device", cable->name, family_title(family));
}
