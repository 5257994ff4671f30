// SPDX-License-Identifier: MIT
/* aclhost doctor */
#include "tools/cmd/doctor/doctor.h"

#include <errno.h>
#include <stdlib.h>

#include "tools/cmd/doctor/designs.h"
#include "tools/command.h"

static const char *given_kernel, *given_exe;

static void examine(struct doctor *doctor)
{
	struct error error;

	if (inventory_take(&doctor->inventory, &error)) {
		finding_add_error(doctor, FINDING_PROBLEM, "no-sysfs", NULL, &error);
	} else {
		check_choice(doctor);
		check_bus(doctor);
		check_driver(doctor);
	}
	if (doctor->file)
		given_files_add(doctor, doctor->file, false);
	/* First, because the runtime decides which designs will do. */
	check_software(doctor);
	check_boards(doctor);
	given_files_close(doctor);
	finding_add(
		doctor, FINDING_NOTE, "aocx-only", NULL,
		"The boards take only precompiled aocx files (clCreateProgramWithBinary): no source, and no SPIR or SPIR-V.");
}

static int run(char *const *operands, struct error *error)
{
	struct doctor doctor = { .file = operands[0], .kernel = given_kernel, .exe = given_exe };
	size_t problems;

	examine(&doctor);
	if (as_json)
		findings_print_json(&doctor);
	else
		findings_print_text(&doctor);

	problems = findings_count(&doctor, FINDING_PROBLEM);
	free(doctor.findings);
	free(doctor.chosen);
	inventory_free(&doctor.inventory);
	if (problems)
		return error_set(error, EIO, NULL, "%zu problem%s found", problems,
				 plural(problems));
	return 0;
}

static int check_usage(char *const *operands, struct error *error)
{
	if (given_kernel && !operands[0])
		return error_set(error, EINVAL, "give the aocx",
				 "--kernel needs a file to look in");
	return 0;
}

const struct command doctor_command = {
	.name = "doctor",
	.operands = { "[FILE]" },
	.summary = "Find out why an OpenCL program cannot use a board",
	.details = "Checks the card, the module, the node, the board, every .fcd, the ICD "
		   "entries, the runtime, the environment and the aocx FILE, and gives each "
		   "finding's cause and next step. Run it as the program runs: same user, "
		   "environment and container. It needs no root and changes nothing. The exit "
		   "status is 1 if there is a problem.",
	.examples = "aclhost doctor\n"
		    "aclhost doctor vector_add.aocx --kernel vector_add --exe ./host\n"
		    "aclhost doctor --json | jq -r '.findings[] | select(.severity == \"problem\").id'\n",
	.options = {
		{ "kernel", "NAME", "Check that FILE has this kernel.", .text = &given_kernel },
		{ "exe", "PROGRAM", "Check which board library this program loads, and the images in a SYCL program.",
		  .text = &given_exe },
		JSON_OPTION,
	},
	.check_usage = check_usage,
	.run = run,
};
