// SPDX-License-Identifier: MIT
/* What the readers promise for any input. Both libFuzzer and the property tests call this. */
#include "tests/unit/fuzz/readers.h"

#undef NDEBUG
#include <assert.h>
#include <glib.h>
#include <string.h>

#include "tools/cmd/inspect/argument_names.h"
#include "tools/lib/embedded.h"

static bool is_inside(struct span part, struct span whole)
{
	uintptr_t offset = (uintptr_t)part.data - (uintptr_t)whole.data;

	return !part.size || (offset <= whole.size && part.size <= whole.size - offset);
}

static void check_inside(struct span part, struct span whole)
{
	assert(is_inside(part, whole));
}

/* A cause, a next step, and nothing for a terminal to act on. */
static void check_message(const struct error *error)
{
	assert(strstr(error_line(error).text, "; ") ||
	       strstr(error_line(error).text, "autodiscovery"));
	for (const char *c = error_line(error).text; *c; c++)
		assert((unsigned char)*c >= ' ');
}

static void check_kernel(const struct design_kernel *kernel, struct span file, struct span added)
{
	assert(kernel->argument_count < file.size);
	assert(is_inside(kernel->name, file) || is_inside(kernel->name, added));
	for (uint32_t i = 0; i < kernel->argument_count; i++) {
		const struct design_argument *argument = &kernel->arguments[i];

		assert(is_inside(argument->name, file) || is_inside(argument->name, added));
		assert(is_inside(argument->type, file) || is_inside(argument->type, added));
		check_inside(argument->location, file);
	}
}

static void check_autodiscovery(struct span text, struct span xml, struct span file)
{
	struct autodiscovery head = autodiscovery_head(text), design;
	struct error error;

	if (autodiscovery_parse(&design, text, &error)) {
		check_message(&error);
		assert(!design.kernels && !design.kernel_count && !design.memories);
	}
	assert(!design.complete || autodiscovery_is_known(design.version));
	assert(head.version == design.version && span_equals(head.board, design.board) &&
	       span_equals(head.hash, design.hash));
	check_inside(design.board, text);
	check_inside(design.hash, text);
	for (uint32_t i = 0; i < design.memory_count; i++) {
		check_inside(design.memories[i].name, text);
		assert(design.memories[i].size <= INT64_MAX && design.memories[i].type <= 2);
		assert(design.memories[i].banks || !design.memories[i].end);
		assert(design.memories[i].end || !design.memories[i].size);
	}
	for (uint32_t i = 0; i < design.pipe_count; i++)
		check_inside(design.pipes[i].name, text);
	for (uint32_t i = 0; i < design.global_count; i++)
		check_inside(design.globals[i].name, text);
	if (autodiscovery_add_xml(&design, xml, &error))
		check_message(&error);
	for (uint32_t i = 0; i < design.kernel_count; i++)
		check_kernel(&design.kernels[i], file,
			     (struct span){ design.added_text, 2 * xml.size });
	autodiscovery_free(&design);
}

static void check_image(struct span file)
{
	struct error error;
	struct image image;
	uint32_t numbers[8];
	int ret = image_parse(&image, file, "input", &error);
	const struct span parts[] = { image.board, image.sdk_version,	image.rand_hash,
				      image.sof,   image.autodiscovery, image.rbf,
				      image.hash,  image.pll_config,	image.quartus_version };

	assert(image_kind_text(image.kind)->name);
	assert(!ret == (image.kind == IMAGE_AOCX || image.kind == IMAGE_FPGA_BIN));
	if (ret)
		check_message(&error);
	else
		assert(image.sof.size || image.rbf.size);
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		check_inside(parts[i], file);
	span_numbers(image.hash, numbers, 1);
	span_numbers(image.pll_config, numbers, ARRAY_SIZE(numbers));
	check_inside(image.argument_xml, file);
	check_autodiscovery(image.autodiscovery, image.argument_xml, file);
}

static void check_embedded(struct span file)
{
	struct embedded found;

	embedded_find(file, &found);
	for (size_t i = 0; i < found.count; i++) {
		assert(found.images[i].size);
		check_inside(found.images[i], file);
		if (found.images[i].size < file.size)
			check_image(found.images[i]);
	}
	g_free(found.images);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span input = { (const char *)data, size };

	check_image(input);
	check_embedded(input);
	check_autodiscovery(input, input, input);
	check_bsp(input);
	return 0;
}
