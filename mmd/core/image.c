// SPDX-License-Identifier: MIT
#include "mmd/core/image.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLANKS " \t\r\n"
#define MAX_QUOTED_TEXT 64U
#define USE_AOCX "give an aocx or fpga.bin that was compiled for this board"

/* A section to look for, and where to put it. */
struct wanted {
	const char *name;
	struct span *span;
};

/* NUL counts too: strchr() finds the terminator. */
static bool is_padding(char c)
{
	return strchr(BLANKS, c);
}

struct span span_trim(struct span text)
{
	while (text.size && is_padding(text.data[text.size - 1]))
		text.size--;
	while (text.size && is_padding(*text.data)) {
		text.data++;
		text.size--;
	}
	return text;
}

bool span_equals(struct span left, struct span right)
{
	return left.size == right.size && (!left.size || !memcmp(left.data, right.data, left.size));
}

int span_width(struct span text)
{
	return (int)MIN(text.size, MAX_QUOTED_TEXT);
}

bool span_numbers(struct span text, uint32_t *numbers, size_t count)
{
	char copy[256] = "";
	char *at = copy;

	if (!text.size || text.size >= sizeof(copy))
		return false;
	memcpy(copy, text.data, text.size);

	for (size_t i = 0; i < count; i++) {
		char *end;
		long long value = strtoll(at, &end, 10);

		if (end == at || !is_padding(*end) || value < INT32_MIN || value > UINT32_MAX)
			return false;
		numbers[i] = (uint32_t)value;
		at = end;
	}
	return at == copy + text.size;
}

static int map_descriptor(int fd, const char *path, struct span *file, struct error *error)
{
	struct stat status;
	void *data;

	if (fstat(fd, &status) || !S_ISREG(status.st_mode))
		return error_set(error, EINVAL, "%.400s is not a regular file; " USE_AOCX, path);
	if (!status.st_size)
		return error_set(error, ENOEXEC, "%.400s is empty; " USE_AOCX, path);
	if (status.st_size > IMAGE_MAX_SIZE)
		return error_set(error, EFBIG,
				 "%.400s is 4 GiB or more, which no image is; " USE_AOCX, path);

	data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (data == MAP_FAILED)
		return error_set(error, EIO, "cannot map %.400s: %m; copy it to a local disk",
				 path);
	*file = (struct span){ data, (size_t)status.st_size };
	return 0;
}

int image_map(const char *path, struct span *file, struct error *error)
{
	/* O_NONBLOCK, or opening a FIFO would wait for a writer. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	int ret;

	if (fd < 0)
		return error_set(error, EIO, "cannot open %.400s: %m; check the path and its mode",
				 path);
	ret = map_descriptor(fd, path, file, error);
	close(fd);
	return ret;
}

void image_unmap(struct span file)
{
	munmap((void *)file.data, file.size);
}

/* False if a header, a name or the content of any section is outside the file. */
static bool walk_sections(Elf *elf, struct span file, const struct wanted *wanted, size_t count)
{
	Elf_Scn *section = NULL;
	size_t names, total;

	if (elf_getshdrnum(elf, &total) || total < 2 || elf_getshdrstrndx(elf, &names))
		return false;

	while ((section = elf_nextscn(elf, section))) {
		const char *name;
		GElf_Shdr header;

		if (!gelf_getshdr(section, &header))
			return false;
		if (header.sh_type == SHT_NULL || header.sh_type == SHT_NOBITS)
			continue;
		name = elf_strptr(elf, names, header.sh_name);
		if (!name || header.sh_offset > file.size ||
		    header.sh_size > file.size - header.sh_offset)
			return false;
		for (size_t i = 0; i < count; i++)
			if (!strcmp(name, wanted[i].name))
				*wanted[i].span = (struct span){ file.data + header.sh_offset,
								 (size_t)header.sh_size };
	}
	return true;
}

static int read_sections(struct span file, const struct wanted *wanted, size_t count,
			 const char *label, struct error *error)
{
	bool intact;
	Elf *elf;

	if (!file.data || file.size < EI_NIDENT || memcmp(file.data, ELFMAG, SELFMAG) != 0 ||
	    file.data[EI_CLASS] != ELFCLASS32 || file.data[EI_DATA] != ELFDATA2LSB)
		return error_set(error, ENOEXEC,
				 "%.400s is not an FPGA image (no ELF32 container); " USE_AOCX,
				 label);

	elf_version(EV_CURRENT);
	elf = elf_memory((char *)file.data, file.size);
	intact = elf && walk_sections(elf, file, wanted, count);
	elf_end(elf);
	if (!intact)
		return error_set(error, ENOEXEC,
				 "%.400s is truncated or damaged; copy or compile it again", label);
	return 0;
}

int image_parse(struct image *image, struct span file, const char *label, struct error *error)
{
	struct span fpga_bin = { 0 };
	const struct wanted wanted[] = {
		{ ".acl.board", &image->board },
		{ ".acl.fpga.bin", &fpga_bin },
		{ ".acl.sof", &image->sof },
		{ ".acl.core.rbf", &image->rbf },
		{ ".acl.hash", &image->hash },
		{ ".acl.qversion", &image->quartus_version },
		{ ".acl.pll_config", &image->pll_config },
	};
	int ret;

	*image = (struct image){ 0 };
	ret = read_sections(file, wanted, ARRAY_SIZE(wanted), label, error);
	if (!ret && fpga_bin.data) {
		/* Of an aocx, only the board name counts beside its fpga.bin. */
		*image = (struct image){ .board = image->board };
		ret = read_sections(fpga_bin, wanted, ARRAY_SIZE(wanted), label, error);
	}
	if (ret)
		return ret;
	if (!image->sof.size && !image->rbf.size)
		return error_set(
			error, ENOEXEC,
			"%.400s holds no bitstream for these boards (an emulator or intermediate file?); " USE_AOCX,
			label);

	image->board = span_trim(image->board);
	image->hash = span_trim(image->hash);
	image->quartus_version = span_trim(image->quartus_version);
	image->pll_config = span_trim(image->pll_config);
	return 0;
}
