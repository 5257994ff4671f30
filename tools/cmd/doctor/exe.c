// SPDX-License-Identifier: MIT
/* What a program would load and ask of the boards. The program itself is never run. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "mmd/core/program/quartus.h"
#include "tools/cmd/doctor/designs.h"
#include "tools/cmd/doctor/mmd.h"
#include "tools/lib/binary.h"
#include "tools/lib/registry.h"

#define ARROW " => "
#define USE_AOCX "compile the kernels with aoc, and load the aocx with clCreateProgramWithBinary"

struct program {
	struct software *software;
	const char *given;
	struct path file;
	unsigned int traits;	     /* its own */
	unsigned int library_traits; /* of all its libraries */
	bool has_image;		     /* for hardware, in itself or in a library */
	struct path mmd, opencl, sycl;
	struct child listing;
};

/* As ldd does it, but with our own dynamic loader and not one that the program names. */
static void list_libraries(void *job)
{
	struct path loader = file_at((const void *)getauxval(AT_BASE));

	setenv("LD_TRACE_LOADED_OBJECTS", "1", 1);
	unsetenv("LD_DEBUG");
	unsetenv("LD_VERBOSE");
	execl(loader.name, loader.name, ((const struct path *)job)->name, NULL);
}

/* Splits "NAME => FILE (0x...)" or "FILE (0x...)". Returns the file, or NULL for any other line. */
static const char *split_line(char *line)
{
	char *address = strrchr(line, '('), *arrow = strstr(line, ARROW);

	if (!address || address == line || strncmp(address, "(0x", 3) != 0)
		return NULL;
	address[-1] = '\0';
	if (!arrow)
		return line;
	*arrow = '\0';
	return arrow + strlen(ARROW);
}

static void take_images(struct program *program, const char *file, unsigned int traits)
{
	if (traits & (BINARY_FPGA_BUNDLE | BINARY_NO_SECTIONS))
		program->has_image |= given_files_add(program->software->doctor, file, true);
}

static void take_library(struct program *program, const char *file)
{
	static const char *const sycl[] = { "libsycl", "hipSYCL", "libacpp-", "libComputeCpp" };
	g_auto(Binary) binary = { 0 };

	if (!strchr(file, '/') || binary_read(&binary, file))
		return;
	child_will_load(file);
	program->library_traits |= binary.traits;
	take_images(program, file, binary.traits);
	if (binary.traits & BINARY_DEFINES_OPENCL && !*program->opencl.name)
		program->opencl = path_of("%s", file);
	for (size_t i = 0; i < ARRAY_SIZE(sycl); i++)
		if (strstr(basename(file), sycl[i]))
			program->sycl = path_of("%s", basename(file));
	if (!(binary.traits & BINARY_DEFINES_MMD) || *program->mmd.name)
		return;
	program->mmd = path_of("%s", file);
	/* The program's RPATH may be all that finds what its MMD needs. */
	for_each_line(line, &program->listing.output) {
		const char *needed = split_line(line.word);

		if (needed && strings_have(binary.needed, line.word))
			text_print(&program->software->support, "%s\n", needed);
	}
}

static void take_listing(struct program *program)
{
	struct doctor *doctor = program->software->doctor;
	struct text reported = { 0 };

	child_will_load(program->file.name);
	child_run(&program->listing, list_libraries, &program->file, NULL, 0);
	if (!strstr(program->listing.output.data, "(0x"))
		finding_add(doctor, FINDING_PROBLEM, "exe-unresolved",
			    "build or install the program and its libraries again",
			    "the dynamic loader, asked for the libraries of %s, %s%s",
			    program->given, program->listing.failure.text,
			    child_quote(&program->listing).text);
	for_each_line(line, &program->listing.output) {
		const char *file = split_line(line.word);

		if (file) {
			take_library(program, file);
		} else if (strstr(line.word, " not found") && !text_has(&reported, line.word)) {
			text_print(&reported, "%s\n", line.word);
			finding_add(
				doctor, FINDING_PROBLEM, "exe-unresolved",
				strstr(line.word, "_mmd")
					? "put aclhost's linux64/lib, which has the vendor's names, on LD_LIBRARY_PATH, or link with -lOpenCL alone"
					: "install it, or add its folder to LD_LIBRARY_PATH",
				"%s cannot start: %s", program->given, line.word);
		}
	}
}

static void check_mmd(const struct program *program)
{
	struct software *software = program->software;

	if (program->traits & BINARY_DEFINES_MMD)
		finding_add(
			software->doctor, FINDING_PROBLEM, "exe-mmd",
			"link it again with -lOpenCL and no MMD library",
			"%s has an MMD built in: it overrides every .fcd, so aclhost's library is not used",
			program->given);
	else if (*program->mmd.name && !*software->linked.name)
		check_linked_library(
			software, program->mmd.name, "exe-mmd",
			PATH("linked into %s", program->given),
			"link it again with -lOpenCL and no MMD library, or run it with aclhost's linux64/lib, which has the vendor's names, first on LD_LIBRARY_PATH (against an RPATH, with " LIBRARY_18
			" in LD_PRELOAD)");
}

static void check_opencl(const struct program *program)
{
	struct software *software = program->software;
	const char *opencl = program->opencl.name;

	if (!*opencl) {
		finding_add(
			software->doctor, FINDING_NOTE, "exe-no-opencl", NULL,
			"%s links no OpenCL library; what it loads while running cannot be seen.",
			program->given);
		return;
	}
	software->opencl = program->opencl;
	software->bypasses_icd = strstr(basename(opencl), RUNTIME_LIBRARY);
	finding_add(software->doctor, FINDING_NOTE,
		    software->bypasses_icd ? "exe-runtime" : "exe-opencl", NULL, "%s uses %s%s%s.",
		    program->given, opencl,
		    software->bypasses_icd ? " directly, whatever the ICD entries say" : "",
		    *software->linked.name ? "" : ", and the MMDs that the .fcd files name");
}

static void check_sycl(const struct program *program, unsigned int all)
{
	struct doctor *doctor = program->software->doctor;
	const char *step =
		"build it for this board with Intel's compiler (icpx -fsycl -fintelfpga -Xshardware), or use OpenCL with an aocx";

	if (program->has_image)
		return;
	if (!(all & BINARY_FPGA_BUNDLE))
		finding_add(doctor, FINDING_PROBLEM, "exe-sycl", step,
			    "%s is a SYCL program (%s) with no FPGA image, and " ONLY_AOCX,
			    program->given,
			    *program->sycl.name ? program->sycl.name : "it holds SPIR kernels");
	else
		finding_add(
			doctor, FINDING_WARNING, "exe-sycl-emulator", step,
			"%s is a SYCL program whose FPGA image shows no bitstream, as in a build for the emulator",
			program->given);
}

/* One that starts no kernel, such as clinfo, gets by without a program. */
static void check_kernels(const struct program *program)
{
	unsigned int own = program->traits, all = own | program->library_traits;

	if (*program->sycl.name || own & (BINARY_SPIR_BUNDLE | BINARY_FPGA_BUNDLE))
		check_sycl(program, all);
	else if (all & BINARY_LAUNCHES && all & (BINARY_FROM_SOURCE | BINARY_FROM_IL) &&
		 !(all & BINARY_FROM_BINARY))
		finding_add(
			program->software->doctor, FINDING_PROBLEM, "exe-source", USE_AOCX,
			"%s calls clCreateProgramWith%s and never clCreateProgramWithBinary, but " ONLY_AOCX
			"; expect CL_COMPILER_NOT_AVAILABLE (-3) or CL_BUILD_PROGRAM_FAILURE (-11)",
			program->given, all & BINARY_FROM_SOURCE ? "Source" : "IL");
}

static bool is_script(const char *path)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char start[2];
	bool marked = pread(fd, start, sizeof(start), 0) == 2 && !memcmp(start, "#!", 2);

	close(fd);
	return marked || ends_with(path, ".py");
}

/* Returns whether the dynamic loader can tell more. */
static bool check_format(struct program *program)
{
	struct doctor *doctor = program->software->doctor;
	const char *given = program->given,
		   *step = "give the OpenCL host program, built for this host";
	g_auto(Binary) binary = { 0 };
	int ret = binary_read(&binary, program->file.name);

	program->traits = binary.traits;
	take_images(program, program->file.name, binary.traits);
	if (ret == -ENOEXEC && is_script(program->file.name))
		finding_add(
			doctor, FINDING_WARNING, "exe-script",
			"give the program that it starts; for Python, run this in its environment, or give the module's .so file",
			"%s is a script, so what it loads cannot be seen", given);
	else if (ret)
		finding_add(doctor, FINDING_PROBLEM, "exe-format", step, "cannot examine %s: %s",
			    given, ret == -ENOEXEC ? "it is not a Linux program" : strerror(-ret));
	else if (binary.traits & BINARY_FOREIGN)
		finding_add(doctor, FINDING_PROBLEM, "exe-format", step,
			    "%s is not a program for this processor", given);
	else if (!(binary.traits & BINARY_DYNAMIC) || (!*binary.interpreter && !binary.needed->len))
		finding_add(doctor, FINDING_WARNING, "exe-static",
			    "link it dynamically, with -lOpenCL",
			    "%s is not linked dynamically, so it names no OpenCL library or MMD",
			    given);
	else if (*binary.interpreter && access(binary.interpreter, X_OK))
		finding_add(doctor, FINDING_PROBLEM, "exe-unresolved", step,
			    "%s cannot start: its dynamic loader %s is missing", given,
			    binary.interpreter);
	else
		return true;
	return false;
}

static bool find_program(struct program *program)
{
	const char *given = program->given;
	bool search = !strchr(given, '/');
	char found[PATH_MAX];
	struct error ignored;

	/* The real path, because $ORIGIN is the folder that the links lead to. */
	if (realpath(search && !quartus_find(given, found, &ignored) ? found : given,
		     program->file.name))
		return true;
	finding_add(program->software->doctor, FINDING_PROBLEM, "exe-missing",
		    "give the program's path", "cannot find %s%s: %s", given,
		    search ? " on PATH or here" : "", strerror(errno));
	return false;
}

void check_exe(struct software *software)
{
	struct program program = { software, .given = software->doctor->exe };

	if (!find_program(&program) || !check_format(&program))
		return;
	take_listing(&program);
	check_mmd(&program);
	check_opencl(&program);
	check_kernels(&program);
}
