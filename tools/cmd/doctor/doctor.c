// SPDX-License-Identifier: MIT
/* aclhost doctor */
#include "tools/cmd/doctor/doctor.h"

#include <errno.h>

#include "tools/cmd/doctor/child.h"
#include "tools/command.h"
#include "tools/lib/string_list.h"

static const char *given_kernel, *given_exe;

static void check_software(struct doctor *doctor)
{
	const unsigned int earlier_findings = findings_total();
	g_autoptr(GPtrArray) libraries = libraries_new();
	g_autoptr(GPtrArray) support = strings_new();
	struct software software = {
		.doctor = doctor,
		.severity = PROBLEM,
		.card_problems = findings_count(PROBLEM),
		.opencl = ICD_LOADER,
		.support = support,
		.libraries = libraries,
	};

	check_variables(&software);
	if (doctor->exe)
		check_exe(&software);
	check_fcds(&software);
	check_icd_entries(&software);
	check_runtime(&software);
	findings_checked(GROUP_ENVIRONMENT, true);
	findings_checked(GROUP_LIBRARIES, !child_distrusted());
	findings_checked(GROUP_PROGRAM, !child_distrusted() && doctor->exe);
	if (!child_distrusted())
		return;
	/* Root could try nothing, so what the checks made of that is no finding about the host. */
	findings_keep(earlier_findings);
	findings_checked(GROUP_RUNTIME, false);
	finding_add(
		PROBLEM, ID_ENV_ROOT,
		"run 'aclhost doctor' without sudo, as the user whose program fails",
		"the software was not checked, because that would run code from %s as root, and another user can change that file",
		child_distrusted());
}

static void check_all(const char *file)
{
	struct doctor doctor = { .kernel = given_kernel, .exe = given_exe };
	struct error error;

	images_init(&doctor);
	if (inventory_take(&doctor.inventory, &error))
		finding_add_error(PROBLEM, ID_NO_SYSFS, NULL, &error);
	else
		check_cards(&doctor);
	if (file)
		images_add(&doctor, file, false);
	/* Before the designs, because the runtime decides which of them will do. */
	check_software(&doctor);
	check_images(&doctor);
	check_boards(&doctor);
	findings_checked(GROUP_CARDS, true);
	findings_checked(GROUP_BOARDS, doctor.chosen_count);
	findings_checked(GROUP_FILE, doctor.images->len);
	note_add(
		ID_AOCX_ONLY,
		"The boards take only precompiled aocx files (clCreateProgramWithBinary): no source, and no SPIR or SPIR-V.");

	images_free(&doctor);
	g_free(doctor.chosen);
	inventory_free(&doctor.inventory);
}

static int run(char *const *operands, struct error *error)
{
	unsigned int problems;

	check_all(operands[0]);
	if (as_json)
		findings_print_json();
	else
		findings_print_text();
	problems = findings_count(PROBLEM);
	/* The text has ended with the count. */
	if (problems && !as_json)
		return error_set(error, EIO, NULL, "%s", "");
	if (problems)
		return error_set(error, EIO, NULL, "%u problem%s found", problems,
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
	.details = "Checks the card, the module, the device file, the board, every .fcd, the ICD "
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
