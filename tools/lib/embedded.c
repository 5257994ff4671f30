// SPDX-License-Identifier: MIT
/*
 * Intel's clang-offload-wrapper puts each image, as it is, into a section that is named after its
 * target, and the linker joins those of one name. The section .tgtimg lists their addresses, but
 * some linkers leave these to relocations. So each image is found by its own header.
 */
#include "tools/lib/embedded.h"

#include <gelf.h>
#include <glib.h>
#include <string.h>

#define SYCL_SECTION "__CLANG_OFFLOAD_BUNDLE__sycl-"

bool embedded_in_section(const char *name)
{
	/* The compiler's newer driver leaves the prefix out. */
	if (g_str_has_prefix(name, SYCL_SECTION))
		name += strlen(SYCL_SECTION);
	return g_str_has_prefix(name, "spir64_fpga") || g_str_has_prefix(name, "fpga_aoc");
}

/* As much of that range as the file has. */
static struct span part_of(struct span file, uint64_t offset, uint64_t size)
{
	offset = MIN(offset, file.size);
	return (struct span){ file.data + offset, (size_t)MIN(size, file.size - offset) };
}

static void identify_other_code(struct span rest, struct embedded *found)
{
	static const char zstd[] = "\x28\xb5\x2f\xfd";

	if (rest.size >= strlen(zstd) && !memcmp(rest.data, zstd, strlen(zstd)))
		found->compressed = true;
	if (image_kind_by_magic(rest.data, rest.size) == IMAGE_FAST_EMULATOR)
		found->for_emulator = true;
}

static void search(struct span rest, struct embedded *found)
{
	static const char magic[] = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32 };

	for (bool at_boundary = true; rest.size;) {
		const char *start;
		size_t size;

		if (at_boundary)
			identify_other_code(rest, found);
		/* Pieces of an image show through the compression. */
		start = found->compressed ? NULL
					  : memmem(rest.data, rest.size, magic, sizeof(magic));
		if (!start)
			return;
		rest = part_of(rest, (size_t)(start - rest.data), SIZE_MAX);
		size = image_extent(rest);
		if (size) {
			found->images = g_renew(struct span, found->images, found->count + 1);
			found->images[found->count++] = part_of(rest, 0, size);
		}
		at_boundary = size;
		rest = part_of(rest, size ?: sizeof(magic), SIZE_MAX);
	}
}

/* Returns false if there are no named sections. */
static bool search_sections(Elf *elf, struct span file, struct embedded *found)
{
	size_t names, budget = file.size;
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	if (gelf_getclass(elf) != ELFCLASS64 || elf_getshdrstrndx(elf, &names) ||
	    !elf_strptr(elf, names, 0))
		return false;
	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header)) {
		struct span content = part_of(file, header.sh_offset, header.sh_size);

		/* Sections that overlap would have the same bytes searched again and again. */
		if (header.sh_type == SHT_NOBITS || content.size > budget ||
		    !embedded_in_section(elf_strptr(elf, names, header.sh_name) ?: ""))
			continue;
		budget -= content.size;
		search(content, found);
	}
	return true;
}

void embedded_find(struct span file, struct embedded *found)
{
	Elf *elf;

	*found = (struct embedded){ 0 };
	elf_version(EV_CURRENT);
	elf = elf_memory((char *)file.data, file.size);
	/* A static library has no section table, and a program may have been stripped of it. */
	if (!search_sections(elf, file, found))
		search(file, found);
	elf_end(elf);
}
