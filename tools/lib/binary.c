// SPDX-License-Identifier: MIT
#include "tools/lib/binary.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tools/lib/embedded.h"

#define BUNDLE_PREFIX "__CLANG_OFFLOAD_BUNDLE__"

/* The linker's name for this program's own header. */
extern const ElfW(Ehdr) __ehdr_start;

static const struct {
	const char *name;
	unsigned int if_defined, if_imported;
} symbols[] = {
	{ "aocl_mmd_get_offline_info", BINARY_DEFINES_MMD, 0 },
	{ "clGetPlatformIDs", BINARY_DEFINES_OPENCL, 0 },
	{ "clGetExtensionFunctionAddress", BINARY_DEFINES_ICD, 0 },
	{ "clGetPlatformIDsIntelFPGA", BINARY_DEFINES_FPGA_ICD, 0 },
	{ "clCreateProgramWithSource", 0, BINARY_FROM_SOURCE },
	{ "clCreateProgramWithIL", 0, BINARY_FROM_IL },
	{ "clCreateProgramWithBinary", 0, BINARY_FROM_BINARY },
	{ "clEnqueueNDRangeKernel", 0, BINARY_LAUNCHES },
	{ "clEnqueueTask", 0, BINARY_LAUNCHES },
};

static void read_symbols(struct binary *binary, Elf *elf, Elf_Data *data, size_t strings)
{
	GElf_Sym symbol;

	for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(elf, strings, symbol.st_name) ?: "";

		for (size_t j = 0; j < ARRAY_SIZE(symbols); j++)
			if (!strcmp(name, symbols[j].name))
				binary->traits |= symbol.st_shndx ? symbols[j].if_defined
								  : symbols[j].if_imported;
	}
}

static void read_dynamic(struct binary *binary, Elf *elf, Elf_Data *data, size_t strings)
{
	GElf_Dyn entry;

	for (int i = 0; gelf_getdyn(data, i, &entry); i++) {
		const char *name = elf_strptr(elf, strings, entry.d_un.d_val) ?: "";

		if (entry.d_tag == DT_SONAME) {
			g_free(binary->soname);
			binary->soname = g_strdup(name);
		}
		if (entry.d_tag == DT_NEEDED)
			g_ptr_array_add(binary->needed, g_strdup(name));
	}
}

static void read_sections(struct binary *binary, Elf *elf)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names = 0;

	elf_getshdrstrndx(elf, &names);
	if (!elf_nextscn(elf, NULL))
		binary->traits |= BINARY_NO_SECTIONS;
	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header)) {
		const char *name = elf_strptr(elf, names, header.sh_name) ?: "";

		if (header.sh_type == SHT_DYNSYM)
			read_symbols(binary, elf, elf_getdata(section, NULL), header.sh_link);
		else if (header.sh_type == SHT_DYNAMIC)
			read_dynamic(binary, elf, elf_getdata(section, NULL), header.sh_link);
		else if (embedded_in_section(name))
			binary->traits |= BINARY_FPGA_BUNDLE;
		else if (g_str_has_prefix(name, BUNDLE_PREFIX) && strstr(name, "spir"))
			binary->traits |= BINARY_SPIR_BUNDLE;
	}
}

static void read_segments(struct binary *binary, Elf *elf)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		const Elf_Data *name;

		if (segment.p_type == PT_DYNAMIC)
			binary->traits |= BINARY_DYNAMIC;
		if (segment.p_type != PT_INTERP)
			continue;
		name = elf_getdata_rawchunk(elf, (int64_t)segment.p_offset,
					    MIN(segment.p_filesz, PATH_MAX), ELF_T_BYTE);
		if (name && name->d_size) {
			g_free(binary->interpreter);
			binary->interpreter = g_strndup(name->d_buf, name->d_size);
		}
	}
}

int binary_read(struct binary *binary, const char *path)
{
	GElf_Ehdr header;
	Elf *elf;
	int fd, ret = 0;

	*binary = (struct binary){ 0, g_strdup(""), g_strdup(""), strings_new() };
	fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	elf_version(EV_CURRENT);
	/* Not mapped, since a build may truncate it meanwhile. */
	elf = elf_begin(fd, ELF_C_READ, NULL);
	if (gelf_getehdr(elf, &header)) {
		if (header.e_machine != __ehdr_start.e_machine ||
		    header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS])
			binary->traits |= BINARY_FOREIGN;
		read_segments(binary, elf);
		read_sections(binary, elf);
	} else {
		ret = -ENOEXEC;
	}
	elf_end(elf);
	close(fd);
	return ret;
}

void binary_clear(struct binary *binary)
{
	g_free(binary->soname);
	g_free(binary->interpreter);
	if (binary->needed)
		g_ptr_array_unref(binary->needed);
	*binary = (struct binary){ 0 };
}
