// SPDX-License-Identifier: MIT
/* A mapping of the file itself would follow a rewrite, and raise SIGBUS after a truncation. */
#include "tools/lib/snapshot.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "tools/lib/allocate.h"

/* A multiple of the page size. */
#define BLOCK ((size_t)64 << 10)

static int out_of_memory(const char *path, struct error *error)
{
	return error_set(error, ENOMEM, MORE_MEMORY, "out of memory while reading %.400s", path);
}

static int changed(const struct snapshot *file, struct error *error)
{
	return error_set(error, ESTALE, "try again when it is completely written",
			 "%.400s changed while it was being read", file->path);
}

static size_t block_size(const struct snapshot *file, size_t block)
{
	return MIN(BLOCK, file->bytes.size - block * BLOCK);
}

static int read_block(const struct snapshot *file, size_t block, char *data, struct error *error)
{
	for (size_t done = 0, size = block_size(file, block); done < size;) {
		ssize_t got =
			pread(file->fd, data + done, size - done, (off_t)(block * BLOCK + done));

		if (!got || (got < 0 && errno == ESTALE))
			return changed(file, error);
		if (got < 0 && errno == ENOMEM)
			return out_of_memory(file->path, error);
		if (got < 0)
			return error_set(error, EIO, "check the disk that holds it",
					 "cannot read %.400s: %m", file->path);
		done += (size_t)got;
	}
	return 0;
}

static int fetch_block(struct snapshot *file, size_t block)
{
	char *data = (char *)file->bytes.data + block * BLOCK;

	if (mprotect(data, block_size(file, block), PROT_READ | PROT_WRITE))
		return out_of_memory(file->path, &file->error);
	file->fetched[block] = true;
	return read_block(file, block, data, &file->error);
}

/* No block is read twice, so what a parser has once checked stays as it is. */
static bool fetch(struct image_source *source, struct span part)
{
	struct snapshot *file = (struct snapshot *)source;
	size_t start = part.size ? (size_t)(part.data - file->bytes.data) : 0;

	for (size_t i = start / BLOCK; !file->failure && i * BLOCK < start + part.size; i++)
		if (!file->fetched[i])
			file->failure = fetch_block(file, i);
	return !file->failure;
}

int snapshot_open(struct snapshot *file, const char *path, struct error *error)
{
	*file = (struct snapshot){ .source = { fetch }, .path = path };
	file->fd = image_open(path, &file->status, error);
	if (file->fd < 0)
		return file->fd;
	file->bytes.size = (size_t)file->status.st_size;
	file->bytes.data =
		mmap(NULL, file->bytes.size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (file->bytes.data == MAP_FAILED) {
		close(file->fd);
		return out_of_memory(path, error);
	}
	file->fetched = allocate(file->bytes.size / BLOCK, sizeof(bool));
	return 0;
}

/* The file's time is not enough: it is coarse, and a long write sets it only as it begins. */
static int compare_blocks(const struct snapshot *file, struct error *error)
{
	char now[BLOCK];
	int ret = 0;

	for (size_t i = 0; !ret && i * BLOCK < file->bytes.size; i++) {
		if (!file->fetched[i])
			continue;
		ret = read_block(file, i, now, error);
		if (!ret && memcmp(now, file->bytes.data + i * BLOCK, block_size(file, i)) != 0)
			ret = changed(file, error);
	}
	return ret;
}

int snapshot_check(struct snapshot *file, struct error *error)
{
	const struct stat *then = &file->status;
	struct stat now;

	if (!file->failure)
		file->failure = compare_blocks(file, &file->error);
	if (!file->failure && (fstat(file->fd, &now) || now.st_size != then->st_size ||
			       now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
			       now.st_mtim.tv_nsec != then->st_mtim.tv_nsec))
		file->failure = changed(file, &file->error);
	if (file->failure)
		*error = file->error;
	return file->failure;
}

int snapshot_take(struct snapshot *file, struct span part, struct error *error)
{
	fetch(&file->source, part);
	return snapshot_check(file, error);
}

void snapshot_drop(struct snapshot *file, struct span part)
{
	size_t start = part.size ? (size_t)(part.data - file->bytes.data) : 0;

	for (size_t i = howmany(start, BLOCK); (i + 1) * BLOCK <= start + part.size; i++) {
		madvise((char *)file->bytes.data + i * BLOCK, BLOCK, MADV_DONTNEED);
		file->fetched[i] = false;
	}
}

void snapshot_close(struct snapshot *file)
{
	free(file->fetched);
	munmap((void *)file->bytes.data, file->bytes.size);
	close(file->fd);
}
