// SPDX-License-Identifier: MIT
#include "tools/lib/image_file.h"

#include <errno.h>
#include <stdio.h>

#include "tools/lib/size.h"

size_t given_image;

int parse_given_image(const char *value, struct error *error)
{
	given_image = (size_t)count_parse(value, EMBEDDED_MAX);
	if (given_image)
		return 0;
	return error_set(error, EINVAL,
			 NEXT_STEP("give a number from 1 to %d, as 'aclhost inspect' lists them",
				   EMBEDDED_MAX),
			 "--embedded is '%.64s'", value);
}

int image_file_open(struct image_file *file, const char *path, struct error *error)
{
	struct snapshot *snapshot = &file->snapshot;
	int ret;

	*file = (struct image_file){ .path = path_of("%s", path) };
	ret = snapshot_open(snapshot, file->path.name, error);
	if (ret)
		return ret;
	image_parse_from(&snapshot->source, &file->image, snapshot->bytes, path, error);
	if (file->image.kind == IMAGE_HOST_CODE)
		embedded_find(&snapshot->source, snapshot->bytes, &file->embedded);
	ret = file->image.kind == IMAGE_UNREAD && !snapshot->failure
		      ? -ENOMEM
		      : snapshot_check(snapshot, error);
	if (!ret && file->embedded.too_many)
		ret = error_set(error, E2BIG,
				"take out the one that you want with oneAPI's aocl-extract-aocx",
				"%.400s holds more than %d images", path, EMBEDDED_MAX);
	if (ret)
		snapshot_close(snapshot);
	return ret;
}

static int explain_host_code(const struct image_file *file, struct error *error)
{
	const char *path = file->snapshot.path;

	if (file->embedded.count)
		return error_set(error, ENOEXEC,
				 "choose one with --embedded N, as 'aclhost inspect' lists them",
				 "%.400s holds %zu images", path, file->embedded.count);
	if (file->embedded.compressed)
		return error_set(
			error, ENOEXEC, "link it without --offload-compress, or give the aocx",
			"%.400s is a SYCL program whose image is compressed, which aclhost cannot read",
			path);
	if (file->embedded.for_emulator)
		return error_set(error, ENOEXEC, LINK_FOR_HARDWARE,
				 "%.400s is a SYCL program for the emulator, with no bitstream",
				 path);
	return error_set(
		error, ENOEXEC,
		"give the aocx, or the SYCL program or library that was linked with -Xshardware",
		"%.400s is a host program or library, not an FPGA image, and holds none", path);
}

int image_file_choose(struct image_file *file, size_t number, struct error *error)
{
	struct snapshot *snapshot = &file->snapshot;
	const size_t count = file->embedded.count;
	enum image_kind kind;
	int ret;

	if (number > (count ?: 1))
		return error_set(error, ERANGE, "see what it has with 'aclhost inspect'",
				 "%.400s has no image %zu", snapshot->path, number);
	file->number = count > 1 ? number : count;
	if (!file->number)
		file->label = path_of("%s", snapshot->path);
	else if (count == 1)
		file->label = path_of("the image in %s", snapshot->path);
	else
		file->label = path_of("image %zu of %s", number, snapshot->path);

	ret = image_parse_from(&snapshot->source, &file->image,
			       file->number ? file->embedded.images[file->number - 1]
					    : snapshot->bytes,
			       file->label.name, error);
	kind = file->image.kind;
	if (kind == IMAGE_HOST_CODE)
		ret = explain_host_code(file, error);
	/* The usual advice is about aoc's options. */
	if (file->number && (kind == IMAGE_EMULATOR || kind == IMAGE_FAST_EMULATOR ||
			     kind == IMAGE_SIMULATOR || kind == IMAGE_INTERMEDIATE))
		snprintf(error->next, sizeof(error->next), LINK_FOR_HARDWARE);
	return snapshot_check(snapshot, error) ?: ret;
}

void image_file_close(struct image_file *file)
{
	snapshot_close(&file->snapshot);
}
