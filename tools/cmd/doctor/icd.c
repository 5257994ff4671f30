// SPDX-License-Identifier: MIT
/* The ICD entries, by which the OpenCL loader finds Intel's runtime. */
#include <dlfcn.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "tools/cmd/doctor/child.h"
#include "tools/cmd/doctor/doctor.h"
#include "tools/lib/file.h"

struct probe {
	const char *name;
	struct answer {
		char file[PATH_MAX];
		char failure[PATH_MAX];
		int is_runtime;
	} answer;
};

static void run_probe(void *job)
{
	struct probe *probe = job;
	struct answer *answer = &probe->answer;
	void *library = dlopen(probe->name, RTLD_LAZY);

	if (!library) {
		g_snprintf(answer->failure, sizeof(answer->failure), "does not load: %.600s",
			   dlerror());
		return;
	}
	set_text(answer->file, file_of(library));
	answer->is_runtime |= !!dlsym(library, "clGetPlatformIDsIntelFPGA");
	if (!dlsym(library, "clGetExtensionFunctionAddress"))
		set_text(answer->failure, "is no OpenCL driver");
}

static void take_runtime(struct software *software, const char *origin, const char *file)
{
	if (!software->runtime)
		software->runtime = g_intern_string(file);
	else if (!g_str_equal(software->runtime, file))
		finding_add(
			software->severity, ID_ICD_MIXED,
			"keep the entry of one installation, and source only its setup script",
			"two of Intel's FPGA runtimes are registered, %s and (in %s) %s; they compete for the boards",
			software->runtime, origin, file);
}

static void check_named_library(struct software *software, const char *origin, const char *name)
{
	struct probe probe = { name, .answer.is_runtime = !!strstr(name, RUNTIME_LIBRARY) };
	struct answer *answer = &probe.answer;
	g_auto(Child) child = { 0 };
	struct finding *finding;

	child_will_load(name);
	if (!child_run(&child, run_probe, &probe, answer, sizeof(*answer)))
		set_text(answer->failure, child.end);
	end_text(answer->file);
	end_text(answer->failure);

	if (*answer->failure) {
		finding = finding_add(
			WARNING, ID_ICD_LOAD,
			answer->is_runtime
				? "name the runtime by its absolute path, alone on a line that ends with LF, and source the SDK's init_opencl.sh or setvars.sh"
				: "fix or remove that entry",
			"'%s', named in %s, %s%s", name, origin, answer->failure, child.quote);
		if (answer->is_runtime)
			software->broken_entry = finding;
		return;
	}
	if (*child.quote)
		finding_add(WARNING, ID_ICD_OUTPUT, "do as it says, or remove the entry",
			    "'%s', named in %s, writes into the output of every OpenCL program%s",
			    name, origin, child.quote);
	if (answer->is_runtime)
		take_runtime(software, origin, answer->file);
}

static void check_entry(struct software *software, const char *path)
{
	g_autoptr(GString) content = NULL;
	struct error error;
	int ret = file_load(path, &content, &error);

	child_will_load(path);
	if (ret || !content->len) {
		finding_add(WARNING, ID_ICD_UNREADABLE,
			    "make it a file that all can read, with the path of a library",
			    "cannot read a library's name from %s: %s", path,
			    ret ? strerror(-ret) : "it is empty or missing");
		return;
	}
	/* The loaders take off one LF, and nothing else. */
	if (content->str[content->len - 1] == '\n')
		g_string_truncate(content, content->len - 1);
	check_named_library(software, path, content->str);
}

static void check_folder(struct software *software, const char *folder)
{
	g_auto(GStrv) paths = NULL;
	struct error error;
	int ret = folder_read(folder, "*.icd", &paths, &error);

	if (ret)
		finding_add(WARNING, ID_ICD_UNREADABLE, "let all users read that folder",
			    "cannot list %s: %s", folder, strerror(-ret));
	for_each_string(path, paths)
		check_entry(software, path);
}

const char *icd_variable(void)
{
	if (variable("OCL_ICD_VENDORS"))
		return "OCL_ICD_VENDORS";
	return variable("OPENCL_VENDOR_PATH") ? "OPENCL_VENDOR_PATH" : NULL;
}

void check_icd_entries(struct software *software)
{
	g_auto(GStrv) names = g_strsplit(variable("OCL_ICD_FILENAMES") ?: "", ":", 0);
	const char *folder = variable("OPENCL_VENDOR_PATH") ?: ICD_FOLDER;
	const char *given = variable("OCL_ICD_VENDORS");
	g_autofree char *in_folder = g_build_filename(folder, given, NULL);

	software->severity = software->bypasses_icd ? WARNING : PROBLEM;
	for_each_string(name, names)
		if (*name)
			check_named_library(software, "OCL_ICD_FILENAMES", name);

	/* OCL_ICD_VENDORS is a folder, an entry or a library. */
	if (!given || g_file_test(given, G_FILE_TEST_IS_DIR))
		check_folder(software, given ?: folder);
	else if (!g_str_has_suffix(given, ".icd"))
		check_named_library(software, "OCL_ICD_VENDORS", given);
	else
		check_entry(software,
			    !strchr(given, '/') && !access(in_folder, F_OK) ? in_folder : given);
}
