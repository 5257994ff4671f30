// SPDX-License-Identifier: MIT
#include "tests/model/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

static const struct profile profiles[] = {
	{ "a10", "a10gx", "17.1.0 Build 240", ARRIA10, 0x2494, 0x1172, 0xa151, 0xa0c7c1e6,
	  0x8a10ba5e, 2 * GIB, 1, false, true, 0x02e660dd, 23 },
	{ "s10", "s10gx", "19.1.0 Build 240", STRATIX10, 0x5170, 0x1172, 0x5170, 0xa0c7c1e5,
	  0x0510ba5e, 2 * GIB, 1, false, true, 0xc32150dd, 23 },
	{ "520n", "p520_hpc_sg280l", "19.4.0 Build 64", STRATIX10, 0x5170, 0x198a, 0x5170,
	  0xa0c7c1e5, 0xc520ba5e, 32 * GIB, 4, false, false, 0xc32250dd, 23 },
};

const struct profile *profile_find(const char *name)
{
	for (size_t i = 0; i < sizeof(profiles) / sizeof(*profiles); i++)
		if (!strcmp(profiles[i].name, name))
			return &profiles[i];
	return NULL;
}

#define BUFFER_ARGUMENT " 6 2 1 8 1024 0 0"
#define VECTOR_ADD_ENTRY                                                                        \
	"1 43 vector_add 0 256 0 0 0 0 0 1 0 3" BUFFER_ARGUMENT BUFFER_ARGUMENT BUFFER_ARGUMENT \
	" 0 0 0 0 0 0 0 1 2147483647 3 1"
#define LOOPBACK_ENTRY                                                       \
	"1 47 loopback 0 256 0 0 0 0 0 1 0 3 8 2 1 8 1024 0 8 1 host_to_dev" \
	" 8 2 1 8 1024 0 8 1 dev_to_host 6 0 0 4 4 0 0 0 0 0 0 0 0 0 1 1 1 1"
#define LOOPBACK_PIPES "2 5 host_to_dev 1 0 32 32768 dev_to_host 0 1 32 32768"
#define PIPE_WORDS 10
#define NO_HASH "0000000000000000000000000000000000000000"
#define RANGES_SIZE 1024
#define ENTRY_SIZE 128
#define STRIPE 1024

static void list_banks(char ranges[RANGES_SIZE], const struct profile *profile)
{
	uint64_t bank = profile->memory_size / profile->banks;

	*ranges = '\0';
	for (uint64_t start = 0; start < profile->memory_size; start += bank) {
		size_t used = strlen(ranges);

		snprintf(ranges + used, RANGES_SIZE - used, " %" PRIu64 " %" PRIu64, start,
			 start + bank);
	}
}

/* "extras" ends the device's part. It has "more_words" than the "0 0" of a plain one. */
static bool write_version_23(struct bitstream *image, const struct profile *profile,
			     const char *rom_name, const char *rand_hash, const char *extras,
			     unsigned int more_words, const char *kernels)
{
	bool banked = profile->banks > 1;
	unsigned int words = 2 * profile->banks + (banked ? 6 : 5);
	const char *organisation = profile->separate_banks ? " 24 0" : " 24 1";
	char ranges[RANGES_SIZE];

	list_banks(ranges, profile);
	/* Only the Arria 10 has pipes. Its one bank's entry ends with a word that readers skip. */
	return snprintf(image->rom, sizeof(image->rom),
			"23 %u %.40s %.64s 0 1 %u DDR 2 %u%s 2%s 0 %s %s",
			words + (banked ? 8 : 7) + more_words, rand_hash, rom_name, words,
			profile->banks, banked ? organisation : "", ranges, extras,
			kernels) < ROM_SIZE;
}

/* The versions before 23 have no counts of words, and list no pipes. */
static bool write_uncounted(struct bitstream *image, const struct profile *profile,
			    const char *rom_name, const char *rand_hash, const char *kernels)
{
	unsigned int version = profile->rom_version;
	bool named = version >= ROM_SINCE_NAMED_MEMORIES;
	char ranges[RANGES_SIZE], hash[48] = "", organisation[32] = "";

	list_banks(ranges, profile);
	if (version >= ROM_SINCE_HASH)
		snprintf(hash, sizeof(hash), " %.40s", rand_hash);
	if (profile->banks > 1 && named)
		snprintf(organisation, sizeof(organisation), " 24 %d", !profile->separate_banks);
	else if (profile->banks > 1)
		snprintf(organisation, sizeof(organisation), " %" PRIu64,
			 profile->separate_banks ? profile->memory_size / profile->banks : STRIPE);
	return snprintf(image->rom, sizeof(image->rom), "%u%s %.64s 0 %s %u%s%s%s %s", version,
			hash, rom_name, named ? "1 DDR 2" : "0", profile->banks, organisation,
			ranges, named ? "" : " 0", kernels) < ROM_SIZE;
}

static void write_uncounted_kernel(char entry[ENTRY_SIZE], unsigned int version, bool loopback)
{
	const char *largest = loopback ? "1" : "2147483647", *dimensions = loopback ? " 1" : " 3";
	const char *since_19 = version >= ROM_SINCE_QUEUE ? " 0" : "";
	bool since_17 = version >= ROM_SINCE_HASH;

	snprintf(entry, ENTRY_SIZE, "1 %s 0 256%s 0 0 0%s 1 0 3 2 1 8 2 1 8 %s 0 0 0 0 0%s %s%s%s",
		 loopback ? "loopback" : "vector_add", since_19, since_17 ? " 0" : "",
		 loopback ? "0 0 4" : "2 1 8", since_17 ? " 1" : "", largest,
		 version >= ROM_SINCE_DIMENSIONS ? dimensions : "", *since_19 ? " 1" : "");
}

static void write_rom(struct bitstream *image, const struct profile *profile, const char *rom_name,
		      const char *kernel, const char *rand_hash)
{
	bool loopback = rand_hash && !strcmp(kernel, "loopback");
	char entry[ENTRY_SIZE] = "0";

	if (profile->rom_version < ROM_SINCE_COUNTS) {
		if (rand_hash)
			write_uncounted_kernel(entry, profile->rom_version, loopback);
		write_uncounted(image, profile, rom_name, rand_hash ?: NO_HASH, entry);
	} else if (loopback) {
		write_version_23(image, profile, rom_name, rand_hash, LOOPBACK_PIPES, PIPE_WORDS,
				 LOOPBACK_ENTRY);
	} else {
		write_version_23(image, profile, rom_name, rand_hash ?: NO_HASH, "0 0", 0,
				 rand_hash ? VECTOR_ADD_ENTRY : "0");
	}
}

bool rom_version_exists(uint64_t version)
{
	return version == 13 || version == 14 || version == 17 || version == 19 || version == 20 ||
	       version == 23;
}

bool bitstream_set_kernels(struct bitstream *image, const struct profile *profile,
			   const char *rom_name, const char *kernels, const char *rand_hash)
{
	bool banked = profile->banks > 1;

	if (profile->rom_version < ROM_SINCE_COUNTS)
		return write_uncounted(image, profile, rom_name, rand_hash, kernels);
	/* No pipes, and then the flag for argument names. */
	return write_version_23(image, profile, rom_name, rand_hash, banked ? "0 1" : "0 0 1",
				!banked, kernels);
}

uint32_t bitstream_header_size(const struct bitstream *image)
{
	size_t size = offsetof(struct bitstream, rom) + strlen(image->rom) + 1;

	return (uint32_t)MAX(howmany(size, 4) * 4, BITSTREAM_HEAD);
}

static uint32_t divisor(uint32_t counter)
{
	return counter & 1U << 16 ? 1 : (counter >> 8 & 0xff) + (counter & 0xff);
}

uint32_t pll_khz(const uint32_t settings[PLL_SETTINGS])
{
	uint32_t below = divisor(settings[PLL_N]) * divisor(settings[PLL_C0]);

	return below ? (REFERENCE_KHZ * divisor(settings[PLL_M]) + below / 2) / below : 0;
}

static void choose_clock(uint32_t pll[PLL_SETTINGS], enum family family, const char *rand_hash)
{
	/* Every field differs from the others, so a swapped or unshifted one shows. */
	static const uint32_t settings[][PLL_SETTINGS] = {
		[ARRIA10] = { 0, 0, 0x20504, 0x202, 0x101, 0x140, 0x18, 0 },
		[STRATIX10] = { 0, 0, 0x10102, 0x20403, 0x30605, 0x1c0, 0x1d, 2 },
	};
	uint32_t step = rand_hash ? (uint32_t)*rand_hash % 8 : 8;
	uint32_t m = family == ARRIA10 ? 80 + 5 * step : 20 + step;

	memcpy(pll, settings[family], sizeof(settings[family]));
	pll[PLL_M] = m % 2 << 17 | (m + 1) / 2 << 8 | m / 2;
	pll[PLL_KHZ] = pll_khz(pll);
}

void bitstream_describe(struct bitstream *image, const struct profile *profile,
			const char *rom_name, const char *kernel, const char *rand_hash)
{
	*image = (struct bitstream){ .magic = MAGIC_RBF, .base_id = profile->base_id };
	image->empty = !rand_hash;
	choose_clock(image->pll, profile->family, rand_hash);
	snprintf(image->profile, sizeof(image->profile), "%s", profile->name);
	snprintf(image->quartus, sizeof(image->quartus), "%s", profile->quartus);
	write_rom(image, profile, rom_name, kernel, rand_hash);
}

void bitstream_write(const struct bitstream *image, uint32_t *words)
{
	size_t last = image->size / 4 - 1, header = MIN(bitstream_header_size(image), image->size);
	uint32_t sum = CHECKSUM_START;
	uint64_t state = image->size;

	memcpy(words, image, header);
	for (size_t i = header / 4; i < last; i++)
		words[i] = random_next(&state);
	for (size_t i = 0; i < last; i++)
		sum = checksum_add(sum, words[i]);
	words[last] = sum;
}
