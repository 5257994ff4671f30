// SPDX-License-Identifier: MIT
/* What the readers of a BSP's files promise for any input. */
#undef NDEBUG
#include <assert.h>
#include <string.h>

#include "driver/uapi/map.h"
#include "tests/unit/fuzz/readers.h"
#include "tools/bsp/compare.h"
#include "tools/bsp/variant.h"

#define MACROS_TRIED 64

static struct header header;

static void check_macro(const struct macro *macro)
{
	struct line name = line_format("%.*s", span_width(macro->name), macro->name.data);
	struct header_value number = header_number(&header, name.text);
	struct header_value string = header_string(&header, name.text);

	assert(macro->name.data >= header.text &&
	       macro->name.data + macro->name.size <= header.text + header.size);
	assert(number.state != VALUE_KNOWN || string.state != VALUE_KNOWN);
	assert(memchr(string.text, '\0', sizeof(string.text)));
	if (macro->doubt.data && macro->name.size == strlen(name.text))
		assert(number.state == VALUE_UNDECIDED);
}

static void check_comparison(enum aclhost_family_id family)
{
	static struct comparison comparison;
	struct board_type type = { .family = family };
	struct error error;

	compare_map(&comparison, &header, &type);
	assert(comparison.count <= MAX_CONSTANTS && !type.version == !type.version_like);
	assert(!type.version || (type.version_like >= ACL_VERSION_OLDEST &&
				 type.version_like <= ACL_VERSION_NEWEST));
	if (comparison_check(&comparison, &error))
		assert(*error.cause && *error.next);
	else
		assert(header_number(&header, "ACL_VERSIONID_OFFSET").number == ACL_VERSION);
}

void check_bsp(struct span input)
{
	struct variant variant;
	struct error error;

	if (!variant_parse(&variant, input, &error))
		assert(!variant.family == !*variant.fpga);
	header.size = header.count = 0;
	if (header_read(&header, input, &error)) {
		assert(!strncmp(error.cause, "line ", strlen("line ")));
		return;
	}
	assert(header.size <= input.size);
	for (size_t i = 0; i < header.count && i < MACROS_TRIED; i++)
		check_macro(&header.macros[i]);
	if (header.count) {
		check_comparison(ACLHOST_FAMILY_ARRIA10);
		check_comparison(ACLHOST_FAMILY_STRATIX10);
	}
}
