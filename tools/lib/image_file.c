// SPDX-License-Identifier: MIT
#include "tools/lib/image_file.h"

#include <err.h>
#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CHANGED "%s changed while it was being read"
#define TRY_AGAIN "try again when it is completely written"
#define COMPARE_STEP ((size_t)1 << 20)

long given_image;
static GSList *open_files;

/* Touching a mapping beyond the end of a truncated file raises SIGBUS, and so does a bad disk. */
static void explain_bus_error(int number, siginfo_t *info, void *context)
{
	(void)context;
	for (const GSList *each = open_files; each; each = each->next) {
		const struct image_file *file = each->data;

		if ((uintptr_t)info->si_addr - (uintptr_t)file->bytes.data < file->bytes.size &&
		    write(STDERR_FILENO, file->bus_error, strlen(file->bus_error)) > 0)
			_exit(EXIT_FAILURE);
	}
	raise(number);
}

static int out_of_memory(const char *path, struct error *error)
{
	return error_set(error, ENOMEM, MORE_MEMORY, "out of memory while reading %s", path);
}

static int unreadable(const char *path, struct error *error)
{
	if (errno == ENOMEM)
		return out_of_memory(path, error);
	return error_set(error, EIO, "check the disk that holds it", "cannot read %s: %m", path);
}

static int changed(const struct image_file *file, struct error *error)
{
	return error_set(error, ESTALE, TRY_AGAIN, CHANGED, file->path);
}

static int check_size_and_time(const struct image_file *file, struct error *error)
{
	const struct stat *then = &file->status;
	struct stat now;

	if (fstat(file->fd, &now) || now.st_size != then->st_size ||
	    now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
	    now.st_mtim.tv_nsec != then->st_mtim.tv_nsec)
		return changed(file, error);
	return 0;
}

int image_file_open(struct image_file *file, const char *path, struct error *error)
{
	const struct sigaction action = { .sa_sigaction = explain_bus_error,
					  .sa_flags = SA_SIGINFO | (int)SA_RESETHAND };

	*file = (struct image_file){ 0 };
	file->fd = image_open(path, &file->status, error);
	if (file->fd < 0)
		return file->fd;
	file->bytes.size = (size_t)file->status.st_size;
	file->bytes.data = mmap(NULL, file->bytes.size, PROT_READ, MAP_PRIVATE, file->fd, 0);
	if (file->bytes.data == MAP_FAILED) {
		int ret = unreadable(path, error);

		close(file->fd);
		return ret;
	}
	file->path = g_strdup(path);
	file->chosen = file->bytes;
	file->bus_error =
		g_strdup_printf("aclhost: " CHANGED ", or its disk failed; " TRY_AGAIN "\n",
				line_format("%s", path).text);
	open_files = g_slist_prepend(open_files, file);
	sigaction(SIGBUS, &action, NULL);

	image_parse(&file->image, file->bytes, path, error);
	if (file->image.kind == IMAGE_HOST_CODE)
		embedded_find(file->bytes, &file->embedded);
	return 0;
}

static int explain_host_code(const struct image_file *file, struct error *error)
{
	const char *path = file->path;

	if (file->embedded.count)
		return error_set(error, ENOEXEC,
				 "choose one with --embedded N, as 'aclhost inspect' lists them",
				 "%s holds %zu images", path, file->embedded.count);
	if (file->embedded.compressed)
		return error_set(
			error, ENOEXEC, "link it without --offload-compress, or give the aocx",
			"%s is a SYCL program whose image is compressed, which aclhost cannot read",
			path);
	if (file->embedded.for_emulator)
		return error_set(error, ENOEXEC, LINK_FOR_HARDWARE,
				 "%s is a SYCL program for the emulator, with no bitstream", path);
	return error_set(
		error, ENOEXEC,
		"give the aocx, or the SYCL program or library that was linked with -Xshardware",
		"%s is a host program or library, not an FPGA image, and holds none", path);
}

int image_file_choose(struct image_file *file, size_t number, struct error *error)
{
	const size_t count = file->embedded.count;
	enum image_kind kind;
	int ret;

	if (number > (count ?: 1))
		return error_set(error, ERANGE, "see what it has with 'aclhost inspect'",
				 "%s has no image %zu", file->path, number);
	file->number = count > 1 ? number : count;
	file->chosen = file->number ? file->embedded.images[file->number - 1] : file->bytes;
	g_free(file->label);
	if (!file->number)
		file->label = g_strdup(file->path);
	else if (count == 1)
		file->label = g_strdup_printf("the image in %s", file->path);
	else
		file->label = g_strdup_printf("image %zu of %s", number, file->path);

	ret = image_parse(&file->image, file->chosen, file->label, error);
	kind = file->image.kind;
	if (kind == IMAGE_HOST_CODE)
		ret = explain_host_code(file, error);
	/* The usual advice is about aoc's options. */
	if (file->number && (kind == IMAGE_EMULATOR || kind == IMAGE_FAST_EMULATOR ||
			     kind == IMAGE_SIMULATOR || kind == IMAGE_INTERMEDIATE))
		snprintf(error->next, sizeof(error->next), LINK_FOR_HARDWARE);
	return check_size_and_time(file, error) ?: ret;
}

static int read_at(const struct image_file *file, size_t offset, char *data, size_t size,
		   struct error *error)
{
	for (size_t done = 0; done < size;) {
		ssize_t got = pread(file->fd, data + done, size - done, (off_t)(offset + done));

		if (!got || (got < 0 && errno == ESTALE))
			return changed(file, error);
		if (got < 0)
			return unreadable(file->path, error);
		done += (size_t)got;
	}
	return 0;
}

/* The file's time is not enough: it is coarse, and a long write sets it only as it begins. */
static int read_twice(const struct image_file *file, size_t offset, char *data, size_t size,
		      struct error *error)
{
	char *again = g_malloc(COMPARE_STEP);
	int ret = read_at(file, offset, data, size, error);

	for (size_t done = 0; !ret && done < size; done += COMPARE_STEP) {
		size_t step = MIN(COMPARE_STEP, size - done);

		ret = read_at(file, offset + done, again, step, error);
		if (!ret && memcmp(again, data + done, step) != 0)
			ret = changed(file, error);
	}
	g_free(again);
	return ret ?: check_size_and_time(file, error);
}

int image_file_copy(struct image_file *file, struct error *error)
{
	const enum image_kind kind = file->image.kind;
	size_t offset;
	int ret;

	if (file->chosen.data == file->copy)
		return 0;
	offset = (size_t)(file->chosen.data - file->bytes.data);
	g_free(file->copy);
	file->copy = g_try_malloc(file->chosen.size);
	if (!file->copy)
		return out_of_memory(file->path, error);
	ret = read_twice(file, offset, file->copy, file->chosen.size, error);
	if (ret)
		return ret;
	file->chosen.data = file->copy;
	image_parse(&file->image, file->chosen, file->path, error);
	return file->image.kind == kind ? 0 : changed(file, error);
}

void image_file_close(struct image_file *file)
{
	open_files = g_slist_remove(open_files, file);
	image_unmap(file->bytes);
	close(file->fd);
	g_free(file->path);
	g_free(file->bus_error);
	g_free(file->embedded.images);
	g_free(file->label);
	g_free(file->copy);
}

int description_parse(struct autodiscovery *design, struct span text, struct error *error)
{
	int ret = autodiscovery_parse(design, text, error);

	if (ret == -ENOMEM)
		errx(EXIT_FAILURE, "out of memory; " MORE_MEMORY);
	return ret;
}

struct kernel_names kernel_names(const struct autodiscovery *design)
{
	const uint32_t count = design->kernel_count;
	struct kernel_names names = { "no kernels" };
	const size_t size = sizeof(names.text);
	size_t used = 0;

	for (uint32_t i = 0; i < count; i++) {
		const char *before = i ? ", " : count > 1 ? "kernels " : "kernel ";
		struct span name = design->kernels[i].name;

		if (used + name.size + sizeof("kernels  and 4294967295 more") > size) {
			snprintf(names.text + used, size - used, i ? " and %u more" : "%u kernels",
				 count - i);
			break;
		}
		used += (size_t)snprintf(names.text + used, size - used, "%s%.*s", before,
					 (int)name.size, name.data);
	}
	return names;
}
