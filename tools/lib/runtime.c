// SPDX-License-Identifier: MIT
#include "tools/lib/runtime.h"

#include <string.h>

#include "tools/lib/binary.h"
#include "tools/lib/image_file.h"

/* A debug build has some tens of MiB. */
#define LARGEST_RUNTIME ((size_t)256 << 20)

/* The autodiscovery versions that a runtime is known to read, and those that it may read. */
struct versions {
	uint32_t oldest, newest, oldest_possible, newest_possible;
};

/* An SDK's runtime reads what that SDK writes, as real files show it, and what older ones wrote. */
static const struct {
	uint32_t since;
	struct versions versions;
} readers[] = {
	{ FIRST_OPEN_RELEASE, { 23, 23, 23, 23 } },
	/* Somewhere in these, version 23 came and the older ones went. */
	{ RELEASE(20, 1), { 23, 23, 0, 23 } },
	{ RELEASE(19, 4), { 13, 20, 0, 20 } },
	{ RELEASE(19, 2), { 13, 19, 0, 20 } },
	{ RELEASE(19, 1), { 13, 19, 13, 19 } },
	{ RELEASE(18, 0), { 13, 17, 0, 17 } },
	{ RELEASE(16, 1), { 13, 14, 0, 14 } },
	{ RELEASE(14, 1), { 13, 13, 0, 14 } },
};

bool is_runtime(const char *path)
{
	g_auto(Binary) binary = { 0 };

	return !binary_read(&binary, path) && !(binary.traits & BINARY_FOREIGN) &&
	       binary.traits & BINARY_DEFINES_ICD &&
	       (g_str_has_prefix(basename(path), RUNTIME_LIBRARY) ||
		binary.traits & BINARY_DEFINES_FPGA_ICD);
}

bool names_runtime(const char *line)
{
	return g_str_has_prefix(basename(line), RUNTIME_LIBRARY) ||
	       (*line == '/' && is_runtime(line));
}

struct runtime_release runtime_of(const char *path)
{
	struct runtime_release release = runtime_release_read((struct span){ 0 });
	struct image_file file;
	struct error ignored;

	if (image_file_open(&file, path, &ignored))
		return release;
	if (file.bytes.size <= LARGEST_RUNTIME)
		release = runtime_release_read(file.bytes);
	image_file_close(&file);
	return release;
}

/* That edition kept the interface and the designs of 17.1 when Pro went on. */
static bool is_standard(struct runtime_release release)
{
	return release.needs_mmd_14 && release.number >= RELEASE(18, 1);
}

static const char *lasting(char *text)
{
	g_autofree char *freed = text;

	return g_intern_string(freed);
}

const char *runtime_title(struct runtime_release release)
{
	if (!release.number)
		return "a runtime of unknown release";
	return lasting(g_strdup_printf("runtime %u.%u%s", release.number / 10, release.number % 10,
				       is_standard(release) ? " Standard" : ""));
}

static struct versions versions_of(struct runtime_release release)
{
	uint32_t number = is_standard(release) ? RELEASE(17, 1) : release.number;

	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		if (number >= readers[i].since)
			return readers[i].versions;
	return (struct versions){ .newest_possible = UINT32_MAX };
}

enum reading runtime_reads(struct runtime_release release, uint32_t version)
{
	struct versions known = versions_of(release);

	if (version >= known.oldest && version <= known.newest)
		return READS;
	if (version >= known.oldest_possible && version <= known.newest_possible)
		return READS_PERHAPS;
	return READS_NOT;
}

const char *runtime_versions(struct runtime_release release)
{
	struct versions known = versions_of(release);

	if (known.oldest == known.newest)
		return lasting(g_strdup_printf("only version %u", known.newest));
	return lasting(g_strdup_printf("versions %u to %u", known.oldest, known.newest));
}
