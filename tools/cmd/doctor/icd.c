// SPDX-License-Identifier: MIT
/* The ICD entries, by which the OpenCL loader finds Intel's runtime. */
#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/cmd/doctor/software.h"
#include "tools/lib/file.h"

struct probe {
	const char *name;
	struct icd_answer {
		struct path file;
		int is_runtime;
		struct line failure;
	} answer;
};

static void run_probe(void *job)
{
	struct probe *probe = job;
	struct icd_answer *answer = &probe->answer;
	void *library = dlopen(probe->name, RTLD_LAZY);

	if (!library) {
		answer->failure = line_format("does not load: %.600s", dlerror());
		return;
	}
	answer->file = file_of(library);
	answer->is_runtime |= !!dlsym(library, "clGetPlatformIDsIntelFPGA");
	if (!dlsym(library, "clGetExtensionFunctionAddress"))
		answer->failure = line_format("is no OpenCL driver");
}

static void check_named_library(struct software *software, const char *origin, const char *name)
{
	struct probe probe = { name, .answer.is_runtime = !!strstr(name, RUNTIME_LIBRARY) };
	struct icd_answer *answer = &probe.answer;
	struct child child;

	child_will_load(name);
	if (!child_run(&child, run_probe, &probe, answer, sizeof(*answer)))
		answer->failure = child.failure;
	end_text(answer->file.name);
	end_text(answer->failure.text);
	software->runtime_named |= answer->is_runtime != 0;

	if (!*answer->failure.text && *child_quote(&child).text)
		finding_add(software->doctor, FINDING_WARNING, "icd-output",
			    "heed that, or remove the entry",
			    "'%s', named in %s, writes into the output of every OpenCL program%s",
			    name, origin, child_quote(&child).text);
	if (*answer->failure.text && answer->is_runtime)
		software->broken_entry = software->doctor->count;
	if (*answer->failure.text)
		finding_add(
			software->doctor, FINDING_WARNING, "icd-load",
			answer->is_runtime
				? "name the runtime by its absolute path, alone on a line that ends with LF, and source the SDK's init_opencl.sh or setvars.sh"
				: "fix or remove that entry",
			"'%s', named in %s, %s%s", name, origin, answer->failure.text,
			child_quote(&child).text);
	else if (answer->is_runtime && !*software->runtime.name)
		software->runtime = answer->file;
	else if (answer->is_runtime && strcmp(software->runtime.name, answer->file.name) != 0)
		finding_add(
			software->doctor, software->grave, "icd-mixed",
			"keep the entry of one installation, and source only its setup script",
			"two of Intel's FPGA runtimes are registered, %s and (in %s) %s; they compete for the boards",
			software->runtime.name, origin, answer->file.name);
}

static void check_entry(struct software *software, const char *path)
{
	struct error error;
	struct text text;
	int ret = file_read(path, &text, &error);

	child_will_load(path);
	if (ret || !text.size) {
		finding_add(software->doctor, FINDING_WARNING, "icd-unreadable",
			    "make it a file that all can read, with the path of a library",
			    "cannot read a library's name from %s: %s", path,
			    ret ? strerror(-ret) : "it is empty or missing");
		return;
	}
	/* The loaders take off one LF, and nothing else. */
	text.size -= text.data[text.size - 1] == '\n';
	check_named_library(software, path, PATH("%.*s", (int)text.size, text.data));
}

void check_icd_folder(struct software *software, const char *folder)
{
	struct error error;
	glob_t found;
	int ret = folder_list(folder, "*.icd", &found, &error);

	if (ret)
		finding_add(software->doctor, FINDING_WARNING, "icd-unreadable",
			    "let all users read that folder", "cannot list %s: %s", folder,
			    strerror(-ret));
	for (size_t i = 0; i < found.gl_pathc; i++)
		check_entry(software, found.gl_pathv[i]);
	globfree(&found);
}

const char *icd_variable(void)
{
	if (variable("OCL_ICD_VENDORS"))
		return "OCL_ICD_VENDORS";
	return variable("OPENCL_VENDOR_PATH") ? "OPENCL_VENDOR_PATH" : NULL;
}

void check_icd_entries(struct software *software)
{
	const char *folder = variable("OPENCL_VENDOR_PATH") ?: ICD_FOLDER;
	struct path names = path_of("%s", variable("OCL_ICD_FILENAMES") ?: "");
	const char *given = variable("OCL_ICD_VENDORS");
	struct stat status;

	for (char *rest = names.name, *name; (name = strsep(&rest, ":"));)
		if (*name)
			check_named_library(software, "OCL_ICD_FILENAMES", name);

	/* OCL_ICD_VENDORS is a folder, an entry or a library. */
	if (!given || (!stat(given, &status) && S_ISDIR(status.st_mode)))
		check_icd_folder(software, given ?: folder);
	else if (!ends_with(given, ".icd"))
		check_named_library(software, "OCL_ICD_VENDORS", given);
	else if (!strchr(given, '/') && !access(PATH("%s/%s", folder, given), F_OK))
		check_entry(software, PATH("%s/%s", folder, given));
	else
		check_entry(software, given);
}
