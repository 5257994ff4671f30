// SPDX-License-Identifier: MIT
#include "tests/lib/mmd.h"

#include <ctype.h>
#include <err.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

const char *library_path(void)
{
	const char *path = getenv("MMD_LIBRARY");

	if (!path)
		errx(EXIT_FAILURE, "set MMD_LIBRARY to the path of the library to test");
	return path;
}

bool subject_load(struct subject *subject)
{
	const char *wanted = getenv("ACLHOST_TEST_BOARD");
	/* The conformance suites were released with this way to choose, so it stays. */
	unsigned long place = strtoul(getenv("MMD_BOARD") ?: "0", NULL, 10);

	if (!mmd_load(&subject->mmd, library_path()) || !mmd_list(&subject->mmd, &subject->names))
		return false;
	for (unsigned int i = 0; i < (unsigned int)subject->names.count; i++) {
		subject->index = i;
		subject->name = subject->names.name[i];
		if (wanted ? !strcmp(wanted, subject->name) : i == place)
			return true;
	}
	return wanted ? failure("the library lists no board %s", wanted)
		      : failure("the library lists no board %lu", place);
}

bool subject_open(struct subject *subject)
{
	return subject_load(subject) && client_open(&subject->board, &subject->mmd, subject->name);
}

static bool image_fits(const struct client *board, const char *path)
{
	struct aocx aocx;
	bool fits = aocx_open(&aocx, path) && client_fits(board, &aocx);

	aocx_close(&aocx);
	return fits;
}

bool find_image(const struct client *board, bool fitting, const char *file, struct aocx *aocx)
{
	char path[PATH_MAX];
	bool found = false;
	glob_t images;

	snprintf(path, sizeof(path), "%s/*/vector_add.aocx",
		 getenv("MMD_IMAGES") ?: "build/images");
	if (glob(path, 0, NULL, &images))
		return false;
	for (size_t i = 0; i < images.gl_pathc && !found; i++) {
		if (image_fits(board, images.gl_pathv[i]) != fitting)
			continue;
		snprintf(path, sizeof(path), "%s/%s", dirname(images.gl_pathv[i]), file);
		found = !access(path, F_OK) && aocx_open(aocx, path);
	}
	globfree(&images);
	return found;
}

static const char *skip_words(const char *text, unsigned long count)
{
	while (count--) {
		text += strcspn(text, " ");
		text += strspn(text, " ");
	}
	return text;
}

size_t memory_size(const struct client *board)
{
	const char *at = skip_words(board->rom, 9); /* the first memory's number of banks */
	unsigned long banks = strtoul(at, NULL, 10);

	if (strncmp(board->rom, "23 ", 3) != 0)
		return 0;
	return strtoull(skip_words(at, (banks > 1 ? 3 : 1) + 2 * banks), NULL, 10);
}

int read_memory(const struct client *board, size_t offset, void *data, size_t size)
{
	return board->mmd->read(board->handle, NULL, size, data, board->memory, offset);
}

int write_memory(const struct client *board, size_t offset, const void *data, size_t size)
{
	return board->mmd->write(board->handle, NULL, size, data, board->memory, offset);
}

static void *map_zeros(size_t size, int sharing)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		err(EXIT_FAILURE, "mmap");
	return memory;
}

void *shared_zeros(size_t size)
{
	return map_zeros(size, MAP_SHARED);
}

unsigned char *pattern(size_t size, uint32_t seed)
{
	uint64_t *words = map_zeros(size, MAP_PRIVATE);
	uint64_t state = (uint64_t)getpid() << 32 | seed; /* an earlier test's bytes never match */

	for (size_t i = 0; i * sizeof(*words) < size; i++) {
		state = state * 6364136223846793005U + 1442695040888963407U;
		words[i] = state ^ state >> 32;
	}
	return (unsigned char *)words;
}

bool board_works(const struct client *board)
{
	static uint32_t seed;
	unsigned char *sent = pattern(4 * KIB, seed++), back[4 * KIB];

	return !write_memory(board, FIRST_BUFFER, sent, sizeof(back)) &&
	       !read_memory(board, FIRST_BUFFER, back, sizeof(back)) &&
	       !memcmp(sent, back, sizeof(back));
}

pid_t start_child(bool (*function)(void *), void *argument)
{
	pid_t child;

	fflush(NULL);
	child = fork();
	if (child < 0)
		err(EXIT_FAILURE, "fork");
	if (!child)
		exit(function(argument) ? EXIT_SUCCESS : EXIT_FAILURE);
	return child;
}

bool child_passed(pid_t child)
{
	int status = -1;

	waitpid(child, &status, 0);
	return !status || failure("the child ended with wait status %#x", status);
}

static int saved_streams[STDERR_FILENO + 1];
static char output[4 * KIB], errors[16 * KIB];

void capture_output(void)
{
	fflush(NULL);
	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
		int file = memfd_create("capture", 0);

		saved_streams[fd] = dup(fd);
		if (file < 0 || saved_streams[fd] < 0 || dup2(file, fd) < 0)
			err(EXIT_FAILURE, "cannot capture the output");
		close(file);
	}
}

static void end_capture(int fd, char *text, size_t size)
{
	ssize_t length = pread(fd, text, size - 1, 0);

	dup2(saved_streams[fd], fd);
	close(saved_streams[fd]);
	if (length < 0)
		err(EXIT_FAILURE, "cannot read the captured output");
	text[length] = '\0';
}

void end_output_capture(void)
{
	fflush(NULL);
	end_capture(STDOUT_FILENO, output, sizeof(output));
	end_capture(STDERR_FILENO, errors, sizeof(errors));
}

bool output_was(int lines)
{
	bool clean = true;
	int seen = 0;

	end_output_capture();
	for (const char *c = errors; *c; c++) {
		if (*c == '\n')
			seen++;
		else if (iscntrl((unsigned char)*c) || !c[1])
			clean = false;
	}
	return (!*output && clean && seen == lines) ||
	       failure("wanted %d clean lines on stderr alone; stdout \"%s\", stderr \"%s\"", lines,
		       output, errors);
}

const char *captured_errors(void)
{
	return errors;
}

bool was_refused(int result)
{
	return output_was(1) && (result < 0 || failure("the call returned %d", result));
}
