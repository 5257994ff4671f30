// SPDX-License-Identifier: MIT
/*
 * Preloaded, it changes the file REWRITE_FILE just before the tool's REWRITE_AT-th read of any
 * file. It copies REWRITE_FROM over it and puts its time back, or truncates it without that.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <libelf.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static void rewrite_if_due(void)
{
	static long reads;
	const char *from = getenv("REWRITE_FROM");
	struct stat status;
	int to;

	if (++reads != strtol(getenv("REWRITE_AT") ?: "", NULL, 10))
		return;
	to = open(getenv("REWRITE_FILE") ?: "", O_WRONLY | (from ? 0 : O_TRUNC));
	if (to < 0 || fstat(to, &status))
		abort();
	if (from && (sendfile(to, open(from, O_RDONLY), NULL, (size_t)status.st_size) < 0 ||
		     futimens(to, (struct timespec[]){ status.st_atim, status.st_mtim })))
		abort();
	close(to);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t pread(int fd, void *data, size_t size, off_t offset)
{
	rewrite_if_due();
	return ((__typeof__(pread) *)dlsym(RTLD_NEXT, "pread64"))(fd, data, size, offset);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
Elf *elf_memory(char *data, size_t size)
{
	rewrite_if_due();
	return ((__typeof__(elf_memory) *)dlsym(RTLD_NEXT, "elf_memory"))(data, size);
}
