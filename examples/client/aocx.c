// SPDX-License-Identifier: MIT
#include "examples/client/aocx.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "examples/client/library.h"

static Elf_Data *find_section(Elf *elf, const char *wanted)
{
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	for (Elf_Scn *scn = elf_nextscn(elf, NULL); scn; scn = elf_nextscn(elf, scn)) {
		const Elf32_Shdr *header = elf32_getshdr(scn);
		const char *name = header ? elf_strptr(elf, names, header->sh_name) : NULL;

		if (name && !strcmp(name, wanted))
			return elf_rawdata(scn, NULL);
	}
	return NULL;
}

bool aocx_open(struct aocx *aocx, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	const Elf_Data *board, *fpga_bin;

	*aocx = (struct aocx){ 0 };
	if (fd < 0)
		return failure("%s: %m", path);
	elf_version(EV_CURRENT);
	aocx->elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
	board = find_section(aocx->elf, ".acl.board");
	fpga_bin = find_section(aocx->elf, ".acl.fpga.bin");
	close(fd);
	if (!board || !board->d_buf || !fpga_bin) {
		aocx_close(aocx);
		return failure("%s is not an aocx file for a board", path);
	}
	snprintf(aocx->board, sizeof(aocx->board), "%.*s", (int)board->d_size,
		 (const char *)board->d_buf);
	aocx->fpga_bin = fpga_bin->d_buf;
	aocx->fpga_bin_size = fpga_bin->d_size;
	return true;
}

void aocx_close(struct aocx *aocx)
{
	elf_end(aocx->elf);
	aocx->elf = NULL;
}
