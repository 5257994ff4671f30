// SPDX-License-Identifier: MIT
/* What the runtime that was found demands of a library, beyond what every runtime does. */
#include <string.h>

#include "tools/cmd/doctor/mmd.h"
#include "tools/lib/allocate.h"
#include "tools/lib/registry.h"

struct offer {
	struct offer *next;
	struct interface interface;
	bool own;
	enum severity severity;
	struct path name, origin, remedy;
};

void offer_library(struct software *software, const struct library *library, const char *name,
		   const char *origin, const char *remedy)
{
	struct offer **end = &software->offers;

	while (*end)
		end = &(*end)->next;
	*end = allocate(1, sizeof(**end));
	**end = (struct offer){
		.interface = library->interface,
		.own = library->own,
		.severity = software->grave,
		.name = path_of("%s", name),
		.origin = path_of("%s", origin),
		.remedy = path_of("%s", remedy),
	};
}

void offers_free(struct software *software)
{
	for (struct offer *offer; (offer = software->offers); free(offer))
		software->offers = offer->next;
}

/* NULL where we know of no limit below that of the open runtimes. */
static const char *newest_version(struct runtime_release release)
{
	if (release.needs_mmd_14)
		return "14.1";
	return release.number && release.number <= RELEASE(19, 1) ? "18.1" : NULL;
}

static struct path way_to_14(const struct software *software, const struct offer *offer)
{
	struct path package = { "PREFIX/lib/aclhost" };
	struct error ignored;

	if (strcmp(offer->name.name, software->linked.name) != 0)
		return path_of(
			variable(BOARDS_VARIABLE)
				? "repeat the 'aclhost install' that wrote this .fcd, with --mmd 14.1"
				: "run 'sudo aclhost install --mmd 14.1'");
	find_package(NULL, &package, &ignored);
	return path_of("run the program with LD_PRELOAD=%s" LIBRARY_FOLDER LIBRARY_14,
		       package.name);
}

static void judge(const struct software *software, const struct offer *offer)
{
	struct doctor *doctor = software->doctor;
	const struct runtime_release release = doctor->runtime;
	const struct interface *interface = &offer->interface;
	const struct path subject = path_of("%s, %s,", offer->name.name, offer->origin.name);
	const struct path step =
		offer->own && release.needs_mmd_14 ? way_to_14(software, offer) : offer->remedy;
	const char *newest = newest_version(release);

	/* A library of version 14.1 without aocl_mmd_reprogram has its finding already. */
	if (newest && strverscmp(interface->version, newest) > 0)
		finding_add(doctor, offer->severity, "mmd-version", step.name,
			    "%s reports MMD version %s%s, and %s loads none above %s", subject.name,
			    interface->version,
			    release.needs_mmd_14 && !interface->reprograms
				    ? " and lacks aocl_mmd_reprogram"
				    : "",
			    runtime_title(release), newest);
	else if (release.number && release.number < FIRST_OPEN_RELEASE && !interface->shares_memory)
		finding_add(
			doctor, offer->severity, "mmd-symbol", step.name,
			"%s %slacks aocl_mmd_shared_mem_alloc or aocl_mmd_shared_mem_free, without which %s does not load it",
			subject.name, offer->own ? "is of an older aclhost, and " : "",
			runtime_title(release));
}

void check_demands(struct software *software)
{
	const char *file = software->bypasses_icd ? software->opencl.name : software->runtime.name;

	software->doctor->runtime = runtime_of(file);
	for (const struct offer *offer = software->offers; offer; offer = offer->next)
		judge(software, offer);
	offers_free(software);
}
