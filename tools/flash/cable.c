// SPDX-License-Identifier: MIT
/* Making sure that a cable leads to the board whose flash is to be written, and to no other. */
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "tools/flash/flash.h"
#include "tools/inventory.h"

#define LIST_TIMEOUT_S 120
#define KIT_CONTROLLER "5M*2210Z*"

/* Places count from 1; 0 is none. */
struct devices {
	unsigned int count;
	unsigned int fpga, controller;
	char names[300];
};

static void add_device(struct devices *devices, const struct flash_job *job, const char *name)
{
	size_t used = strlen(devices->names);
	unsigned int place = ++devices->count;

	if (!fnmatch(job->type->fpga, name, 0) && (!devices->fpga || place == job->cable.device))
		devices->fpga = place;
	if (!fnmatch(KIT_CONTROLLER, name, 0))
		devices->controller = place;
	snprintf(devices->names + used, sizeof(devices->names) - used, "%s%s", used ? ", " : "",
		 name);
}

/* jtagconfig prints "1) CABLE", then "  IDCODE   NAMES" for each device. */
static void read_devices(struct devices *devices, struct flash_job *job, char *output)
{
	struct cable *cable = &job->cable;
	bool ours = false;

	while (output) {
		const char *line = strsep(&output, "\r\n");
		char number[9], name[sizeof(cable->name)];

		if (sscanf(line, "%8[0-9]) %127[^\n]", number, name) == 2) {
			ours = !strcasecmp(cable->name, name) || !strcmp(cable->name, number);
			if (ours)
				memcpy(cable->name, name, sizeof(name));
		} else if (ours && sscanf(line, " %8[0-9A-F]%*[ ]%127[^\n]", number, name) == 2 &&
			   strlen(number) == sizeof(number) - 1) {
			add_device(devices, job, name);
		}
	}
}

static int choose_target(struct flash_job *job, const struct devices *devices, struct error *error)
{
	bool kit_chain = devices->count == 2 && devices->fpga == 1 && devices->controller == 2;

	if (!devices->fpga || (flash_uses_kit_chain(job) && !kit_chain))
		return error_set(
			error, ENXIO,
			"jtagconfig shows %s on cable %s, which is not the chain of the %s; check the cable, and the board's power and JTAG switches",
			devices->count ? devices->names : "no device", job->cable.name,
			job->type->title);
	job->target = devices->fpga;
	if (flash_uses_kit_chain(job))
		job->target = devices->controller;
	else if (job->kind == FLASH_POF && devices->count == 2)
		job->target = devices->fpga == 1 ? 2 : 1;
	else if (job->kind == FLASH_POF && devices->count > 2)
		return error_set(
			error, ENXIO,
			"cannot tell which of the %u devices on cable %s takes a .pof; give a chain description (.cdf)",
			devices->count, job->cable.name);
	return 0;
}

static int check_chain(struct flash_job *job, struct error *error)
{
	static const char *const argv[] = { "jtagconfig", NULL };
	struct devices devices = { 0 };
	int ret = quartus_run(&job->dir, argv, -1, LIST_TIMEOUT_S, error);
	char *output;

	if (ret)
		return ret;
	output = quartus_output(&job->dir);
	read_devices(&devices, job, output);
	free(output);
	return choose_target(job, &devices, error);
}

/* Returns 1 if the card is on the job's cable. Only its holder can find that out. */
static int is_on_cable(const struct flash_job *job, const struct card *card, struct error *error)
{
	struct board board;
	struct cable cable;
	int ret = inventory_open(&board, card->id.address, error);

	if (ret)
		return ret;
	ret = board_claim(&board, BOARD_CLAIM_WAIT_MS, error);
	if (!ret)
		ret = cable_identify(&cable, &board, &job->dir, error);
	board_close(&board);
	return ret > 0 ? !strcmp(cable.name, job->cable.name) : ret;
}

static bool could_be_mistaken(const struct flash_job *job, const struct card *card)
{
	const char *description = card_has_info(card) ? card->info.description : card->model;

	if (job->board && !strcmp(card->id.address, job->board->id.address))
		return false;
	return !description || strstr(description, job->type->family);
}

static int rule_out(const struct flash_job *job, const struct card *card, struct error *error)
{
	struct error cause;
	int ret = is_on_cable(job, card, &cause);

	if (ret < 0)
		return error_set(error, -ret, "cable %s may lead to another board: %s",
				 job->cable.name, cause.text);
	if (ret)
		return error_set(
			error, EBUSY,
			"cable %s leads to %s, which is on the bus; flash that by its name, or give another cable",
			job->cable.name, card->id.name);
	return 0;
}

static bool cable_is_proven(const struct flash_job *job)
{
	struct error ignored;
	struct cable cable;

	return job->board && cable_identify(&cable, job->board, &job->dir, &ignored) > 0 &&
	       !strcmp(cable.name, job->cable.name);
}

/* The user's word for a cable must not get round another board's claim or guard. */
static int rule_out_others(const struct flash_job *job, struct error *error)
{
	struct inventory inventory;
	bool first = true;
	int ret = inventory_take(&inventory, error);

	for (size_t i = 0; !ret && i < inventory.count; i++) {
		if (!could_be_mistaken(job, &inventory.cards[i]))
			continue;
		if (first && cable_is_proven(job))
			break;
		first = false;
		ret = rule_out(job, &inventory.cards[i], error);
	}
	inventory_free(&inventory);
	return ret;
}

int flash_find_cable(struct flash_job *job, const char *given, struct error *error)
{
	int ret = given ? cable_find_given(&job->cable, job->board, &job->dir, given, error)
			: cable_find(&job->cable, job->board, &job->dir, error);

	if (!ret)
		ret = check_chain(job, error);
	return ret ?: rule_out_others(job, error);
}
