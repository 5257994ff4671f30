// SPDX-License-Identifier: MIT
/* Whether the runtime that was found reads a design's version of the autodiscovery text. */
#include "tools/cmd/doctor/designs.h"
#include "tools/lib/file.h"

void check_version(struct doctor *doctor, const struct versioned *design)
{
	const struct runtime_release release = doctor->runtime;
	const uint32_t version = design->version;
	const enum reading reading = runtime_reads(release, version);
	const struct path sdk =
		design->sdk.size ? path_of("SDK %.*s", span_width(design->sdk), design->sdk.data)
				 : path_of("the SDK that compiled it");
	const struct path step =
		path_of("use the runtime of %s, or %s", sdk.name, design->other_step);
	const struct path fact = path_of(
		"%s has autodiscovery version %u%s", design->subject, version,
		autodiscovery_is_known(version) ? "" : ", of which aclhost reads only the start");

	if (!release.number) {
		if (version != AUTODISCOVERY_VERSION)
			finding_add(
				doctor, FINDING_WARNING, design->id, step.name,
				"%s; no runtime was found that tells its release, and those since 2022.1 need %u",
				fact.name, AUTODISCOVERY_VERSION);
	} else if (reading == READS_NOT) {
		finding_add(doctor, FINDING_PROBLEM, design->id, step.name,
			    "%s, and %s reads %s, so %s", fact.name, runtime_title(release),
			    runtime_versions(release), design->outcome);
	} else if (reading == READS_PERHAPS &&
		   release.number != runtime_release_number(design->sdk)) {
		finding_add(doctor, FINDING_WARNING, design->id, step.name,
			    "%s, and %s is not known to read that version", fact.name,
			    runtime_title(release));
	} else if (!autodiscovery_is_known(version)) {
		finding_add(doctor, FINDING_NOTE, design->id, NULL, "%s. The runtime reads it.",
			    fact.name);
	}
}

enum severity severity_of_damage(uint32_t version)
{
	return version && version != AUTODISCOVERY_VERSION ? FINDING_WARNING : FINDING_PROBLEM;
}
