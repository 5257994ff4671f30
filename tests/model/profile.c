// SPDX-License-Identifier: MIT
#include "tests/model/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define GIB (1ULL << 30)

static const struct profile profiles[] = {
	{ "a10", "a10gx", "17.1.0 Build 240", ARRIA10, 0x2494, 0x1172, 0xa151, 0xa0c7c1e6,
	  0x8a10ba5e, 2 * GIB, 1, true, 0x02e660dd },
	{ "s10", "s10gx", "19.1.0 Build 240", STRATIX10, 0x5170, 0x1172, 0x5170, 0xa0c7c1e5,
	  0x0510ba5e, 2 * GIB, 1, true, 0xc32150dd },
	{ "520n", "p520_hpc_sg280l", "19.4.0 Build 64", STRATIX10, 0x5170, 0x198a, 0x5170,
	  0xa0c7c1e5, 0xc520ba5e, 32 * GIB, 4, false, 0xc32250dd },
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

/* Autodiscovery text of version 23. */
static void write_rom(struct bitstream *image, const struct profile *profile, const char *rom_name,
		      const char *rand_hash)
{
	uint64_t bank = profile->memory_size / profile->banks;
	bool banked = profile->banks > 1;
	unsigned int words = 2 * profile->banks + (banked ? 6 : 5);
	bool piped = !strcmp(image->kernel, "loopback");
	const char *kernels = piped ? LOOPBACK_ENTRY : VECTOR_ADD_ENTRY;
	char ranges[192] = "";

	for (uint64_t start = 0; start < profile->memory_size; start += bank) {
		size_t used = strlen(ranges);

		snprintf(ranges + used, sizeof(ranges) - used, " %" PRIu64 " %" PRIu64, start,
			 start + bank);
	}
	/* Only the Arria 10 has pipes. Its one bank's entry ends with a word that readers skip. */
	snprintf(image->rom, sizeof(image->rom), "23 %u %.40s %.64s 0 1 %u DDR 2 %u%s 2%s 0 %s %s",
		 words + (banked ? 8 : 7) + (piped ? PIPE_WORDS : 0),
		 rand_hash ?: "0000000000000000000000000000000000000000", rom_name, words,
		 profile->banks, banked ? " 24 1" : "", ranges, piped ? LOOPBACK_PIPES : "0 0",
		 rand_hash ? kernels : "0");
}

void bitstream_describe(struct bitstream *image, const struct profile *profile,
			const char *rom_name, const char *kernel, const char *rand_hash)
{
	/* Every field differs from the others, so a swapped or unshifted one shows. */
	*image = (struct bitstream){
		.magic = MAGIC_RBF,
		.base_id = profile->base_id,
		.pll = { 300000, 0x20d0c, 0x10102, 0x20403, 0x30605, 0x1c0, 0x1d, 2 },
	};
	snprintf(image->profile, sizeof(image->profile), "%s", profile->name);
	snprintf(image->kernel, sizeof(image->kernel), "%s", rand_hash ? kernel : "");
	write_rom(image, profile, rom_name, rand_hash);
}

void bitstream_write(const struct bitstream *image, uint32_t *words)
{
	size_t last = image->size / 4 - 1;
	uint32_t sum = CHECKSUM_START;
	uint64_t state = image->size;

	memcpy(words, image, sizeof(*image));
	for (size_t i = sizeof(*image) / 4; i < last; i++)
		words[i] = random_next(&state);
	for (size_t i = 0; i < last; i++)
		sum = checksum_add(sum, words[i]);
	words[last] = sum;
}
