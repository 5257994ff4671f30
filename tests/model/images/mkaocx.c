// SPDX-License-Identifier: MIT
/* Writes an aocx for the board model: a real container around simulated kernels. */
#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <libelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/model/description.h"
#include "tests/model/profile.h"

/* Just over the least that the vendor's library takes, and no multiple of 64. */
#define RBF_SIZE 1000100
#define REAL_RBF_SIZE 135000000
#define LEAST_SOF_SIZE 8192
#define STUB_SIZE 16
#define HASH_DIGITS 40
#define ROM_LENGTH_DIGITS 8
#define SECTION_ALIGNMENT 128
/* Like the real one, it has a fixed size of work-group. */
#define SDK_18_KERNELS "1 vector_add 0 128 0 0 1 0 1 0 3 2 1 8 2 1 8 2 1 8 0 0 16 1 1 3 16 1 1 3"

static const char usage[] =
	"usage: mkaocx [OPTION]... a10|s10|520n OUTPUT\n"
	"  --design FILE       its kernels, in place of vector_add; see docs/model.md\n"
	"  --no-interleaving   the design keeps the banks of memory apart\n"
	"  --board-name NAME   in .acl.board and the ROM\n"
	"  --memory-gib NUMBER the memory that the design declares\n"
	"  --base-id NUMBER    the base revision\n"
	"  --quartus TEXT      the Quartus version\n"
	"  --rand-hash HEX     40 digits that tell designs apart\n"
	"  --rom-version N     of the autodiscovery text: " ROM_VERSIONS ", the default\n"
	"  --sdk-18            the layout of SDK 18.1: autodiscovery 17, registers 3, CR LF,\n"
	"                      and a bitstream that only a like= board takes\n"
	"  --no-clock          leave out an Arria 10's clock settings\n"
	"  --loopback          the kernel joins the host channels, in place of vector_add\n"
	"  --fast-compile      leave the kernel out of the SOF\n"
	"  --corrupt           flip one bit of the PR bitstream\n"
	"  --large             make the PR bitstream as long as a real one, 135 MB\n"
	"  --stub              cut the bitstreams short, for a small file\n"
	"  --fpga-bin          write the fpga.bin alone\n"
	"  --no-fpga-bin       leave it out, as in an .aocr\n"
	"  --section NAME=TEXT add a section to the aocx, or override one; twice at most\n";

/* A section without data is left out. */
struct section {
	const char *name;
	const void *data;
	size_t size;
};

struct options {
	const struct profile *profile;
	const char *board_name, *base_id, *quartus, *rand_hash, *memory_gib, *design, *output;
	const char *rom_version;
	char *kernels;
	struct section extras[2];
	bool loopback, fast_compile, corrupt, stub, only_fpga_bin, no_fpga_bin, sdk_18, no_clock;
	bool no_interleaving, large;
};

static void *checked(void *result)
{
	if (!result)
		errx(1, "libelf: %s", elf_errmsg(-1));
	return result;
}

static Elf_Scn *add_section(Elf *elf, Elf32_Word name, Elf32_Word type, const struct section *s)
{
	Elf_Scn *section = checked(elf_newscn(elf));
	Elf32_Shdr *header = checked(elf32_getshdr(section));
	Elf_Data *data = checked(elf_newdata(section));

	header->sh_name = name;
	header->sh_type = type;
	data->d_buf = (void *)s->data;
	data->d_size = s->size;
	data->d_align = SECTION_ALIGNMENT;
	return section;
}

/* Returns the ELF32 file that holds the sections, as a section of the given name. */
static struct section pack(const char *name, const struct section *sections)
{
	int fd = memfd_create("elf", 0);
	Elf *elf = checked(elf_begin(fd, ELF_C_WRITE, NULL));
	Elf32_Ehdr *header = checked(elf32_newehdr(elf));
	char names[512] = "\0.shstrtab";
	struct section table = { .data = names, .size = sizeof("\0.shstrtab") };
	struct section file = { .name = name };
	off_t size;

	for (const struct section *s = sections; s->name; s++) {
		if (!s->data)
			continue;
		add_section(elf, (Elf32_Word)table.size, SHT_PROGBITS, s);
		memcpy(names + table.size, s->name, strlen(s->name) + 1);
		table.size += strlen(s->name) + 1;
	}
	header->e_ident[EI_DATA] = ELFDATA2LSB;
	header->e_version = EV_CURRENT;
	header->e_shstrndx = (Elf32_Half)elf_ndxscn(add_section(elf, 1, SHT_STRTAB, &table));
	size = elf_update(elf, ELF_C_WRITE);
	if (size < 0)
		checked(NULL);
	elf_end(elf);
	file.size = (size_t)size;
	file.data = mmap(NULL, file.size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (file.data == MAP_FAILED)
		err(1, "%s", name);
	close(fd);
	return file;
}

static struct section text(const char *name, const char *data)
{
	return (struct section){ name, data, data ? strlen(data) : 0 };
}

static struct bitstream describe(const struct options *o, uint32_t magic, const char *rand_hash)
{
	struct bitstream image;
	unsigned long long id;
	char *end;

	bitstream_describe(&image, o->profile, o->board_name,
			   o->loopback ? "loopback" : "vector_add", rand_hash);
	if (o->sdk_18 && !o->loopback && rand_hash)
		bitstream_set_kernels(&image, o->profile, o->board_name, SDK_18_KERNELS, rand_hash);
	if (o->kernels && rand_hash &&
	    !bitstream_set_kernels(&image, o->profile, o->board_name, o->kernels, rand_hash))
		errx(2, "%s needs a ROM of over %d KiB; leave out some kernels", o->design,
		     ROM_SIZE / 1024);
	snprintf(image.quartus, sizeof(image.quartus), "%s", o->quartus);
	image.magic = magic;
	image.size = o->large ? REAL_RBF_SIZE : RBF_SIZE;
	if (magic == MAGIC_SOF)
		image.size =
			bitstream_header_size(&image) + LEAST_SOF_SIZE - (uint32_t)BITSTREAM_HEAD;
	if (!o->base_id)
		return image;
	id = strtoull(o->base_id, &end, 0);
	if (!isdigit((unsigned char)*o->base_id) || *end || id > UINT32_MAX)
		errx(2, "--base-id needs a 32-bit number");
	image.base_id = (uint32_t)id;
	return image;
}

static struct section pack_fpga_bin(const struct options *o, const struct bitstream *core)
{
	static uint32_t rbf[REAL_RBF_SIZE / 4], sof[(LEAST_SOF_SIZE + ROM_SIZE) / 4];
	struct bitstream full = describe(o, MAGIC_SOF, o->fast_compile ? NULL : o->rand_hash);
	const uint32_t *p = core->pll;
	char hash[16], quartus[80], pll[96];

	bitstream_write(core, rbf);
	/* Without its header the model can know it only as it knows a real one. */
	if (o->sdk_18)
		memset(rbf, 0xff, BITSTREAM_HEAD);
	bitstream_write(&full, sof);
	rbf[RBF_SIZE / 8] ^= o->corrupt;
	snprintf(hash, sizeof(hash), "%u%s", core->base_id, o->sdk_18 ? "\r\n" : "\n");
	snprintf(quartus, sizeof(quartus), "%.64s%s", o->quartus, o->sdk_18 ? "" : "\n");
	snprintf(pll, sizeof(pll), "%u %u %u %u %u %u %u %u\n", p[0], p[1], p[2], p[3], p[4], p[5],
		 p[6], p[7]);
	const struct section sections[] = {
		{ ".acl.sof", sof, o->stub ? STUB_SIZE : full.size },
		{ ".acl.core.rbf", rbf, o->stub ? STUB_SIZE : core->size },
		text(".acl.hash", hash),
		text(".acl.qversion", quartus),
		text(".acl.pll_config", o->profile->family == STRATIX10 ? pll : NULL),
		text(".acl.fast_compile", o->fast_compile ? "1" : NULL),
		{ 0 },
	};

	return pack(".acl.fpga.bin", sections);
}

/* As the board holds it: a power of two in size, with the text's length at the end. */
static void pad_rom(char rom[2 * ROM_SIZE], const char *words)
{
	size_t length = strlen(words), size = 1;

	while (size <= length + ROM_LENGTH_DIGITS)
		size *= 2;
	snprintf(rom, (size_t)2 * ROM_SIZE, "%-*s%08zX", (int)size - ROM_LENGTH_DIGITS, words,
		 length);
}

static void write_aocx(const struct options *o)
{
	struct bitstream core = describe(o, MAGIC_RBF, o->rand_hash);
	struct section fpga_bin = pack_fpga_bin(o, &core);
	bool has_hash = o->profile->rom_version >= ROM_SINCE_HASH;
	bool has_clock = o->profile->family == ARRIA10 && !o->no_clock;
	const uint32_t *p = core.pll;
	char pll[96], rom[2 * ROM_SIZE];

	snprintf(pll, sizeof(pll), "%u %u %u %u %u %u %u%s", p[0], p[1], p[2], p[3], p[4], p[5],
		 p[6], o->sdk_18 ? "\r\n" : "\n");
	pad_rom(rom, core.rom);
	const struct section sections[] = {
		text(".acl.board", o->board_name),
		text(".acl.autodiscovery", o->sdk_18 ? rom : core.rom),
		text(".acl.rand_hash", has_hash ? o->rand_hash : NULL),
		{ ".acl.version", o->quartus, strcspn(o->quartus, " ") },
		o->no_fpga_bin ? text(fpga_bin.name, NULL) : fpga_bin,
		text(".acl.pll_config", has_clock ? pll : NULL),
		o->extras[0],
		o->extras[1],
		{ 0 },
	};
	struct section aocx = o->only_fpga_bin ? fpga_bin : pack(o->output, sections);
	FILE *file = fopen(o->output, "wb");

	if (!file || fwrite(aocx.data, aocx.size, 1, file) != 1 || fclose(file))
		err(1, "%s", o->output);
}

static bool split_section(char *given, struct options *o)
{
	const char *name = strsep(&given, "=");

	if (!given || strlen(name) > 64 || o->extras[1].name)
		return false;
	o->extras[!!o->extras[0].name] = text(name, given);
	return true;
}

static bool parse(int argc, char **argv, struct options *o)
{
	static const struct option known[] = {
		{ "design", required_argument, NULL, 'd' },
		{ "no-interleaving", no_argument, NULL, 'i' },
		{ "board-name", required_argument, NULL, 'n' },
		{ "memory-gib", required_argument, NULL, 'm' },
		{ "base-id", required_argument, NULL, 'b' },
		{ "quartus", required_argument, NULL, 'q' },
		{ "rand-hash", required_argument, NULL, 'r' },
		{ "rom-version", required_argument, NULL, 'v' },
		{ "sdk-18", no_argument, NULL, '8' },
		{ "no-clock", no_argument, NULL, 'K' },
		{ "loopback", no_argument, NULL, 'l' },
		{ "fast-compile", no_argument, NULL, 'f' },
		{ "corrupt", no_argument, NULL, 'c' },
		{ "large", no_argument, NULL, 'L' },
		{ "stub", no_argument, NULL, 's' },
		{ "fpga-bin", no_argument, NULL, 'B' },
		{ "no-fpga-bin", no_argument, NULL, 'N' },
		{ "section", required_argument, NULL, 'S' },
		{ 0 },
	};

	for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
		if (option == 'd')
			o->design = optarg;
		else if (option == 'i')
			o->no_interleaving = true;
		else if (option == 'n')
			o->board_name = optarg;
		else if (option == 'm')
			o->memory_gib = optarg;
		else if (option == 'b')
			o->base_id = optarg;
		else if (option == 'q')
			o->quartus = optarg;
		else if (option == 'r')
			o->rand_hash = optarg;
		else if (option == 'v')
			o->rom_version = optarg;
		else if (option == '8')
			o->sdk_18 = true;
		else if (option == 'K')
			o->no_clock = true;
		else if (option == 'l')
			o->loopback = true;
		else if (option == 'f')
			o->fast_compile = true;
		else if (option == 'c')
			o->corrupt = true;
		else if (option == 'L')
			o->large = true;
		else if (option == 's')
			o->stub = true;
		else if (option == 'B')
			o->only_fpga_bin = true;
		else if (option == 'N')
			o->no_fpga_bin = true;
		else if (option != 'S' || !split_section(optarg, o))
			return false;
	}
	if (argc - optind != 2)
		return false;
	o->profile = profile_find(argv[optind]);
	o->output = argv[optind + 1];
	return o->profile;
}

static uint64_t parse_gib(const char *digits)
{
	char *end;
	uint64_t gib = strtoull(digits, &end, 10);

	if (*end || !gib || gib > MOST_GIB)
		errx(2, "--memory-gib needs a number from 1 to %d", MOST_GIB);
	return gib * GIB;
}

static unsigned int parse_version(const struct options *o)
{
	char *end;
	uint64_t version = strtoull(o->rom_version, &end, 10);

	if (*end || !rom_version_exists(version))
		errx(2, "--rom-version needs " ROM_VERSIONS);
	if (o->sdk_18 && version != o->profile->rom_version)
		errx(2, "--sdk-18 has version %u; leave out --rom-version",
		     o->profile->rom_version);
	return (unsigned int)version;
}

static void read_design(struct options *o)
{
	FILE *file = fopen(o->design, "r");

	if (o->sdk_18 || o->loopback)
		errx(2, "--design goes with neither --sdk-18 nor --loopback");
	if (!file)
		err(2, "%s", o->design);
	o->kernels = description_translate(file, o->design, o->profile->rom_version);
	fclose(file);
}

/* The runtime takes an image with the board's hash for loaded, so each design needs its own. */
static const char *hash_of_design(const struct options *o)
{
	static char digits[HASH_DIGITS + 1];
	uint32_t sum = checksum_add(CHECKSUM_START, o->no_interleaving);

	for (size_t at = 0; at < HASH_DIGITS; at += 8) {
		for (const char *c = o->kernels; *c; c++)
			sum = checksum_add(sum, (uint8_t)*c);
		snprintf(digits + at, 9, "%08x", sum);
	}
	return digits;
}

int main(int argc, char **argv)
{
	struct options o = { 0 };
	struct profile profile;

	if (!parse(argc, argv, &o)) {
		fputs(usage, stderr);
		return 2;
	}
	profile = *o.profile;
	o.profile = &profile;
	if (o.sdk_18) {
		profile.rom_version = 17;
		profile.banks = 2;
	}
	if (o.rom_version)
		profile.rom_version = parse_version(&o);
	if (o.memory_gib)
		profile.memory_size = parse_gib(o.memory_gib);
	o.board_name = o.board_name ?: o.profile->rom_name;
	o.quartus = o.quartus ?: o.profile->quartus;
	profile.separate_banks = o.no_interleaving;
	if (o.design) {
		read_design(&o);
		o.rand_hash = o.rand_hash ?: hash_of_design(&o);
	}
	o.rand_hash = o.rand_hash ?: "1111111111111111111111111111111111111111";
	if (strlen(o.rand_hash) != HASH_DIGITS)
		errx(2, "--rand-hash needs %d digits", HASH_DIGITS);
	if (strlen(o.board_name) > 64 || strlen(o.quartus) > 64)
		errx(2, "--board-name and --quartus take at most 64 characters");
	elf_version(EV_CURRENT);
	write_aocx(&o);
	free(o.kernels);
	return 0;
}
