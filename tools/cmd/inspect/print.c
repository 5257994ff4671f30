// SPDX-License-Identifier: MIT
/* The output of aclhost inspect. What the file does not tell is left out, or is null in JSON. */
#include "tools/cmd/inspect/print.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "tools/lib/json.h"
#include "tools/lib/output.h"

#define LABEL "%-15s"

/* By their bits. */
static const char *const qualifiers[] = { "const", "restrict", "volatile", "pipe" };
static const char *const memory_types[] = { "shared-virtual", "shared-physical", "device" };

/* With unprintable bytes as \xNN. The result lasts until the command ends. */
static const char *printable(struct span text)
{
	g_autoptr(GString) raw = g_string_new(NULL);
	g_autofree char *escaped = NULL;
	size_t size;

	/* text_escape() would stop at a NUL. */
	for (size_t i = 0; i < text.size; i++) {
		if (text.data[i])
			g_string_append_c(raw, text.data[i]);
		else
			g_string_append(raw, "\\x00");
	}
	size = (raw->len + 1) * sizeof("\\xNN");
	escaped = g_malloc(size);
	text_escape(escaped, size, raw->str);
	return g_intern_string(escaped);
}

/* As `aclhost list` shows a board's, or as it stands if it is no number. */
static const char *base_revision(const struct image *image)
{
	uint32_t id;

	if (!span_numbers(image->hash, &id, 1))
		return printable(image->hash);
	return g_intern_string(line_format("0x%08x", id).text);
}

/* It has a partial bitstream, which brings no clock along, and no settings for one. */
static bool lacks_clock(const struct image *image)
{
	return image->rbf.size && !image_clock_khz(image);
}

static const char *space_name(const struct design_argument *argument)
{
	static const char *const names[] = {
		[SPACE_PRIVATE] = "private",
		[SPACE_LOCAL] = "local",
		[SPACE_GLOBAL] = "global",
		[SPACE_CONSTANT] = "constant",
	};

	return argument->space < ARRAY_SIZE(names) ? names[argument->space] : "unknown";
}

static void print_field(const char *label, struct span value)
{
	if (value.size)
		printf(LABEL "%s\n", label, printable(value));
}

static void print_size(const char *label, size_t size)
{
	if (size)
		printf(LABEL "%zu bytes\n", label, size);
}

static void print_clock(const struct image *image)
{
	uint32_t khz = image_clock_khz(image);

	if (khz)
		printf(LABEL "%u.%03u MHz\n", "Kernel clock:", khz / 1000, khz % 1000);
	else if (lacks_clock(image))
		printf(LABEL
		       "unknown: the file lacks the settings (.acl.pll_config), so an Arria 10 cannot take it by partial reconfiguration\n",
		       "Kernel clock:");
}

static void print_listed(const struct listed_image *listed, size_t number)
{
	const struct image *image = &listed->image;
	struct line text = line_format("%s", image_kind_text(image->kind)->what);

	if (image->kind == IMAGE_AOCX)
		text = line_format(
			"for %.*s%s%s", span_width(image->board), image->board.data ?: "",
			listed->design.complete ? ", with " : "",
			listed->design.complete ? kernel_names(&listed->design).text : "");
	print_field(line_format("Image %zu:", number).text, span_of(text.text));
}

static void print_image(const struct inspection *found)
{
	const struct image *image = &found->image;

	print_field("File:", span_of(found->path));
	print_size("Size:", found->size);
	for (size_t i = 0; i < found->listed_count; i++)
		print_listed(&found->listed[i], i + 1);
	if (found->number && found->listed_count > 1)
		printf(LABEL "image %zu\n", "Shown below:", found->number);
	print_field("Kind:", span_of(image_kind_text(image->kind)->what));
	print_field("Board:", image->board);
	print_field("SDK:", image->sdk_version);
	print_field("Quartus:", image->quartus_version);
	print_field("Base revision:", span_of(base_revision(image)));
	print_field("Design hash:", image->rand_hash.size ? image->rand_hash : found->design.hash);
	print_size("PR bitstream:", image->rbf.size);
	print_size("SOF:", image->sof.size);
	print_clock(image);
	if (image->fast_compile)
		printf(LABEL "yes: the SOF lacks the kernels, so it cannot be flashed\n",
		       "Fast compile:");
}

static void print_memory(const struct design_memory *memory)
{
	printf(LABEL "%s%s%s in %u bank%s, %s%s\n", "Memory:", printable(memory->name),
	       memory->name.size ? ", " : "", size_format(memory->size).text, memory->banks,
	       memory->banks == 1 ? "" : "s", memory_types[memory->type],
	       memory->interleaved ? ", interleaved" : "");
}

static void print_argument(const struct design_argument *argument, uint32_t index)
{
	printf("  %3u  %s", index, space_name(argument));
	for (unsigned int bit = 0; bit < ARRAY_SIZE(qualifiers); bit++)
		if (argument->qualifiers & 1U << bit)
			printf(" %s", qualifiers[bit]);
	if (argument->type.size)
		printf(" %s", printable(argument->type));
	else if (argument->kind == ARGUMENT_SAMPLER)
		fputs(" sampler_t", stdout);
	if (argument->name.size)
		printf(" %s", printable(argument->name));
	if (argument->size)
		printf(", %u byte%s", argument->size, argument->size == 1 ? "" : "s");
	if (argument->local_size)
		printf(", up to %s", size_format(argument->local_size).text);
	if (argument->location.size)
		printf(", in %s", printable(argument->location));
	putchar('\n');
}

static void print_kernel(const struct design_kernel *kernel)
{
	const uint32_t *group = kernel->required_group;

	printf(LABEL "%s", "Kernel:", printable(kernel->name));
	if (kernel->single_work_item)
		fputs(", single work-item", stdout);
	else if (group[0])
		printf(", work-group %ux%ux%u", group[0], group[1], group[2]);
	if (kernel->lanes > 1)
		printf(", %u lanes", kernel->lanes);
	if (kernel->local_size)
		printf(", %s of local memory", size_format(kernel->local_size).text);
	printf("%s%s%s\n", kernel->printf_formats ? ", printf" : "",
	       kernel->profiled ? ", profiled" : "", kernel->sycl ? ", SYCL" : "");
	for (uint32_t i = 0; i < kernel->argument_count; i++)
		print_argument(&kernel->arguments[i], i);
}

static void print_design(const struct autodiscovery *design)
{
	if (design->complete)
		printf(LABEL "version %u%s\n", "Autodiscovery:", design->version,
		       design->big_endian ? ", big-endian" : "");
	for (uint32_t i = 0; i < design->memory_count; i++)
		print_memory(&design->memories[i]);
	for (uint32_t i = 0; i < design->pipe_count; i++)
		printf(LABEL "%s, %s the host, width %u, depth %u\n",
		       "Host pipe:", printable(design->pipes[i].name),
		       design->pipes[i].to_host ? "to" : "from", design->pipes[i].width,
		       design->pipes[i].depth);
	for (uint32_t i = 0; i < design->global_count; i++)
		printf(LABEL "%s, %s\n", "Device global:", printable(design->globals[i].name),
		       size_format(design->globals[i].size).text);
	for (uint32_t i = 0; i < design->kernel_count; i++)
		print_kernel(&design->kernels[i]);
}

static void print_fit(const struct fit *fit)
{
	if (!fit->fits) {
		printf(LABEL "does not fit %s\n", "Fit:", fit->id.name);
		return;
	}
	printf(LABEL "fits %s by %s: %s\n", "Fit:", fit->id.name,
	       fit->choice.method == PROGRAM_PARTIAL ? "partial reconfiguration" : "JTAG",
	       printable(span_of(fit->choice.reason)));
	if (fit->loaded)
		printf(LABEL "the board already runs this design\n", "Loaded:");
	print_field("Not checked:", span_of(error_line(&fit->unchecked).text));
}

void inspect_print_text(const struct inspection *found)
{
	print_image(found);
	print_field("Note:", span_of(error_line(&found->design_problem).text));
	print_design(&found->design);
	if (found->fit)
		print_fit(found->fit);
}

static void put_span(const char *key, struct span text)
{
	json_text(key, printable(text));
}

static void put_memory(const struct design_memory *memory)
{
	json_text("type", memory_types[memory->type]);
	json_number("size_bytes", (int64_t)memory->size);
	json_number("banks", memory->banks);
	json_text("layout", memory->interleaved ? "interleaved" : "separate");
}

static void put_pipe(const struct design_pipe *pipe)
{
	json_text("direction", pipe->to_host ? "to-host" : "from-host");
	json_number("width", pipe->width);
	json_number("depth", pipe->depth);
}

static void put_global(const struct design_global *global)
{
	json_number("size_bytes", (int64_t)global->size);
}

static void put_argument(const struct design_argument *argument)
{
	put_span("type", argument->type);
	json_text("space", space_name(argument));
	for (unsigned int bit = 0; bit < ARRAY_SIZE(qualifiers); bit++)
		json_bool(qualifiers[bit], argument->qualifiers & 1U << bit);
	json_number_if("size_bytes", argument->size, argument->size);
	json_number_if("alignment_bytes", argument->alignment, argument->alignment);
	json_number_if("local_bytes", argument->local_size, argument->local_size);
	put_span("location", argument->location);
}

#define PUT_NAMED(key, list, count, put)                  \
	do {                                              \
		json_array(key);                          \
		for (uint32_t i = 0; i < (count); i++) {  \
			json_object(NULL);                \
			put_span("name", (list)[i].name); \
			put(&(list)[i]);                  \
			json_end();                       \
		}                                         \
		json_end();                               \
	} while (0)

static void put_kernel(const struct design_kernel *kernel)
{
	/* A kernel that only the XML names has no lanes. */
	bool detailed = kernel->lanes;

	json_number_if("address", detailed, kernel->address);
	json_number_if("lanes", detailed, kernel->lanes);
	json_number_if("local_bytes", detailed, (int64_t)kernel->local_size);
	json_array("required_work_group");
	for (size_t i = 0; kernel->required_group[0] && i < ARRAY_SIZE(kernel->required_group); i++)
		json_number(NULL, kernel->required_group[i]);
	json_end();
	json_bool("single_work_item", kernel->single_work_item);
	json_bool("printf", kernel->printf_formats);
	json_bool("profiled", kernel->profiled);
	json_bool("sycl", kernel->sycl);
	PUT_NAMED("arguments", kernel->arguments, kernel->argument_count, put_argument);
}

static void put_fit(const struct fit *fit)
{
	const char *method = fit->choice.method == PROGRAM_PARTIAL ? "partial" : "jtag";

	json_object("fit");
	json_board(&fit->id);
	json_bool("fits", fit->fits);
	json_text("method", fit->fits ? method : NULL);
	json_text("reason", fit->fits ? fit->choice.reason : NULL);
	json_problem("unchecked", &fit->unchecked);
	json_bool("loaded", fit->loaded);
	json_end();
}

static void put_listed(const struct listed_image *listed)
{
	json_object(NULL);
	json_text("kind", image_kind_text(listed->image.kind)->name);
	put_span("board", listed->image.board);
	put_span("hash",
		 listed->image.rand_hash.size ? listed->image.rand_hash : listed->design.hash);
	json_array("kernel_names");
	for (uint32_t i = 0; i < listed->design.kernel_count; i++)
		put_span(NULL, listed->design.kernels[i].name);
	json_end();
	json_end();
}

void inspect_print_json(const struct inspection *found)
{
	const struct autodiscovery *design = &found->design;
	const struct image *image = &found->image;

	json_object(NULL);
	json_text("file", found->path);
	json_number("size_bytes", (int64_t)found->size);
	json_array("images");
	for (size_t i = 0; i < found->listed_count; i++)
		put_listed(&found->listed[i]);
	json_end();
	json_number_if("image", found->number, (int64_t)found->number);
	json_text("kind", image_kind_text(image->kind)->name);
	put_span("board", image->board);
	put_span("sdk_version", image->sdk_version);
	put_span("quartus_version", image->quartus_version);
	json_text("base_revision", base_revision(image));
	put_span("hash", image->rand_hash.size ? image->rand_hash : design->hash);
	json_number_if("rbf_bytes", image->rbf.size, (int64_t)image->rbf.size);
	json_number_if("sof_bytes", image->sof.size, (int64_t)image->sof.size);
	json_number_if("kernel_clock_khz", image_clock_khz(image), image_clock_khz(image));
	json_bool("fast_compile", image->fast_compile);
	json_bool("no_clock", lacks_clock(image));
	json_bool("big_endian", design->big_endian);
	json_number_if("autodiscovery_version", design->version, design->version);
	json_problem("note", &found->design_problem);
	PUT_NAMED("memories", design->memories, design->memory_count, put_memory);
	PUT_NAMED("pipes", design->pipes, design->pipe_count, put_pipe);
	PUT_NAMED("globals", design->globals, design->global_count, put_global);
	PUT_NAMED("kernels", design->kernels, design->kernel_count, put_kernel);
	if (found->fit)
		put_fit(found->fit);
	else
		json_null("fit");
	json_problem("problem", found->problem);
	json_end();
}
