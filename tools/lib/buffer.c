// SPDX-License-Identifier: MIT
#include "tools/lib/buffer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "tools/lib/output.h"

#define HUGE_PAGE ((size_t)(2 * MIB))

/* Reads a line such as "MemAvailable:  1024 kB". */
static bool proc_size(const char *path, const char *label, uint64_t *size)
{
	FILE *file = fopen(path, "re");
	bool found = false;
	char line[256];

	if (!file)
		return false;
	while (!found && fgets(line, sizeof(line), file))
		found = !strncmp(line, label, strlen(label)) &&
			size_parse(line + strlen(label), size);
	fclose(file);
	return found;
}

static uint64_t transparent_huge_bytes(void)
{
	uint64_t size;

	return proc_size("/proc/self/smaps_rollup", "AnonHugePages:", &size) ? size : 0;
}

static bool map(struct buffer *buffer, size_t size, int flags)
{
	char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags,
			   -1, 0);

	if (start == MAP_FAILED)
		return false;
	*buffer = (struct buffer){ start + -(uintptr_t)start % HUGE_PAGE, start, size };
	return true;
}

/* Pages that are faulted in one after the other tend to be neighbours, so skip every second. */
static void populate(char *data, size_t size, size_t page)
{
	for (size_t first = 0; first <= page; first += page)
		for (size_t at = first; at < size; at += 2 * page)
			data[at] = 1;
}

static int populate_huge(struct buffer *buffer, size_t size, struct error *error)
{
	uint64_t before = transparent_huge_bytes();

	madvise(buffer->data, size, MADV_HUGEPAGE);
	populate(buffer->data, size, HUGE_PAGE);
	if (transparent_huge_bytes() >= before + size)
		return 0;
	buffer_put(buffer);
	return error_set(
		error, ENOMEM,
		NEXT_STEP("reserve %zu more with the sysctl vm.nr_hugepages", size / HUGE_PAGE),
		"the host cannot give %s in huge pages", size_format(size).text);
}

int buffer_get(struct buffer *buffer, size_t size, enum pages pages, struct error *error)
{
	uint64_t available;

	*buffer = (struct buffer){ 0 };
	size = roundup(size, HUGE_PAGE);
	if (pages == PAGES_HUGE && map(buffer, size, MAP_HUGETLB | MAP_POPULATE))
		return 0;

	/* mmap() would succeed, and the OOM killer come later. */
	if (proc_size("/proc/meminfo", "MemAvailable:", &available) && available < size)
		return error_set(error, ENOMEM, "end other programs, or use a smaller size",
				 "%s of host memory are needed, but only %" PRIu64
				 " MiB are available",
				 size_format(size).text, available / MIB);
	if (!map(buffer, size + HUGE_PAGE, 0))
		return error_set(error, ENOMEM, "check 'ulimit -v'",
				 "cannot get %s of host memory: %s", size_format(size).text,
				 strerror(errno));
	if (pages == PAGES_HUGE)
		return populate_huge(buffer, size, error);
	madvise(buffer->data, size, MADV_NOHUGEPAGE);
	populate(buffer->data, size, SMALL_PAGE);
	return 0;
}

void buffer_put(struct buffer *buffer)
{
	if (buffer->mapping)
		munmap(buffer->mapping, buffer->mapped);
	*buffer = (struct buffer){ 0 };
}
