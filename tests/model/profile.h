/* SPDX-License-Identifier: MIT */
/* The modelled boards, and the format of their bitstreams. The image generator shares both. */
#ifndef TESTS_MODEL_PROFILE_H
#define TESTS_MODEL_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GIB (1ULL << 30)
#define MOST_GIB 1024

enum family {
	ARRIA10,
	STRATIX10
};

/* The autodiscovery versions that brought each change of the text. */
enum {
	ROM_SINCE_DIMENSIONS = 14,
	ROM_SINCE_HASH = 17,  /* and the flag for work-items, and a limit for each dimension */
	ROM_SINCE_QUEUE = 19, /* and the flag for offsets */
	ROM_SINCE_NAMED_MEMORIES = 20,
	ROM_SINCE_COUNTS = 23,
};

#define ROM_VERSIONS "13, 14, 17, 19, 20 or 23"

struct profile {
	const char *name;
	const char *rom_name;
	const char *quartus;
	enum family family;
	uint16_t device, subsystem_vendor, subsystem_device;
	uint32_t version, base_id;
	uint64_t memory_size;
	unsigned int banks;
	bool separate_banks;
	/* The 520N has no block for temperature or host channels. */
	bool reference_design;
	uint32_t jtag_idcode;
	/* Of the autodiscovery text that its compiler writes. */
	unsigned int rom_version;
};

enum {
	PLL_KHZ,
	PLL_M,
	PLL_N,
	PLL_C0,
	PLL_C1,
	PLL_LF,
	PLL_CP,
	PLL_RC,
	PLL_SETTINGS
};

#define QUARTUS_SIZE 64
#define ROM_SIZE (128 * 1024)
#define REFERENCE_KHZ 100000

#define MAGIC_RBF 0x4642524dU
#define MAGIC_SOF 0x464f534dU

/* A bitstream is this header, filler, and the checksum of all before it, in 32-bit words. */
struct bitstream {
	uint32_t magic;
	uint32_t size;
	uint32_t base_id;
	uint32_t pll[PLL_SETTINGS];
	char profile[7];
	uint8_t empty; /* it holds no kernel, whatever its ROM says */
	char quartus[QUARTUS_SIZE];
	char rom[ROM_SIZE];
};

/* Every bitstream has this much of the header. Only a longer ROM text takes more. */
#define BITSTREAM_HEAD (offsetof(struct bitstream, rom) + 4096)

#define CHECKSUM_START 0x811c9dc5U

static inline uint32_t checksum_add(uint32_t sum, uint32_t word)
{
	return (sum ^ word) * 0x01000193U;
}

/* One step of xorshift64; the state must not be 0. */
static inline uint32_t random_next(uint64_t *state)
{
	*state ^= *state << 13;
	*state ^= *state >> 7;
	*state ^= *state << 17;
	return (uint32_t)(*state >> 32);
}

const struct profile *profile_find(const char *name);
bool rom_version_exists(uint64_t version);
/*
 * Describes a design with this built-in kernel and 40-digit hash, or the empty one for NULL.
 * The hash's first digit sets the kernel clock, which is below that of the empty design.
 */
void bitstream_describe(struct bitstream *image, const struct profile *profile,
			const char *rom_name, const char *kernel, const char *rand_hash);
/* Gives it other kernels, as description_translate() writes them. False if they do not fit. */
bool bitstream_set_kernels(struct bitstream *image, const struct profile *profile,
			   const char *rom_name, const char *kernels, const char *rand_hash);
/* The bytes that its header takes. */
uint32_t bitstream_header_size(const struct bitstream *image);
/* The frequency that a PLL makes of these settings. */
uint32_t pll_khz(const uint32_t settings[PLL_SETTINGS]);
/* Writes image->size bytes. */
void bitstream_write(const struct bitstream *image, uint32_t *words);

#endif
