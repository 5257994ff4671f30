// SPDX-License-Identifier: MIT
#include "tools/cmd/inspect/argument_names.h"

#include <glib.h>
#include <string.h>

#include "tools/lib/xml.h"

struct reader {
	struct autodiscovery *design;
	char *free_text;	     /* in design->added_text */
	struct design_kernel kernel; /* the one being read */
	uint32_t index;
};

static struct span keep(struct reader *reader, const struct xml_element *element, const char *name)
{
	struct span value = span_of(xml_attribute(element, name) ?: "");

	value.data = memcpy(reader->free_text, value.data, value.size);
	reader->free_text += value.size;
	return value;
}

static void on_start(const struct xml_element *element, void *context)
{
	struct reader *reader = context;
	struct design_kernel *kernel = &reader->kernel;
	struct design_argument argument = { 0 };

	if (!strcmp(element->name, "kernel"))
		kernel->name = keep(reader, element, "name");
	if (strcmp(element->name, "argument") != 0)
		return;
	argument.name = keep(reader, element, "name");
	argument.type = keep(reader, element, "type_name");
	span_numbers(keep(reader, element, "opencl_access_type"), &argument.space, 1);
	span_numbers(keep(reader, element, "type_qualifier"), &argument.qualifiers, 1);
	kernel->arguments =
		g_renew(struct design_argument, kernel->arguments, kernel->argument_count + 1);
	kernel->arguments[kernel->argument_count++] = argument;
}

/* What the autodiscovery text tells stands, since the runtime goes by that. */
static void describe_kernel(struct design_kernel *kernel, const struct design_kernel *xml)
{
	if (!span_equals(kernel->name, xml->name) || kernel->argument_count != xml->argument_count)
		return;
	for (uint32_t i = 0; i < kernel->argument_count; i++) {
		struct design_argument *argument = &kernel->arguments[i];

		if (argument->name.size)
			continue;
		argument->name = xml->arguments[i].name;
		argument->type = xml->arguments[i].type;
		/* It has the qualifiers in the versions that have the alignment. */
		if (!argument->alignment)
			argument->qualifiers = xml->arguments[i].qualifiers;
	}
}

static void on_end(const struct xml_element *element, void *context)
{
	struct reader *reader = context;
	struct autodiscovery *design = reader->design;

	if (strcmp(element->name, "kernel") != 0)
		return;
	if (design->complete) {
		if (reader->index < design->kernel_count)
			describe_kernel(&design->kernels[reader->index++], &reader->kernel);
		g_free(reader->kernel.arguments);
	} else {
		design->kernels =
			g_renew(struct design_kernel, design->kernels, design->kernel_count + 1);
		design->kernels[design->kernel_count++] = reader->kernel;
	}
	reader->kernel = (struct design_kernel){ 0 };
}

int autodiscovery_add_xml(struct autodiscovery *design, struct span xml, struct error *error)
{
	struct reader reader = { .design = design };
	int ret;

	if (!xml.size)
		return 0;
	/* A byte of Latin-1 takes two in UTF-8. */
	reader.free_text = design->added_text = g_malloc_n(MIN(xml.size, XML_MAX_SIZE), 2);
	ret = xml_walk(xml, &(struct xml_visitor){ on_start, on_end }, &reader, error);
	g_free(reader.kernel.arguments);
	if (ret) {
		error_prefix(
			error,
			"some arguments' names are missing, because the XML that has them is unreadable: ");
		error_advise(error, "this does not keep the image from being loaded");
	}
	return ret;
}
