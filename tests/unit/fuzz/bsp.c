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

static void check_macro(const char *name)
{
	struct header_value number = header_number(&header, name);
	g_autofree char *string = header_string(&header, name);

	assert(number.text && (!string || number.state == VALUE_UNREADABLE));
}

static void check_comparison(enum aclhost_family_id family)
{
	struct comparison comparison;
	struct board_type type = { .family = family };
	struct error error;

	compare_map(&comparison, &header, &type);
	assert(!type.version == !type.version_like);
	assert(!type.version || (type.version_like >= ACL_VERSION_OLDEST &&
				 type.version_like <= ACL_VERSION_NEWEST));
	if (comparison_check(&comparison, &error))
		assert(*error.cause && *error.next);
	else
		assert(header_number(&header, "ACL_VERSIONID_OFFSET").number == ACL_VERSION);
	g_free(comparison.constants);
}

void check_bsp(struct span input)
{
	struct variant variant;
	struct error error;

	if (!variant_parse(&variant, input, &error))
		assert(!variant.family == !*variant.fpga);
	variant_clear(&variant);
	header_init(&header);
	if (header_read(&header, input, &error)) {
		assert(!strncmp(error.cause, "line ", strlen("line ")));
	} else if (header.names->len) {
		for (size_t i = 0; i < header.names->len && i < MACROS_TRIED; i++)
			check_macro(header.names->pdata[i]);
		check_comparison(ACLHOST_FAMILY_ARRIA10);
		check_comparison(ACLHOST_FAMILY_STRATIX10);
	}
	header_clear(&header);
}
