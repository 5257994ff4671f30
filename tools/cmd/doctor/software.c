// SPDX-License-Identifier: MIT
#include "tools/cmd/doctor/software.h"

#include <dlfcn.h>
#include <link.h>

static struct path resolved(const char *name)
{
	struct path file;

	return realpath(name, file.name) ? file : path_of("%s", name);
}

struct path file_at(const void *address)
{
	Dl_info info;

	return resolved(dladdr(address, &info) ? info.dli_fname : "an unknown file");
}

struct path file_of(void *library)
{
	struct link_map *map;

	return resolved(dlinfo(library, RTLD_DI_LINKMAP, &map) ? "an unknown file" : map->l_name);
}

void load_support(const struct software *software)
{
	for_each_line(line, &software->support)
		dlopen(line.word, RTLD_NOW | RTLD_GLOBAL);
}

/* If root could try nothing, what the checks made of that is no finding about the host. */
static void explain_distrust(struct doctor *doctor, size_t earlier_findings)
{
	if (!child_distrusted())
		return;
	doctor->count = earlier_findings;
	finding_add(
		doctor, FINDING_PROBLEM, "env-root",
		"run 'aclhost doctor' without sudo, as the user whose program fails",
		"the software was not checked, because that would run code from %s as root, and another user can change that file",
		child_distrusted());
}

void check_software(struct doctor *doctor)
{
	struct software software = { doctor, .grave = FINDING_PROBLEM, .opencl.name = ICD_LOADER };
	const size_t earlier_findings = doctor->count;

	software.card_problems = findings_count(doctor, FINDING_PROBLEM);
	check_variables(&software);
	if (doctor->exe)
		check_exe(&software);

	software.grave = *software.linked.name ? FINDING_WARNING : FINDING_PROBLEM;
	check_fcds(&software);

	software.grave = software.bypasses_icd ? FINDING_WARNING : FINDING_PROBLEM;
	check_icd_entries(&software);
	check_demands(&software);
	check_runtime(&software);
	explain_distrust(doctor, earlier_findings);
}
