// SPDX-License-Identifier: MIT
/* The user's images by themselves: whether Intel's runtime would take them. */
#include <errno.h>
#include <string.h>

#include "tools/cmd/doctor/designs.h"
#include "tools/lib/allocate.h"

#define COMPILE \
	"compile the kernels with 'aoc -board=VARIANT FILE.cl', and give the aocx to clCreateProgramWithBinary"
#define RECOMPILE "compile it again with the runtime's SDK"
#define REFUSED ", so programs get CL_INVALID_BINARY"

bool has_kernel(const struct autodiscovery *design, struct span name)
{
	for (uint32_t i = 0; i < design->kernel_count; i++)
		if (span_equals(design->kernels[i].name, name))
			return true;
	return false;
}

/* SPIR-V in either byte order, and SPIR, which is LLVM bitcode with or without a wrapper. */
static bool is_spir(struct span bytes)
{
	static const char *const magics[] = { "\x03\x02\x23\x07", "\x07\x23\x02\x03", "BC\xc0\xde",
					      "\xde\xc0\x17\x0b" };

	for (size_t i = 0; i < ARRAY_SIZE(magics); i++)
		if (bytes.size >= 4 && !memcmp(bytes.data, magics[i], 4))
			return true;
	return false;
}

static void refuse_kind(struct doctor *doctor, const struct given_file *file)
{
	const enum image_kind kind = file->image.kind;
	const struct error *refusal = &file->refusal;

	if (is_spir(file->source->bytes))
		finding_add(
			doctor, FINDING_PROBLEM, "file-spir",
			"for SYCL, compile ahead of time with oneAPI's 'icpx -fsycl -fintelfpga -Xshardware'; for OpenCL, " COMPILE,
			"%s is SPIR or SPIR-V, which no FPGA board takes: its runtime has no compiler",
			file->label.name);
	else if (kind == IMAGE_TEXT)
		finding_add(
			doctor, FINDING_PROBLEM, "file-source", COMPILE,
			"%s is text, and building from source gives CL_COMPILER_NOT_AVAILABLE, or CL_BUILD_PROGRAM_FAILURE with no log",
			file->label.name);
	else if (kind == IMAGE_HOST_CODE)
		finding_add_error(doctor,
				  file->source->embedded.compressed ? FINDING_WARNING
								    : FINDING_PROBLEM,
				  "file-kind", NULL, refusal);
	else
		finding_add(doctor, FINDING_PROBLEM, "file-kind",
			    kind == IMAGE_FPGA_BIN ? "give programs the whole aocx" : refusal->next,
			    "%s is %s%s", file->label.name, image_kind_text(kind)->what,
			    kind == IMAGE_INTERMEDIATE ? ", so programs crash at launch" : REFUSED);
}

/* Returns whether the design can be compared with the boards. */
static bool check_description(struct doctor *doctor, struct given_file *file)
{
	const struct autodiscovery *design = &file->design;
	struct error error;
	int ret = description_parse(&file->design, file->image.autodiscovery, &error);
	enum severity severity = severity_of_damage(design->version);

	if (!file->image.board.size || !file->image.autodiscovery.size) {
		finding_add(doctor, FINDING_PROBLEM, "file-incomplete", RECOMPILE,
			    "%s lacks its %s section" REFUSED, file->label.name,
			    file->image.board.size ? ".acl.autodiscovery" : ".acl.board");
		return false;
	}
	if (design->version)
		check_version(doctor, &(struct versioned){
					      .version = design->version,
					      .sdk = file->image.sdk_version,
					      .id = "file-version",
					      .subject = file->label.name,
					      .outcome = "programs get CL_INVALID_BINARY",
					      .other_step = RECOMPILE,
				      });
	if (ret && (ret != -EPROTONOSUPPORT || !design->version))
		finding_add(doctor, severity, "file-damaged", "copy or compile it again",
			    "%s: %s%s", file->label.name, error.cause,
			    severity == FINDING_PROBLEM ? REFUSED
							: ", so it is not checked further");
	else if (design->big_endian)
		finding_add(doctor, FINDING_PROBLEM, "file-big-endian",
			    "compile it again for a little-endian host",
			    "%s was compiled for a big-endian host" REFUSED, file->label.name);
	return !ret && !design->big_endian;
}

static bool is_for_hardware(const struct image_file *source)
{
	const enum image_kind kind = source->image.kind;

	if (kind == IMAGE_HOST_CODE)
		return source->embedded.compressed;
	return kind != IMAGE_EMULATOR && kind != IMAGE_FAST_EMULATOR && kind != IMAGE_SIMULATOR;
}

static bool is_added(const struct doctor *doctor, const struct image_file *source)
{
	const struct stat *status = &source->status;

	for (size_t i = 0; i < doctor->file_count; i++) {
		const struct stat *other = &doctor->files[i].source->status;

		if (other->st_dev == status->st_dev && other->st_ino == status->st_ino)
			return true;
	}
	return false;
}

static void add_image(struct doctor *doctor, struct image_file *source, const struct error *refusal)
{
	const char *path = source->path;
	struct given_file *file;

	doctor->files =
		allocated(reallocarray(doctor->files, doctor->file_count + 1, sizeof(*file)));
	file = &doctor->files[doctor->file_count++];
	*file = (struct given_file){ source, path_of("%s", source->label), .image = source->image,
				     .refusal = *refusal };
	file->arguments = source->embedded.count > 1
				  ? path_of("%s --embedded %zu", path, source->number)
				  : path_of("%s", path);
}

static void close_source(struct image_file *source)
{
	image_file_close(source);
	free(source);
}

bool given_files_add(struct doctor *doctor, const char *path, bool hardware_only)
{
	struct image_file *source = allocate(0, sizeof(*source));
	const size_t before = doctor->file_count;
	struct error error = { 0 };
	int ret = image_file_open(source, path, &error);
	bool found = false, repeated;

	if (ret) {
		finding_add_error(doctor, FINDING_PROBLEM, "file-unreadable", NULL, &error);
		free(source);
		return true;
	}
	repeated = is_added(doctor, source);
	for (size_t number = 1; number <= (source->embedded.count ?: 1); number++) {
		ret = image_file_choose(source, number, &error);
		if (ret && ret != -ENOEXEC) {
			finding_add_error(doctor, FINDING_PROBLEM, "file-unreadable", NULL, &error);
			found = true;
			break;
		}
		found |= is_for_hardware(source);
		if (!repeated && (!hardware_only || is_for_hardware(source)))
			add_image(doctor, source, &error);
	}
	if (doctor->file_count == before)
		close_source(source);
	return found;
}

static void check_kernel(struct doctor *doctor)
{
	for (size_t i = 0; i < doctor->file_count; i++)
		if (has_kernel(&doctor->files[i].design, span_of(doctor->kernel)))
			return;
	for (size_t i = 0; i < doctor->file_count; i++) {
		const struct given_file *file = &doctor->files[i];

		if (file->design.complete)
			finding_add(
				doctor, FINDING_PROBLEM, "kernel-missing",
				"give clCreateKernel a name that the file has, in the same letter case, or use the aocx that has yours",
				"%s has no kernel '%.200s', so programs get CL_INVALID_KERNEL_NAME; it has %s",
				file->label.name, doctor->kernel, kernel_names(&file->design).text);
	}
}

void given_files_check(struct doctor *doctor)
{
	for (size_t i = 0; i < doctor->file_count; i++) {
		struct given_file *file = &doctor->files[i];

		if (file->image.kind != IMAGE_AOCX)
			refuse_kind(doctor, file);
		else if (!check_description(doctor, file))
			autodiscovery_free(&file->design);
	}
	if (doctor->kernel)
		check_kernel(doctor);
}

void given_files_close(struct doctor *doctor)
{
	for (size_t i = 0; i < doctor->file_count; i++) {
		struct given_file *file = &doctor->files[i];

		autodiscovery_free(&file->design);
		if (i + 1 == doctor->file_count || file[1].source != file->source)
			close_source(file->source);
	}
	free(doctor->files);
}
