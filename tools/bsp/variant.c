// SPDX-License-Identifier: MIT
#include "tools/bsp/variant.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/xml.h"

struct bank {
	uint64_t start, end;
};

struct walk {
	struct variant *variant;
	bool in_memory, in_host_memory, bad_bank;
	uint64_t host_end; /* of the host's memory, where a variant has that at address 0 */
	GArray *banks;
};

static const char *attribute(const struct xml_element *element, const char *name)
{
	return xml_attribute(element, name) ?: "";
}

static bool number(const struct xml_element *element, const char *name, uint64_t *value)
{
	struct span text = span_trim(span_of(attribute(element, name)));
	char *end;

	errno = 0;
	*value = strtoull(text.data, &end, strpbrk(text.data, "xX") ? 16 : 10);
	return isdigit((unsigned char)*text.data) && !errno && end == text.data + text.size;
}

static bool add_bank(struct walk *walk, const struct xml_element *element)
{
	struct bank bank;
	uint64_t size;

	if (!number(element, "address", &bank.start) || !number(element, "size", &size) ||
	    __builtin_add_overflow(bank.start, size, &bank.end))
		return false;
	g_array_append_val(walk->banks, bank);
	return true;
}

static void keep_first(char **kept, const char *text)
{
	if (**kept)
		return;
	g_free(*kept);
	*kept = g_strstrip(g_strdup(text));
}

static void on_start(const struct xml_element *element, void *context)
{
	struct walk *walk = context;
	struct variant *variant = walk->variant;

	if (!strcmp(element->name, "global_mem")) {
		const char *kind = attribute(element, "allocation_type");

		/* The other kinds are the host's own memory. */
		walk->in_memory = !*kind || strcasestr(kind, "device");
		walk->in_host_memory = !walk->in_memory;
	} else if (!strcmp(element->name, "interface") && walk->in_memory) {
		walk->bad_bank |= !add_bank(walk, element);
	} else if (!strcmp(element->name, "interface") && walk->in_host_memory) {
		uint64_t start;

		if (number(element, "address", &start) && !start)
			number(element, "size", &walk->host_end);
	} else if (!strcmp(element->name, "device")) {
		keep_first(&variant->device, attribute(element, "device_model"));
	} else if (!strcmp(element->name, "auto_migrate")) {
		keep_first(&variant->platform, attribute(element, "platform_type"));
	}
}

static void on_end(const struct xml_element *element, void *context)
{
	struct walk *walk = context;

	if (!strcmp(element->name, "global_mem"))
		walk->in_memory = walk->in_host_memory = false;
}

/* Parts with one die share an ID code, so jtagconfig may show another letter before the size. */
static void name_fpga(struct variant *variant)
{
	const char *device = variant->device;

	if (!fnmatch("10a[a-z][0-9][0-9][0-9]*", device, FNM_CASEFOLD)) {
		variant->family = ACLHOST_FAMILY_ARRIA10;
		snprintf(variant->fpga, sizeof(variant->fpga), "*10A?%.3s*", device + 4);
	} else if (!fnmatch("1s[a-z][0-9][0-9][0-9a-z]*", device, FNM_CASEFOLD)) {
		variant->family = ACLHOST_FAMILY_STRATIX10;
		snprintf(variant->fpga, sizeof(variant->fpga), "*1S?%.2s%c*", device + 3,
			 toupper((unsigned char)device[5]));
	}
}

static int by_start(const void *left, const void *right)
{
	const struct bank *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

int variant_parse(struct variant *variant, struct span xml, struct error *error)
{
	g_autoptr(GArray) banks = g_array_new(FALSE, FALSE, sizeof(struct bank));
	struct walk walk = { .variant = variant, .banks = banks };
	uint64_t start, end;
	int ret;

	*variant = (struct variant){ .device = g_strdup(""), .platform = g_strdup("") };
	ret = xml_walk(span_trim(xml), &(struct xml_visitor){ on_start, on_end }, &walk, error);
	if (ret)
		return ret;
	if (walk.bad_bank)
		return error_set(error, EINVAL, NULL, "a memory lacks a plain address or size");
	if (!*variant->device)
		return error_set(error, EINVAL, NULL, "there is no device_model");
	name_fpga(variant);
	g_array_sort(banks, by_start);
	start = banks->len && !g_array_index(banks, struct bank, 0).start ? 0 : walk.host_end;
	end = start;
	for (size_t i = 0; i < banks->len; i++) {
		const struct bank *bank = &g_array_index(banks, struct bank, i);

		if (bank->start <= end)
			end = MAX(end, bank->end);
	}
	variant->memory_size = end - start;
	return 0;
}

void variant_clear(struct variant *variant)
{
	g_free(variant->name);
	g_free(variant->device);
	g_free(variant->platform);
}
