// SPDX-License-Identifier: MIT
#include "mmd/runtime/release.h"

#include <ctype.h>
#include <string.h>

#include "mmd/core/error.h"

#define VERSION_PREFIX "SDK for OpenCL(TM), Version "
#define NEWEST_KNOWN RELEASE(2025, 0)

/* The first release that is known to be without each fault. The others are in all releases. */
static const struct {
	enum runtime_fault fault;
	uint32_t fixed_in;
} fixes[] = {
	{ RUNTIME_FILLS_FROM_STACK, RELEASE(2022, 1) },
	{ RUNTIME_HAS_ONE_PLL_NUMBER, RELEASE(2024, 2) },
};

uint32_t runtime_release_number(struct span text)
{
	uint32_t major = 0;
	size_t at = 0;

	for (; at < text.size && at < strlen("2025") && isdigit((unsigned char)text.data[at]); at++)
		major = 10 * major + (uint32_t)(text.data[at] - '0');
	if (!major || at + 2 > text.size || text.data[at] != '.' ||
	    !isdigit((unsigned char)text.data[at + 1]))
		return 0;
	return RELEASE(major, (uint32_t)(text.data[at + 1] - '0'));
}

/* What follows the first occurrence of a text. Its data is NULL if there is none. */
static struct span after(struct span file, const char *text)
{
	const char *found = file.size ? memmem(file.data, file.size, text, strlen(text)) : NULL;

	if (!found)
		return (struct span){ 0 };
	found += strlen(text);
	return (struct span){ found, (size_t)(file.data + file.size - found) };
}

static uint32_t number_in(struct span file)
{
	return runtime_release_number(after(file, VERSION_PREFIX));
}

unsigned int runtime_release_faults(struct span file)
{
	uint32_t number = number_in(file);
	unsigned int faults = ~0U;

	for (size_t i = 0; i < ARRAY_SIZE(fixes); i++)
		if (number >= fixes[i].fixed_in && number <= NEWEST_KNOWN)
			faults &= ~(unsigned int)fixes[i].fault;
	return faults;
}

struct runtime_release runtime_release_read(struct span file)
{
	return (struct runtime_release){
		.number = number_in(file),
		/* The number cannot tell: 18.1 Pro has that call, and 18.1 Standard has not. */
		.needs_mmd_14 = after(file, "aocl_mmd_reprogram").data &&
				!after(file, "aocl_mmd_program").data,
	};
}
