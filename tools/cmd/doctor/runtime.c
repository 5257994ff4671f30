// SPDX-License-Identifier: MIT
/* Whether Intel's runtime shows the boards: through the system's loader, and through Python's. */
#include <string.h>
#include <unistd.h>

#include "tools/cmd/doctor/platforms.h"
#include "tools/lib/file.h"

#define WRITE_ENTRY "write the absolute path of " RUNTIME_LIBRARY " into %s/Altera.icd"
#define VERSION_MARK "Version "
#define TRACE "run the program with OCL_ICD_DEBUG=7 and ACL_HAL_DEBUG=1 to see why"
#define GET_RUNTIME                                                                                                                                          \
	"take the runtime of the SDK that compiled your images (from 2022.1 on, also at github.com/intel/fpga-runtime-for-opencl), put its " RUNTIME_LIBRARY \
	" where only root can change it, and run 'sudo aclhost install --runtime LIBRARY'; a container needs both it and " ICD_FOLDER

/* What the runtime makes of a problem that has its finding is no further one. */
static bool is_explained(const struct software *software)
{
	return findings_count(software->doctor, FINDING_PROBLEM) >
	       (software->boards ? software->card_problems : 0);
}

static void report_order(const struct software *software, const struct platforms *seen)
{
	const char *step = "choose the platform by its name, or by that index";

	if (seen->emulator >= 0 && seen->emulator < seen->boards)
		finding_add(
			software->doctor, FINDING_WARNING, "runtime-emulator-first", step,
			"through %s the FPGA emulator is platform %d, ahead of the boards' platform %d; it refuses a board's aocx with CL_INVALID_BINARY (-42)",
			seen->opencl, seen->emulator, seen->boards);
	else if (seen->boards)
		finding_add(
			software->doctor, FINDING_WARNING, "runtime-not-first", step,
			"through %s the boards are on platform %d; a program that takes platform 0 gets '%s', and CL_DEVICE_NOT_FOUND (-1) or another device",
			seen->opencl, seen->boards, seen->list[0].name);
}

static void judge_platform(const struct software *software, const struct platforms *seen)
{
	int devices = (int)seen->list[seen->boards].devices;

	software->doctor->runtime = runtime_of(seen->list[seen->boards].file.name);
	if ((!devices || devices != software->boards) && !is_explained(software))
		finding_add(software->doctor, software->grave,
			    devices ? "runtime-devices" : "runtime-no-devices", TRACE,
			    "through %s the runtime shows %d device%s where %d would be right%s",
			    seen->opencl, devices, plural(devices), software->boards,
			    devices ? "" : ", so programs get CL_DEVICE_NOT_FOUND (-1)");
	report_order(software, seen);
}

static void report_platform(const struct software *software, const struct platforms *seen)
{
	const struct platform *platform = &seen->list[seen->boards];
	int devices = (int)platform->devices, usable = software->doctor->usable;
	const char *version = strstr(platform->version, VERSION_MARK);
	struct doctor *doctor = software->doctor;

	finding_add(doctor, FINDING_NOTE, "runtime", NULL,
		    "Runtime %s (%s) shows %d device%s for %d usable board%s.", platform->file.name,
		    version ?: platform->version, devices, plural(devices), usable, plural(usable));
	finding_add(
		doctor, FINDING_NOTE, "runtime-platform", NULL,
		"Use platform %d, '%s', and CL_DEVICE_TYPE_ACCELERATOR (GPU and CPU give CL_DEVICE_NOT_FOUND).",
		seen->boards, platform->name);
	judge_platform(software, seen);
}

static void report_crash(const struct software *software, const struct platforms *seen,
			 const struct child *child)
{
	bool too_old = strstr(child->output.data, "Runtime version:");

	if (!is_explained(software))
		finding_add(
			software->doctor, software->grave,
			too_old ? "runtime-mmd-version" : "runtime-crash",
			too_old ? "use a newer runtime, or an older MMD: 'sudo aclhost install --mmd 14.1'"
				: "try each ICD entry alone with OCL_ICD_VENDORS=FILE.icd",
			"clGetPlatformIDs, through %s, %s%s", seen->opencl, child->failure.text,
			child_quote(child).text);
}

/* For a runtime that is registered, and yet does not appear. */
static struct path absence_remedy(const struct platforms *seen)
{
	if (variable("OCL_ICD_FILENAMES"))
		return path_of("not every loader reads OCL_ICD_FILENAMES: " WRITE_ENTRY,
			       ICD_FOLDER);
	if (strchr(seen->opencl, '/'))
		return path_of(TRACE "; if that loader is a conda environment's, " WRITE_ENTRY,
			       "$CONDA_PREFIX" ICD_FOLDER);
	return path_of(TRACE);
}

static void report_absence(const struct software *software, const struct platforms *seen,
			   const struct child *child)
{
	struct doctor *doctor = software->doctor;
	const char *name = icd_variable();

	if (software->runtime_named || software->bypasses_icd) {
		if (!is_explained(software))
			finding_add(doctor, software->grave, "runtime-no-platform",
				    absence_remedy(seen).name,
				    "Intel's FPGA platform does not appear through %s%s",
				    seen->opencl, child_quote(child).text);
	} else if (name) {
		finding_add(doctor, software->grave, "icd-missing",
			    PATH("unset %s, or " WRITE_ENTRY, name, "that folder"),
			    "%s=%s replaces " ICD_FOLDER
			    ", and does not lead to Intel's FPGA runtime",
			    name, variable(name));
	} else {
		finding_add(
			doctor, software->grave,
			seen->emulator < 0 ? "icd-missing" : "runtime-emulator-only", GET_RUNTIME,
			"no entry in " ICD_FOLDER
			" names Intel's FPGA runtime, so programs find %s",
			seen->emulator < 0
				? "no FPGA platform"
				: "only the FPGA emulator, which refuses a board's aocx with CL_INVALID_BINARY (-42)");
	}
}

static void check_loader(const struct software *software)
{
	struct platforms seen = { software, .opencl = software->opencl.name };
	struct child child;

	if (software->runtime_named && !*software->runtime.name && !software->bypasses_icd)
		software->doctor->findings[software->broken_entry].severity = software->grave;
	if (!platforms_ask(&seen, &child)) {
		report_crash(software, &seen, &child);
	} else if (*seen.load_failure.text) {
		finding_add(
			software->doctor, software->grave, "icd-no-loader",
			"install an OpenCL loader: ocl-icd-libopencl1 on Debian and Ubuntu, ocl-icd elsewhere",
			"OpenCL programs cannot start: %s", seen.load_failure.text);
		if (!software->runtime_named && !software->bypasses_icd)
			report_absence(software, &seen, &child);
	} else if (seen.boards < 0) {
		report_absence(software, &seen, &child);
	} else {
		report_platform(software, &seen);
	}
}

/* Returns whether it reaches the boards' platform. It is asked, as builds differ in what they read.
 */
static bool check_private_loader(struct software *software, const char *opencl, const char *entries,
				 const char *pyopencl)
{
	struct platforms seen = { software, .opencl = opencl, .pyopencl = pyopencl };
	struct child child;

	check_icd_folder(software, entries);
	/* No loader shows the platform then. */
	if (!software->libraries)
		return false;
	if (!platforms_ask(&seen, &child)) {
		report_crash(software, &seen, &child);
		return false;
	}
	if (seen.boards < 0) {
		finding_add(
			software->doctor, software->grave, "icd-environment",
			icd_variable() && !pyopencl
				? PATH("unset %s, or " WRITE_ENTRY, icd_variable(),
				       "the folder that it names")
				: PATH(WRITE_ENTRY "%s", entries,
				       pyopencl ? "" : ", or install conda-forge's ocl-icd-system"),
			"this environment has an OpenCL loader of its own, %s, and Intel's FPGA platform does not appear through it%s%s",
			opencl, *seen.load_failure.text ? ": " : "", seen.load_failure.text);
		return false;
	}
	finding_add(software->doctor, FINDING_NOTE, "icd-environment-platform", NULL,
		    "Through this environment's own loader, %s, use platform %d, with %u device%s.",
		    opencl, seen.boards, seen.list[seen.boards].devices,
		    plural(seen.list[seen.boards].devices));
	judge_platform(software, &seen);
	return true;
}

/* PyOpenCL's wheels bring a loader, in one of two places, which also reads pyopencl/.libs. */
static bool check_wheels(struct software *software, const char *prefix)
{
	static const char *const places[] = { "pyopencl.libs", "pyopencl/.libs" };
	struct error ignored;
	bool reached = false;

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		glob_t found;

		folder_list(prefix, PATH("lib/python*/site-packages/%s/libOpenCL*", places[i]),
			    &found, &ignored);
		/* conda links python3.1 to python3.1x, so further matches are the same file. */
		if (found.gl_pathc) {
			const char *opencl = found.gl_pathv[found.gl_pathc - 1];
			size_t length = (size_t)(strrchr(opencl, '/') - opencl) - strlen(places[i]);
			struct path home = path_of("%.*spyopencl", (int)length, opencl);

			reached |= check_private_loader(software, opencl,
							PATH("%s/.libs", home.name), home.name);
		}
		globfree(&found);
	}
	return reached;
}

static bool check_environments(struct software *software)
{
	const char *conda = variable("CONDA_PREFIX"), *venv = variable("VIRTUAL_ENV");
	bool reached = false;

	if (conda && !access(PATH("%s/lib/" ICD_LOADER, conda), F_OK))
		reached = check_private_loader(software, PATH("%s/lib/" ICD_LOADER, conda),
					       PATH("%s" ICD_FOLDER, conda), NULL);
	if (conda)
		reached |= check_wheels(software, conda);
	if (venv)
		reached |= check_wheels(software, venv);
	return reached;
}

void check_runtime(struct software *software)
{
	/* A program that is known to use one loader does not depend on the others. */
	bool chosen = strcmp(software->opencl.name, ICD_LOADER) != 0;
	bool reached;

	software->grave = chosen ? FINDING_WARNING : FINDING_PROBLEM;
	reached = check_environments(software);
	software->grave = reached && !chosen ? FINDING_WARNING : FINDING_PROBLEM;
	check_loader(software);
}
