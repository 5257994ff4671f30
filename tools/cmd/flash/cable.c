// SPDX-License-Identifier: MIT
/* Checking that a cable's chain is the board's, and choosing the device that writes the flash. */
#include <errno.h>
#include <fnmatch.h>
#include <glib.h>
#include <stdio.h>

#include "tools/cmd/flash/flash.h"

#define KIT_CONTROLLER "5M*2210Z*"

/* Places count from 1; 0 is none. */
struct devices {
	struct chips chips;
	unsigned int fpga, fpgas, controller;
};

static void find_places(struct devices *devices, const struct flash_job *job)
{
	for (unsigned int place = 1; place <= devices->chips.count; place++) {
		const char *name = devices->chips.names[place - 1];

		if (!fnmatch(job->type->fpga, name, 0) &&
		    (!job->cable.device || place == job->cable.device)) {
			devices->fpga = place;
			devices->fpgas++;
		}
		if (!fnmatch(KIT_CONTROLLER, name, 0))
			devices->controller = place;
	}
}

/* A MAX V, II or 10, and not such a chip as the debug port of an SoC's processor. */
static bool may_control_flash(const char *name)
{
	return g_str_has_prefix(name, "5M") || g_str_has_prefix(name, "EPM") ||
	       g_str_has_prefix(name, "10M");
}

static void describe_route(struct flash_job *job, const struct devices *devices)
{
	bool fpga = job->target == devices->fpga;
	char names[sizeof(devices->chips.all)], target[CHIP_NAME_SIZE];

	text_escape(names, sizeof(names), devices->chips.all);
	text_escape(target, sizeof(target), devices->chips.names[job->target - 1]);
	if (job->kind == FLASH_CDF)
		snprintf(job->route, sizeof(job->route),
			 " The .cdf chooses among the chips on that cable: %s.", names);
	else
		snprintf(job->route, sizeof(job->route),
			 " The %s is written through device %u, the %s, which is %s.",
			 job->kind == FLASH_JIC ? ".jic" : ".pof", job->target, target,
			 fpga ? "the FPGA" : "not the FPGA but the chip beside it");
}

static bool is_chain_of(const struct kit_layout *kit, const struct devices *devices)
{
	return devices->chips.count == 2 && devices->fpga == kit->fpga &&
	       devices->controller == kit->controller;
}

static int choose_target(struct flash_job *job, const struct devices *devices, struct error *error)
{
	bool may_be_twin = job->card != CARD_KIT && kit_layout_of(job->type);
	const struct chips *chips = &devices->chips;

	if (!devices->fpga || (job->kit && !is_chain_of(job->kit, devices)))
		return error_set(
			error, ENXIO,
			NEXT_STEP("check the cable, and the board's power and JTAG switches%s",
				  may_be_twin ? ", or run 'aclhost adopt' if it is another card"
					      : ""),
			"jtagconfig shows %s on cable %s, which is not the chain of the %s",
			chips->count ? chips->all : "no device", job->cable.name, job->type->title);
	if (devices->fpgas > 1)
		return error_set(
			error, ENXIO,
			"set ACL_PCIE_JTAG_DEVICE_INDEX to the board's place in the list of jtagconfig",
			"cable %s has %u FPGAs", job->cable.name, devices->fpgas);
	job->target = devices->fpga;
	if (job->kit) {
		job->target = devices->controller;
	} else if (job->kind == FLASH_POF && chips->count > 1) {
		job->target = devices->fpga == 1 ? 2 : 1;
		if (chips->count > 2 || !may_control_flash(chips->names[job->target - 1]))
			return error_set(error, ENXIO, "give a chain description (.cdf) or a .jic",
					 "cannot tell which chip on cable %s takes a .pof, of: %s",
					 job->cable.name, chips->all);
	}
	describe_route(job, devices);
	return 0;
}

int flash_find_cable(struct flash_job *job, const char *given, struct error *error)
{
	struct devices devices = { 0 };
	int ret = cable_find(&job->cable, job->board, job->type->family, given, &job->dir, error);

	if (!ret)
		ret = cable_list_chips(&job->cable, &devices.chips, &job->dir, error);
	if (ret)
		return ret;
	find_places(&devices, job);
	return choose_target(job, &devices, error);
}
