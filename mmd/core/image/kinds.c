// SPDX-License-Identifier: MIT
#include "mmd/core/image/kinds.h"

#include <elf.h>
#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

#include "mmd/core/error.h"

#define TEXT_SAMPLE_SIZE 512U
#define USE_AOCX "give an aocx or fpga.bin that was compiled for this board"
#define FOR_HARDWARE(option) "compile it for hardware, without " option

static const struct image_kind_text texts[] = {
	[IMAGE_UNKNOWN] = { "unknown", "not an FPGA image (no ELF32 container)", USE_AOCX },
	[IMAGE_AOCX] = { "aocx", "an aocx for hardware", NULL },
	[IMAGE_FPGA_BIN] = { "fpga.bin", "an fpga.bin (the bitstreams of an aocx)", NULL },
	[IMAGE_EMULATOR] = { "emulator", "an emulator build, with no bitstream",
			     FOR_HARDWARE("-march=emulator") },
	[IMAGE_FAST_EMULATOR] = { "fast-emulator", "a fast-emulator build, with no bitstream",
				  FOR_HARDWARE("-march=emulator") },
	[IMAGE_SIMULATOR] = { "simulator", "a simulator build, with no bitstream",
			      FOR_HARDWARE("-march=simulator") },
	[IMAGE_INTERMEDIATE] = { "intermediate",
				 "an intermediate file (.aocr or .aoco), with no bitstream",
				 "run aoc on it, without -rtl or -c, to get the aocx" },
	[IMAGE_PAC] = { "pac", "an image for an Intel PAC card (.acl.gbs.gz)",
			"load it with OPAE, or compile it for this board" },
	[IMAGE_SOC] = { "soc", "an image for an SoC board such as a Cyclone V (.acl.rbf alone)",
			"compile it for this board" },
	[IMAGE_NO_BITSTREAM] = { "no-bitstream", "an ELF32 container with no bitstream", USE_AOCX },
	[IMAGE_TRUNCATED] = { "truncated", "truncated (it ends before its sections do)",
			      "check for a full disk or quota, then copy or compile it again" },
	[IMAGE_DAMAGED] = { "damaged", "damaged (its section table makes no sense)",
			    "copy or compile it again" },
	[IMAGE_GZIP] = { "gzip", "compressed with gzip",
			 "unpack it with 'gunzip <FILE >NEW.aocx'" },
	[IMAGE_ARCHIVE] = { "archive", "an archive or compressed (zip, tar, xz, zstd or bzip2)",
			    "unpack it and give the aocx" },
	[IMAGE_HOST_CODE] = { "host-code", "a host program or library", "give the aocx" },
	[IMAGE_QUARTUS] = { "quartus", "a Quartus programming file (.sof, .pof or .jic)",
			    "load it with quartus_pgm, or give the aocx" },
	[IMAGE_LFS_POINTER] = { "lfs-pointer", "a Git LFS pointer, not the image itself",
				"fetch the image with 'git lfs pull'" },
	[IMAGE_TEXT] = { "text", "text, not an FPGA image",
			 "give the aocx that aoc compiles from the kernels' source" },
};

struct magic {
	enum image_kind kind;
	size_t offset;
	const char *bytes;
	size_t size;
};

/* clang-format off */
#define MAGIC(kind, offset, bytes) { kind, offset, bytes, sizeof(bytes) - 1 }
/* clang-format on */

static const struct magic magics[] = {
	MAGIC(IMAGE_GZIP, 0, "\x1f\x8b"),
	MAGIC(IMAGE_ARCHIVE, 0, "PK\3\4"),
	MAGIC(IMAGE_ARCHIVE, 0, "\3757zXZ"),
	MAGIC(IMAGE_ARCHIVE, 0, "\x28\xb5\x2f\xfd"),
	MAGIC(IMAGE_ARCHIVE, 0, "BZh"),
	MAGIC(IMAGE_ARCHIVE, 257, "ustar"),
	MAGIC(IMAGE_HOST_CODE, 0, "!<arch>\n"),
	MAGIC(IMAGE_QUARTUS, 0, "SOF\0"),
	MAGIC(IMAGE_QUARTUS, 0, "POF\0"),
	MAGIC(IMAGE_QUARTUS, 0, "JIC\0"),
	MAGIC(IMAGE_LFS_POINTER, 0, "version https://git-lfs"),
};

const struct image_kind_text *image_kind_text(enum image_kind kind)
{
	return &texts[kind];
}

static bool has_magic(const char *data, size_t size, const struct magic *magic)
{
	return size >= magic->offset + magic->size &&
	       !memcmp(data + magic->offset, magic->bytes, magic->size);
}

static bool is_text(const char *data, size_t size)
{
	for (size_t i = 0; i < MIN(size, TEXT_SAMPLE_SIZE); i++)
		if ((unsigned char)data[i] < ' ' && (data[i] < '\t' || data[i] > '\r'))
			return false;
	return size;
}

enum image_kind image_kind_by_magic(const char *data, size_t size)
{
	static const struct magic elf = MAGIC(IMAGE_HOST_CODE, 0, ELFMAG);
	/* An ELF type of Intel's own, right after the identification. */
	static const struct magic opencl = MAGIC(IMAGE_FAST_EMULATOR, EI_NIDENT, "\x04\xff");

	if (has_magic(data, size, &elf)) {
		if (size < sizeof(Elf32_Ehdr))
			return IMAGE_TRUNCATED;
		return has_magic(data, size, &opencl) ? opencl.kind : elf.kind;
	}
	for (size_t i = 0; i < ARRAY_SIZE(magics); i++)
		if (has_magic(data, size, &magics[i]))
			return magics[i].kind;
	return is_text(data, size) ? IMAGE_TEXT : IMAGE_UNKNOWN;
}
