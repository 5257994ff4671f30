// SPDX-License-Identifier: MIT
#include "mmd/core/image/container.h"

#include <elf.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define USE_AOCX "give an aocx or fpga.bin"

/* A section to look for, and where to put it. */
struct wanted {
	const char *name;
	struct span *span;
	enum {
		BULK,
		TEXT
	} form; /* text is trimmed */
};

static int check_status(int fd, const char *path, struct stat *status, struct error *error)
{
	if (fstat(fd, status) || !S_ISREG(status->st_mode))
		return error_set(error, EINVAL, USE_AOCX, "%s is not a regular file", path);
	if (!status->st_size)
		return error_set(error, ENOEXEC, USE_AOCX, "%s is empty", path);
	if (status->st_size > IMAGE_MAX_SIZE)
		return error_set(error, EFBIG, USE_AOCX, "%s is 4 GiB or more, which no image is",
				 path);
	return 0;
}

int image_open(const char *path, struct stat *status, struct error *error)
{
	/* O_NONBLOCK, or opening a FIFO would wait for a writer. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	int ret;

	if (fd < 0)
		return error_set(error, EIO, "check the path and its mode", "cannot open %s: %m",
				 path);
	ret = check_status(fd, path, status, error);
	if (ret)
		close(fd);
	return ret ?: fd;
}

int image_map(const char *path, struct span *file, struct error *error)
{
	struct stat status;
	int fd = image_open(path, &status, error), ret = 0;
	void *data;

	if (fd < 0)
		return fd;
	data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (data == MAP_FAILED)
		ret = error_set(error, EIO, NULL, "cannot map %s: %m", path);
	else
		*file = (struct span){ data, (size_t)status.st_size };
	close(fd);
	return ret;
}

void image_unmap(struct span file)
{
	munmap((void *)file.data, file.size);
}

/* What the functions below return for a container with nothing wrong. */
#define INTACT IMAGE_FPGA_BIN

static bool is_container(struct span file, Elf32_Ehdr *header)
{
	if (file.size < sizeof(*header))
		return false;
	memcpy(header, file.data, sizeof(*header));
	return !memcmp(header->e_ident, ELFMAG, SELFMAG) &&
	       header->e_ident[EI_CLASS] == ELFCLASS32 && header->e_ident[EI_DATA] == ELFDATA2LSB &&
	       header->e_type == ET_NONE;
}

static enum image_kind find_table(struct span file, struct span *table)
{
	Elf32_Ehdr header;
	uint16_t count;

	if (!file.data)
		return IMAGE_UNKNOWN;
	if (!is_container(file, &header))
		return image_kind_by_magic(file.data, file.size);

	count = le16toh(header.e_shnum);
	if (count < 2 || count > IMAGE_MAX_SECTIONS)
		return IMAGE_DAMAGED;
	if (le32toh(header.e_shoff) + (uint64_t)count * sizeof(Elf32_Shdr) > file.size)
		return IMAGE_TRUNCATED;
	*table = (struct span){ file.data + le32toh(header.e_shoff), count * sizeof(Elf32_Shdr) };
	return INTACT;
}

static Elf32_Shdr section_at(struct span table, size_t index)
{
	Elf32_Shdr section;

	memcpy(&section, table.data + index * sizeof(section), sizeof(section));
	return section;
}

static bool has_content(const Elf32_Shdr *section)
{
	return section->sh_type != SHT_NULL && le32toh(section->sh_type) != SHT_NOBITS;
}

size_t image_extent(struct span bytes)
{
	struct span table = { 0 };
	enum image_kind kind = find_table(bytes, &table);
	Elf32_Ehdr header;
	uint64_t end;

	/* A program may hold a blank header, from which it makes files of its own. */
	if (!is_container(bytes, &header) || !header.e_shnum)
		return 0;
	if (kind != INTACT)
		return bytes.size;
	end = (size_t)(table.data - bytes.data) + table.size;
	for (size_t index = 0; index < table.size / sizeof(Elf32_Shdr); index++) {
		const Elf32_Shdr section = section_at(table, index);

		if (has_content(&section))
			end = MAX(end,
				  (uint64_t)le32toh(section.sh_offset) + le32toh(section.sh_size));
	}
	return (size_t)MIN(end, bytes.size);
}

static bool find_content(struct span file, const Elf32_Shdr *section, struct span *content)
{
	size_t offset = le32toh(section->sh_offset), size = le32toh(section->sh_size);

	if (offset > file.size || size > file.size - offset)
		return false;
	*content = (struct span){ file.data + offset, size };
	return true;
}

static bool has_name(struct span names, size_t offset, const char *name)
{
	size_t size = strlen(name) + 1;

	return size <= names.size - offset && !memcmp(names.data + offset, name, size);
}

/* Not with libelf: a host program links the SDK's libelf.so.0, which would take some of its calls.
 */
static enum image_kind walk_sections(struct span file, struct span table,
				     const struct wanted *wanted, size_t count)
{
	const size_t sections = table.size / sizeof(Elf32_Shdr);
	struct span names, content;
	Elf32_Shdr section;
	Elf32_Ehdr header;

	memcpy(&header, file.data, sizeof(header));
	if (le16toh(header.e_shstrndx) >= sections)
		return IMAGE_DAMAGED;
	section = section_at(table, le16toh(header.e_shstrndx));
	if (le32toh(section.sh_type) != SHT_STRTAB)
		return IMAGE_DAMAGED;
	if (!find_content(file, &section, &names))
		return IMAGE_TRUNCATED;

	for (size_t index = 1; index < sections; index++) {
		section = section_at(table, index);
		if (le32toh(section.sh_name) >= names.size)
			return IMAGE_DAMAGED;
		if (!has_content(&section))
			continue;
		if (!find_content(file, &section, &content))
			return IMAGE_TRUNCATED;
		for (size_t i = 0; i < count; i++)
			if (has_name(names, le32toh(section.sh_name), wanted[i].name))
				*wanted[i].span = content;
	}
	return INTACT;
}

static enum image_kind read_sections(struct span file, const struct wanted *wanted, size_t count)
{
	struct span table = { 0 };
	enum image_kind kind = find_table(file, &table);

	if (kind != INTACT)
		return kind;
	kind = walk_sections(file, table, wanted, count);

	for (size_t i = 0; i < count; i++)
		if (wanted[i].form == TEXT && wanted[i].span->data)
			*wanted[i].span = span_trim(*wanted[i].span);
	return kind;
}

static enum image_kind read_fpga_bin(struct image *image, struct span file)
{
	struct span fast_compile = { 0 }, pac = { 0 }, soc = { 0 };
	const struct wanted wanted[] = {
		{ ".acl.sof", &image->sof, BULK },
		{ ".acl.core.rbf", &image->rbf, BULK },
		{ ".acl.hash", &image->hash, TEXT },
		{ ".acl.qversion", &image->quartus_version, TEXT },
		{ ".acl.pll_config", &image->pll_config, TEXT },
		{ ".acl.fast_compile", &fast_compile, TEXT },
		{ ".acl.gbs.gz", &pac, BULK },
		{ ".acl.rbf", &soc, BULK },
	};
	enum image_kind kind = read_sections(file, wanted, ARRAY_SIZE(wanted));

	image->fast_compile = fast_compile.data && !span_equals(fast_compile, span_of("0"));
	if (kind != INTACT || image->sof.size || image->rbf.size)
		return kind;
	/* Beside no bitstream, .acl.hash is a hash of the source and no base revision. */
	image->hash = (struct span){ 0 };
	if (pac.size)
		return IMAGE_PAC;
	return soc.size ? IMAGE_SOC : IMAGE_NO_BITSTREAM;
}

static enum image_kind read_inner_fpga_bin(struct image *image, struct span fpga_bin)
{
	enum image_kind kind = read_fpga_bin(image, fpga_bin);

	if (kind == IMAGE_FPGA_BIN)
		return IMAGE_AOCX;
	if (kind == IMAGE_PAC || kind == IMAGE_SOC || kind == IMAGE_TRUNCATED ||
	    kind == IMAGE_DAMAGED)
		return kind;
	/* Advice on the inner file, such as to unpack it, would mislead. */
	return IMAGE_NO_BITSTREAM;
}

static enum image_kind read_file(struct image *image, struct span file)
{
	struct span fpga_bin = { 0 }, emulator = { 0 }, fast_emulator = { 0 }, simulator = { 0 };
	const struct wanted wanted[] = {
		{ ".acl.board", &image->board, TEXT },
		{ ".acl.version", &image->sdk_version, TEXT },
		{ ".acl.rand_hash", &image->rand_hash, TEXT },
		{ ".acl.autodiscovery", &image->autodiscovery, TEXT },
		{ ".acl.kernel_arg_info.xml", &image->argument_xml, TEXT },
		{ ".acl.pll_config", &image->outer_pll_config, TEXT },
		{ ".acl.fpga.bin", &fpga_bin, BULK },
		{ ".acl.emulator_object.linux", &emulator, BULK },
		{ ".acl.emulator_object.windows", &emulator, BULK },
		{ ".acl.fast_emulator_object.linux", &fast_emulator, BULK },
		{ ".acl.fast_emulator_object.windows", &fast_emulator, BULK },
		{ ".acl.simulator_object", &simulator, BULK },
	};
	enum image_kind kind = read_sections(file, wanted, ARRAY_SIZE(wanted));

	if (kind != INTACT)
		return kind;
	if (fast_emulator.data)
		return IMAGE_FAST_EMULATOR;
	if (emulator.data || span_equals(image->board, span_of("EmulatorDevice")))
		return IMAGE_EMULATOR;
	if (simulator.data || span_equals(image->board, span_of("SimulatorDevice")))
		return IMAGE_SIMULATOR;
	if (fpga_bin.data)
		return read_inner_fpga_bin(image, fpga_bin);
	image->outer_pll_config = (struct span){ 0 };
	kind = read_fpga_bin(image, file);
	return kind == IMAGE_NO_BITSTREAM && image->board.size ? IMAGE_INTERMEDIATE : kind;
}

int image_parse(struct image *image, struct span file, const char *label, struct error *error)
{
	const struct image_kind_text *text;

	*image = (struct image){ 0 };
	image->kind = read_file(image, file);
	if (image->kind == IMAGE_AOCX || image->kind == IMAGE_FPGA_BIN)
		return 0;
	text = image_kind_text(image->kind);
	error_format(error, text->next_step, "%s is %s", label, text->what);
	return -ENOEXEC;
}

uint32_t image_clock_khz(const struct image *image)
{
	uint32_t numbers[IMAGE_INNER_PLL_NUMBERS];

	if (span_numbers(image->pll_config, numbers, IMAGE_INNER_PLL_NUMBERS) ||
	    span_numbers(image->outer_pll_config, numbers, IMAGE_OUTER_PLL_NUMBERS))
		return numbers[0];
	return 0;
}
