// SPDX-License-Identifier: MIT
/*
 * Whether Intel's runtime shows the boards to a program. Never ask about a device here: even for
 * its name, the runtime resets the board's kernels.
 */
#include <dlfcn.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "tools/cmd/doctor/child.h"
#include "tools/cmd/doctor/doctor.h"

#define WRITE_ENTRY "write the absolute path of " RUNTIME_LIBRARY " into %s/Altera.icd"
#define TRACE "run the program with OCL_ICD_DEBUG=7 and ACL_HAL_DEBUG=1 to see why"

/* OpenCL's binary interface, so that the tool needs neither its headers nor its library. */
#define CL_PLATFORM_VERSION 0x0901
#define CL_PLATFORM_NAME 0x0902
#define CL_DEVICE_TYPE_ACCELERATOR (1 << 3)

struct opencl {
	int32_t (*get_platforms)(uint32_t room, void **platforms, uint32_t *count);
	int32_t (*get_info)(void *platform, uint32_t what, size_t room, void *value, size_t *size);
	int32_t (*get_devices)(void *platform, uint64_t type, uint32_t room, void **devices,
			       uint32_t *count);
};

struct probe {
	const struct software *software;
	const char *opencl;
	struct answer {
		char load_error[PATH_MAX];
		int boards, emulator; /* the number of each one's platform, or -1 */
		char first_name[256]; /* of platform 0 */
		/* Of the boards' platform. */
		char name[256], version[256], file[PATH_MAX];
		int devices;
	} answer;
};

static void describe(struct answer *answer, const struct opencl *cl, void *id, int index)
{
	char name[sizeof(answer->name)] = "";
	uint32_t devices = 0;

	cl->get_info(id, CL_PLATFORM_NAME, sizeof(name) - 1, name, NULL);
	if (!index)
		set_text(answer->first_name, name);
	if (answer->emulator < 0 && strstr(name, "FPGA Emulation"))
		answer->emulator = index;
	if (answer->boards >= 0 ||
	    (!strstr(name, "FPGA SDK for OpenCL") && !strstr(name, "Altera SDK for OpenCL")))
		return;
	answer->boards = index;
	set_text(answer->name, name);
	cl->get_info(id, CL_PLATFORM_VERSION, sizeof(answer->version) - 1, answer->version, NULL);
	/* Every ICD object starts with a pointer to its driver's table of calls. */
	set_text(answer->file, file_at(*(void **)id));
	cl->get_devices(id, CL_DEVICE_TYPE_ACCELERATOR, 0, NULL, &devices);
	answer->devices = (int)devices;
}

static void run_probe(void *job)
{
	struct probe *probe = job;
	g_autofree void **ids = NULL;
	struct opencl cl;
	uint32_t count = 0;
	void *library;

	if (probe->software->linked) {
		load_all(probe->software->support);
		dlopen(probe->software->linked, RTLD_NOW | RTLD_GLOBAL);
	}
	library = dlopen(probe->opencl, RTLD_LAZY | RTLD_GLOBAL);
	if (!library || !(cl.get_platforms = dlsym(library, "clGetPlatformIDs")) ||
	    !(cl.get_info = dlsym(library, "clGetPlatformInfo")) ||
	    !(cl.get_devices = dlsym(library, "clGetDeviceIDs"))) {
		set_text(probe->answer.load_error, dlerror());
		return;
	}
	if (cl.get_platforms(0, NULL, &count))
		return;
	ids = g_new0(void *, count);
	if (cl.get_platforms(count, ids, NULL))
		return;
	for (uint32_t i = 0; i < count; i++)
		describe(&probe->answer, &cl, ids[i], (int)i);
}

/* What the runtime makes of a problem that has its finding is no further one. */
static bool is_explained(const struct software *software)
{
	return findings_count(PROBLEM) > (software->boards ? software->card_problems : 0);
}

static void report_crash(const struct probe *probe, const struct child *child)
{
	const bool too_old = strstr(child->output, "Runtime version:");

	if (!is_explained(probe->software))
		finding_add(
			probe->software->severity,
			too_old ? ID_RUNTIME_MMD_VERSION : ID_RUNTIME_CRASH,
			too_old ? "use a newer runtime, or an older MMD: 'sudo aclhost install --mmd 14.1'"
				: "try each ICD entry alone with OCL_ICD_VENDORS=FILE.icd",
			"clGetPlatformIDs, through %s, %s%s", probe->opencl, child->end,
			child->quote);
}

/* Returns false, with a finding, if the child did not come back. */
static bool ask_platforms(struct probe *probe, struct child *child)
{
	struct answer *answer = &probe->answer;

	answer->boards = -1;
	answer->emulator = -1;
	child_will_load(probe->opencl);
	if (!child_run(child, run_probe, probe, answer, sizeof(*answer))) {
		report_crash(probe, child);
		return false;
	}
	end_text(answer->load_error);
	end_text(answer->first_name);
	end_text(answer->name);
	end_text(answer->version);
	end_text(answer->file);
	return true;
}

static void check_platform(const struct probe *probe)
{
	const char *next = "choose the platform by its name, or by that index";
	const struct software *software = probe->software;
	const struct answer *seen = &probe->answer;

	software->doctor->runtime = runtime_of(seen->file);
	findings_checked(GROUP_RUNTIME, seen->devices);
	if ((!seen->devices || seen->devices != software->boards) && !is_explained(software))
		finding_add(software->severity,
			    seen->devices ? ID_RUNTIME_DEVICES : ID_RUNTIME_NO_DEVICES, TRACE,
			    "through %s the runtime shows %d device%s where %d would be right%s",
			    probe->opencl, seen->devices, plural(seen->devices), software->boards,
			    seen->devices ? "" : ", so programs get CL_DEVICE_NOT_FOUND (-1)");
	if (seen->emulator >= 0 && seen->emulator < seen->boards)
		finding_add(
			WARNING, ID_RUNTIME_EMULATOR_FIRST, next,
			"through %s the FPGA emulator is platform %d, ahead of the boards' platform %d; it refuses a board's aocx with CL_INVALID_BINARY (-42)",
			probe->opencl, seen->emulator, seen->boards);
	else if (seen->boards)
		finding_add(
			WARNING, ID_RUNTIME_NOT_FIRST, next,
			"through %s the boards are on platform %d; a program that takes platform 0 gets '%s', and CL_DEVICE_NOT_FOUND (-1) or another device",
			probe->opencl, seen->boards, seen->first_name);
}

static void report_platform(const struct answer *seen, int usable)
{
	note_add(ID_RUNTIME, "Runtime %s (%s) shows %d device%s for %d usable board%s.", seen->file,
		 strstr(seen->version, "Version ") ?: seen->version, seen->devices,
		 plural(seen->devices), usable, plural(usable));
	note_add(
		ID_RUNTIME_PLATFORM,
		"Use platform %d, '%s', and CL_DEVICE_TYPE_ACCELERATOR (GPU and CPU give CL_DEVICE_NOT_FOUND).",
		seen->boards, seen->name);
}

/* For a runtime that is registered, and yet does not appear. */
static void report_hidden(const struct probe *probe, const struct child *child)
{
	g_autofree char *next = NULL;

	if (is_explained(probe->software))
		return;
	if (variable("OCL_ICD_FILENAMES"))
		next = g_strdup_printf("not every loader reads OCL_ICD_FILENAMES: " WRITE_ENTRY,
				       ICD_FOLDER);
	else if (strchr(probe->opencl, '/'))
		next = g_strdup_printf(TRACE
				       "; if that loader is a conda environment's, " WRITE_ENTRY,
				       "$CONDA_PREFIX" ICD_FOLDER);
	finding_add(probe->software->severity, ID_RUNTIME_NO_PLATFORM, next ?: TRACE,
		    "Intel's FPGA platform does not appear through %s%s", probe->opencl,
		    child->quote);
}

static void report_unregistered(const struct software *software, bool has_emulator)
{
	const char *name = icd_variable();

	if (name)
		finding_add(software->severity, ID_ICD_MISSING,
			    NEXT_STEP("unset %s, or " WRITE_ENTRY, name, "that folder"),
			    "%s=%s replaces " ICD_FOLDER
			    ", and does not lead to Intel's FPGA runtime",
			    name, variable(name));
	else
		finding_add(
			software->severity,
			has_emulator ? ID_RUNTIME_EMULATOR_ONLY : ID_ICD_MISSING,
			"take the runtime of the SDK that compiled your images (from 2022.1 on, also at github.com/intel/fpga-runtime-for-opencl), put its " RUNTIME_LIBRARY
			" where only root can change it, and run 'sudo aclhost install --runtime LIBRARY'; a container needs both it and " ICD_FOLDER,
			"no entry in " ICD_FOLDER
			" names Intel's FPGA runtime, so programs find %s",
			has_emulator
				? "only the FPGA emulator, which refuses a board's aocx with CL_INVALID_BINARY (-42)"
				: "no FPGA platform");
}

static void check_loader(const struct software *software)
{
	const bool registered =
		software->runtime || software->broken_entry || software->bypasses_icd;
	struct probe probe = { software, .opencl = software->opencl };
	const struct answer *seen = &probe.answer;
	g_auto(Child) child = { 0 };

	/* An entry that does not load stops jobs only if no other stands in for it. */
	if (software->broken_entry && !software->runtime && !software->bypasses_icd)
		software->broken_entry->severity = software->severity;
	if (!ask_platforms(&probe, &child))
		return;
	if (*seen->load_error)
		finding_add(
			software->severity, ID_ICD_NO_LOADER,
			"install an OpenCL loader: ocl-icd-libopencl1 on Debian and Ubuntu, ocl-icd elsewhere",
			"OpenCL programs cannot start: %s", seen->load_error);
	if (seen->boards >= 0) {
		report_platform(seen, software->doctor->usable);
		check_platform(&probe);
	} else if (!registered) {
		report_unregistered(software, seen->emulator >= 0);
	} else if (!*seen->load_error) {
		report_hidden(&probe, &child);
	}
}

/* Returns whether it reaches the boards' platform. It is asked, as builds differ in what they read.
 */
static bool check_conda_loader(const struct software *software, const char *prefix)
{
	g_autofree char *opencl = g_build_filename(prefix, "lib", ICD_LOADER, NULL);
	g_autofree char *entries = g_build_filename(prefix, ICD_FOLDER, NULL);
	struct probe probe = { software, .opencl = opencl };
	const struct answer *seen = &probe.answer;
	g_auto(Child) child = { 0 };

	/* Without an MMD, no loader shows the platform. */
	if (access(opencl, F_OK) || !software->has_mmd || !ask_platforms(&probe, &child))
		return false;
	if (seen->boards >= 0) {
		check_platform(&probe);
		return true;
	}
	finding_add(
		software->severity, ID_ICD_ENVIRONMENT,
		icd_variable() ? NEXT_STEP("unset %s, or " WRITE_ENTRY, icd_variable(),
					   "the folder that it names")
			       : NEXT_STEP(WRITE_ENTRY ", or install conda-forge's ocl-icd-system",
					   entries),
		"this environment has an OpenCL loader of its own, %s, and Intel's FPGA platform does not appear through it%s%s",
		opencl, *seen->load_error ? ": " : "", seen->load_error);
	return false;
}

void check_runtime(struct software *software)
{
	/* A program that is known to use one loader does not depend on the other. */
	const bool chosen = !g_str_equal(software->opencl, ICD_LOADER);
	const char *conda = variable("CONDA_PREFIX");
	bool reached;

	software->doctor->runtime = runtime_of(software->bypasses_icd ? software->opencl : software->runtime ?: "");
	check_demands(software);

	software->severity = chosen ? WARNING : PROBLEM;
	reached = conda && check_conda_loader(software, conda);
	software->severity = reached && !chosen ? WARNING : PROBLEM;
	check_loader(software);
}
