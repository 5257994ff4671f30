// SPDX-License-Identifier: MIT
/* The user's images by themselves: whether Intel's runtime would take them. */
#include <errno.h>
#include <string.h>

#include "tools/cmd/doctor/doctor.h"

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

static void refuse_kind(const struct given_image *file)
{
	const enum image_kind kind = file->image.kind;
	const struct error *refusal = &file->refusal;

	if (is_spir(file->source->bytes))
		finding_add(
			PROBLEM, ID_FILE_SPIR,
			"for SYCL, compile ahead of time with oneAPI's 'icpx -fsycl -fintelfpga -Xshardware'; for OpenCL, " COMPILE,
			"%s is SPIR or SPIR-V, which no FPGA board takes: its runtime has no compiler",
			file->label);
	else if (kind == IMAGE_TEXT)
		finding_add(
			PROBLEM, ID_FILE_SOURCE, COMPILE,
			"%s is text, and building from source gives CL_COMPILER_NOT_AVAILABLE, or CL_BUILD_PROGRAM_FAILURE with no log",
			file->label);
	else if (kind == IMAGE_HOST_CODE)
		finding_add_error(file->source->embedded.compressed ? WARNING : PROBLEM,
				  ID_FILE_KIND, NULL, refusal);
	else
		finding_add(PROBLEM, ID_FILE_KIND,
			    kind == IMAGE_FPGA_BIN ? "give programs the whole aocx" : refusal->next,
			    "%s is %s%s", file->label, image_kind_text(kind)->what,
			    kind == IMAGE_INTERMEDIATE ? ", so programs crash at launch" : REFUSED);
}

enum severity severity_of_damage(uint32_t version)
{
	return version && version != AUTODISCOVERY_VERSION ? WARNING : PROBLEM;
}

void check_version(const struct doctor *doctor, uint32_t version, enum finding_id id,
		   const char *subject, const char *outcome, const char *next)
{
	if (!version)
		return;
	if (runtime_reads(doctor->runtime, version) == READS_NOT)
		finding_add(PROBLEM, id, next,
			    "%s has autodiscovery version %u, and %s reads %s, so %s", subject,
			    version, runtime_title(doctor->runtime),
			    runtime_versions(doctor->runtime), outcome);
	else if (!autodiscovery_is_known(version))
		note_add(id,
			 "%s has autodiscovery version %u, of which aclhost reads only the start.",
			 subject, version);
}

/* Returns whether the design can be compared with the boards. */
static bool check_description(const struct doctor *doctor, struct given_image *file)
{
	const struct autodiscovery *design = &file->design;
	const struct span sdk = file->image.sdk_version.size ? file->image.sdk_version
							     : span_of("that compiled it");
	struct error error;
	int ret = description_parse(&file->design, file->image.autodiscovery, &error);
	enum severity severity = severity_of_damage(design->version);

	if (!file->image.board.size || !file->image.autodiscovery.size) {
		finding_add(PROBLEM, ID_FILE_INCOMPLETE, RECOMPILE,
			    "%s lacks its %s section" REFUSED, file->label,
			    file->image.board.size ? ".acl.autodiscovery" : ".acl.board");
		return false;
	}
	check_version(doctor, design->version, ID_FILE_VERSION, file->label,
		      "programs get CL_INVALID_BINARY",
		      NEXT_STEP("use the runtime of the SDK %.*s, or " RECOMPILE, span_width(sdk),
				sdk.data));
	if (ret && (ret != -EPROTONOSUPPORT || !design->version))
		finding_add(severity, ID_FILE_DAMAGED, "copy or compile it again", "%s: %s%s",
			    file->label, error.cause,
			    severity == PROBLEM ? REFUSED : ", so it is not checked further");
	else if (design->big_endian)
		finding_add(PROBLEM, ID_FILE_BIG_ENDIAN,
			    "compile it again for a little-endian host",
			    "%s was compiled for a big-endian host" REFUSED, file->label);
	return !ret && !design->big_endian;
}

static void check_kernel(const struct doctor *doctor)
{
	for (unsigned int i = 0; i < doctor->images->len; i++) {
		const struct given_image *file = doctor->images->pdata[i];

		if (has_kernel(&file->design, span_of(doctor->kernel)))
			return;
	}
	for (unsigned int i = 0; i < doctor->images->len; i++) {
		const struct given_image *file = doctor->images->pdata[i];

		if (file->design.complete)
			finding_add(
				PROBLEM, ID_KERNEL_MISSING,
				"give clCreateKernel a name that the file has, in the same letter case, or use the aocx that has yours",
				"%s has no kernel '%.200s', so programs get CL_INVALID_KERNEL_NAME; it has %s",
				file->label, doctor->kernel, kernel_names(&file->design).text);
	}
}

void check_images(const struct doctor *doctor)
{
	for (unsigned int i = 0; i < doctor->images->len; i++) {
		struct given_image *file = doctor->images->pdata[i];

		if (file->image.kind != IMAGE_AOCX)
			refuse_kind(file);
		else if (!check_description(doctor, file))
			autodiscovery_free(&file->design);
	}
	if (doctor->kernel)
		check_kernel(doctor);
}

static bool is_for_hardware(const struct image_file *source)
{
	const enum image_kind kind = source->image.kind;

	if (kind == IMAGE_HOST_CODE)
		return source->embedded.compressed;
	return kind != IMAGE_EMULATOR && kind != IMAGE_FAST_EMULATOR && kind != IMAGE_SIMULATOR;
}

static bool is_added(const struct doctor *doctor, const struct stat *status)
{
	for (unsigned int i = 0; i < doctor->sources->len; i++) {
		const struct image_file *other = doctor->sources->pdata[i];

		if (other->status.st_dev == status->st_dev &&
		    other->status.st_ino == status->st_ino)
			return true;
	}
	return false;
}

static void add_image(struct doctor *doctor, const struct image_file *source,
		      const struct error *refusal)
{
	struct given_image *file = g_new0(struct given_image, 1);

	file->source = source;
	file->index = doctor->images->len;
	file->label = g_strdup(source->label);
	file->arguments = source->embedded.count > 1 ? g_strdup_printf("%s --embedded %zu",
								       source->path, source->number)
						     : g_strdup(source->path);
	file->image = source->image;
	file->refusal = *refusal;
	g_ptr_array_add(doctor->images, file);
}

bool images_add(struct doctor *doctor, const char *path, bool hardware_only)
{
	struct image_file *source = g_new0(struct image_file, 1);
	struct error error = { 0 };
	int ret = image_file_open(source, path, &error);
	bool found = false, repeated;

	if (ret) {
		finding_add_error(PROBLEM, ID_FILE_UNREADABLE, NULL, &error);
		g_free(source);
		return true;
	}
	repeated = is_added(doctor, &source->status);
	g_ptr_array_add(doctor->sources, source);
	for (size_t number = 1; number <= (source->embedded.count ?: 1); number++) {
		ret = image_file_choose(source, number, &error);
		if (ret && ret != -ENOEXEC) {
			finding_add_error(PROBLEM, ID_FILE_UNREADABLE, NULL, &error);
			return true;
		}
		found |= is_for_hardware(source);
		if (!repeated && (!hardware_only || is_for_hardware(source)))
			add_image(doctor, source, &error);
	}
	return found;
}

static void free_image(void *data)
{
	struct given_image *file = data;

	autodiscovery_free(&file->design);
	g_free(file->label);
	g_free(file->arguments);
	g_free(file);
}

static void free_source(void *source)
{
	image_file_close(source);
	g_free(source);
}

void images_init(struct doctor *doctor)
{
	doctor->sources = g_ptr_array_new_with_free_func(free_source);
	doctor->images = g_ptr_array_new_with_free_func(free_image);
}

void images_free(struct doctor *doctor)
{
	g_ptr_array_unref(doctor->images);
	g_ptr_array_unref(doctor->sources);
}
