// SPDX-License-Identifier: MIT
/* What a program would load and ask of the boards. The program itself is never run. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "tools/cmd/doctor/child.h"
#include "tools/cmd/doctor/doctor.h"
#include "tools/lib/binary.h"
#include "tools/lib/registry.h"

#define ARROW " => "
#define ONLY_AOCX "the boards take only precompiled aocx files, no source or SPIR"
#define USE_AOCX "compile the kernels with aoc, and load the aocx with clCreateProgramWithBinary"

struct program {
	struct software *software;
	const char *given;
	char *file;
	unsigned int traits;	     /* its own */
	unsigned int library_traits; /* of all its libraries */
	bool has_image;		     /* for hardware, in itself or in a library */
	const char *mmd, *opencl;    /* the first library that provides each, or NULL */
	char **listing;		     /* the dynamic loader's lines */
};

/* As ldd does it, but with our own dynamic loader and not one that the program names. */
static void list_libraries(void *file)
{
	const char *loader = file_at((const void *)getauxval(AT_BASE));

	setenv("LD_TRACE_LOADED_OBJECTS", "1", 1);
	unsetenv("LD_DEBUG");
	unsetenv("LD_VERBOSE");
	execl(loader, loader, file, NULL);
}

/* The file of "NAME => FILE (0x...)" or "FILE (0x...)", for g_free(). NULL for any other line. */
static char *listed_file(const char *line)
{
	const char *address = g_strrstr(line, " (0x"), *arrow = strstr(line, ARROW);
	const char *file = arrow ? arrow + strlen(ARROW) : line;

	return address && address > file ? g_strndup(file, (size_t)(address - file)) : NULL;
}

static void take_images(struct program *program, const char *file, unsigned int traits)
{
	if (traits & (BINARY_FPGA_BUNDLE | BINARY_NO_SECTIONS))
		program->has_image |= images_add(program->software->doctor, file, true);
}

/* The program's RPATH may be all that finds what its MMD needs. */
static void take_support(const struct program *program, GPtrArray *needed)
{
	for_each_string(line, program->listing) {
		g_autofree char *name = g_strndup(line, strcspn(line, " "));
		g_autofree char *file = listed_file(line);

		if (file && strings_have(needed, name))
			strings_add_once(program->software->support, file);
	}
}

static void take_library(struct program *program, const char *file)
{
	g_auto(Binary) binary = { 0 };

	if (!strchr(file, '/') || binary_read(&binary, file))
		return;
	child_will_load(file);
	program->library_traits |= binary.traits;
	take_images(program, file, binary.traits);
	if (binary.traits & BINARY_DEFINES_OPENCL && !program->opencl)
		program->opencl = g_intern_string(file);
	if (binary.traits & BINARY_DEFINES_MMD && !program->mmd) {
		program->mmd = g_intern_string(file);
		take_support(program, binary.needed);
	}
}

static void take_listing(struct program *program)
{
	g_autoptr(GPtrArray) reported = strings_new();
	g_auto(Child) child = { 0 };

	child_will_load(program->file);
	child_run(&child, list_libraries, program->file, NULL, 0);
	if (!strstr(child.output, "(0x"))
		finding_add(PROBLEM, ID_EXE_UNRESOLVED,
			    "build or install the program and its libraries again",
			    "the dynamic loader, asked for the libraries of %s, %s%s",
			    program->given, child.end, child.quote);
	program->listing = lines_of(child.output);
	for_each_string(line, program->listing) {
		g_autofree char *file = listed_file(line);

		if (file) {
			take_library(program, file);
		} else if (strstr(line, " not found") && !strings_have(reported, line)) {
			strings_add_once(reported, line);
			finding_add(
				PROBLEM, ID_EXE_UNRESOLVED,
				strstr(line, "_mmd")
					? "put aclhost's linux64/lib, which has the vendor's names, on LD_LIBRARY_PATH, or link with -lOpenCL alone"
					: "install it, or add its folder to LD_LIBRARY_PATH",
				"%s cannot start: %s", program->given, line);
		}
	}
}

static void check_mmd(const struct program *program)
{
	g_autofree char *origin = g_strconcat("linked into ", program->given, NULL);
	struct software *software = program->software;

	if (program->traits & BINARY_DEFINES_MMD)
		finding_add(
			PROBLEM, ID_EXE_MMD, "link it again with -lOpenCL and no MMD library",
			"%s has an MMD built in: it overrides every .fcd, so aclhost's library is not used",
			program->given);
	else if (program->mmd && !software->linked)
		check_linked_library(
			software, program->mmd, ID_EXE_MMD, origin,
			"link it again with -lOpenCL and no MMD library, or run it with aclhost's linux64/lib, which has the vendor's names, first on LD_LIBRARY_PATH (against an RPATH, with " LIBRARY_18
			" in LD_PRELOAD)");
}

static void check_opencl(const struct program *program)
{
	struct software *software = program->software;
	const char *opencl = program->opencl;

	if (!opencl) {
		note_add(ID_EXE_NO_OPENCL,
			 "%s links no OpenCL library; what it loads while running cannot be seen.",
			 program->given);
		return;
	}
	software->opencl = program->opencl;
	software->bypasses_icd = strstr(basename(opencl), RUNTIME_LIBRARY);
	finding_add(NOTE, software->bypasses_icd ? ID_EXE_RUNTIME : ID_EXE_OPENCL, NULL,
		    "%s uses %s%s%s.", program->given, opencl,
		    software->bypasses_icd ? " directly, whatever the ICD entries say" : "",
		    software->linked ? "" : ", and the MMDs that the .fcd files name");
}

static void check_sycl(const struct program *program)
{
	const char *next =
		"build it for this board with Intel's compiler (icpx -fsycl -fintelfpga -Xshardware), or use OpenCL with an aocx";

	if (program->has_image)
		return;
	if ((program->traits | program->library_traits) & BINARY_FPGA_BUNDLE)
		finding_add(
			WARNING, ID_EXE_SYCL, next,
			"%s is a SYCL program whose FPGA image shows no bitstream, as in a build for the emulator",
			program->given);
	else
		finding_add(
			PROBLEM, ID_EXE_SYCL, next,
			"%s is a SYCL program with SPIR kernels and no FPGA image, and " ONLY_AOCX,
			program->given);
}

/* One that starts no kernel, such as clinfo, needs no aocx. */
static void check_source(const struct program *program)
{
	const unsigned int all = program->traits | program->library_traits;

	if (all & BINARY_LAUNCHES && all & (BINARY_FROM_SOURCE | BINARY_FROM_IL) &&
	    !(all & BINARY_FROM_BINARY))
		finding_add(
			PROBLEM, ID_EXE_SOURCE, USE_AOCX,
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
	return marked || g_str_has_suffix(path, ".py");
}

/* Returns whether the dynamic loader can tell more. */
static bool check_format(struct program *program)
{
	const char *given = program->given;
	const char *step = "give the OpenCL host program, built for this host";
	g_auto(Binary) binary = { 0 };
	int ret = binary_read(&binary, program->file);

	program->traits = binary.traits;
	take_images(program, program->file, binary.traits);
	if (ret == -ENOEXEC && is_script(program->file))
		finding_add(
			WARNING, ID_EXE_SCRIPT,
			"give the program that it starts; for Python, run this in its environment, or give the module's .so file",
			"%s is a script, so what it loads cannot be seen", given);
	else if (ret)
		finding_add(PROBLEM, ID_EXE_FORMAT, step, "cannot examine %s: %s", given,
			    ret == -ENOEXEC ? "it is not a Linux program" : strerror(-ret));
	else if (binary.traits & BINARY_FOREIGN)
		finding_add(PROBLEM, ID_EXE_FORMAT, step, "%s is not a program for this processor",
			    given);
	else if (!(binary.traits & BINARY_DYNAMIC) || (!*binary.interpreter && !binary.needed->len))
		finding_add(WARNING, ID_EXE_STATIC, "link it dynamically, with -lOpenCL",
			    "%s is not linked dynamically, so it names no OpenCL library or MMD",
			    given);
	else if (*binary.interpreter && access(binary.interpreter, X_OK))
		finding_add(PROBLEM, ID_EXE_UNRESOLVED, step,
			    "%s cannot start: its dynamic loader %s is missing", given,
			    binary.interpreter);
	else
		return true;
	return false;
}

/* The real path, because $ORIGIN is the folder that the links lead to. */
static char *find_program(const char *given)
{
	const bool search = !strchr(given, '/');
	g_autofree char *found = search ? g_find_program_in_path(given) : NULL;
	char *file = realpath(found ?: given, NULL);

	if (!file)
		finding_add(PROBLEM, ID_EXE_MISSING, "give the program's path",
			    "cannot find %s%s: %s", given, search ? " on PATH or here" : "",
			    strerror(errno));
	return file;
}

void check_exe(struct software *software)
{
	g_autofree char *file = find_program(software->doctor->exe);
	struct program program = { software, .given = software->doctor->exe, .file = file };

	if (!file || !check_format(&program))
		return;
	take_listing(&program);
	check_mmd(&program);
	check_opencl(&program);
	if (program.traits & (BINARY_SPIR_BUNDLE | BINARY_FPGA_BUNDLE))
		check_sycl(&program);
	else
		check_source(&program);
	g_strfreev(program.listing);
}
