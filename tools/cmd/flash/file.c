// SPDX-License-Identifier: MIT
/* What the file given to aclhost flash is. */
#include <elf.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "tools/cmd/flash/flash.h"

#define MAX_CDF_SIZE (1 << 20)

static bool mentions(struct span text, const char *word)
{
	size_t length = strlen(word);

	for (size_t at = 0; at + length <= text.size; at++)
		if (!strncasecmp(text.data + at, word, length))
			return true;
	return false;
}

static bool has_suffix(const char *path, const char *suffix)
{
	const char *dot = strrchr(path, '.');

	return dot && !strcasecmp(dot, suffix);
}

/* Quartus's formats go by their suffix, as they do for Quartus. */
static enum flash_kind kind_of(const char *path, struct span file)
{
	if (file.size >= SELFMAG && !memcmp(file.data, ELFMAG, SELFMAG))
		return FLASH_IMAGE;
	if (has_suffix(path, ".pof"))
		return FLASH_POF;
	if (has_suffix(path, ".jic"))
		return FLASH_JIC;
	return has_suffix(path, ".cdf") ? FLASH_CDF : FLASH_IMAGE;
}

static int check_cdf(struct flash_job *job, struct error *error)
{
	struct span text = job->file.bytes;

	if (text.size > MAX_CDF_SIZE || !mentions(text, "JedecChain"))
		return error_set(error, ENOEXEC, "save one from Quartus's Programmer",
				 "%.400s is not a chain description of at most 1 MiB", job->path);
	if (!mentions(text, ".jic\"") && !mentions(text, ".pof\""))
		return error_set(error, ENOEXEC, "add one in Quartus's Programmer",
				 "%.400s names no .jic or .pof file, so it would write no flash",
				 job->path);
	return 0;
}

static int read_image(struct flash_job *job, struct error *error)
{
	int ret;

	if (has_suffix(job->path, ".sof"))
		return error_set(error, ENOEXEC, "give the aocx, or a .jic or .pof made from it",
				 "%.400s is a bare SOF, which names no board", job->path);
	ret = image_file_choose(&job->file, (size_t)given_image, error)
		      ?: image_file_copy(&job->file, error);
	if (ret)
		return ret;
	job->image = job->file.image;
	if (job->image.fast_compile)
		return error_set(
			error, ENOEXEC, "compile it without -fast-compile",
			"%.400s is a fast-compile image, whose full bitstream lacks the kernels",
			job->file.label);
	if (!job->image.sof.size)
		return error_set(error, ENOEXEC, "use the aocx as the compiler wrote it",
				 "%.400s has no SOF (section .acl.sof) to put in flash",
				 job->file.label);
	return 0;
}

int flash_open_file(struct flash_job *job, struct error *error)
{
	int ret = image_file_open(&job->file, job->path, error);

	if (ret)
		return ret;
	job->kind = kind_of(job->path, job->file.bytes);
	if (job->kind == FLASH_IMAGE)
		ret = read_image(job, error);
	else if (job->kind == FLASH_CDF)
		ret = check_cdf(job, error);
	else
		ret = image_file_copy(&job->file, error);
	if (ret)
		image_file_close(&job->file);
	return ret;
}
