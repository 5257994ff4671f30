// SPDX-License-Identifier: MIT
/*
 * The text is a row of words. In version 23 a block starts with the number of its words, so
 * that a reader can skip those that later compilers add. Older versions have no such counts, and
 * only their end shows that they were read right. Lists grow as their entries are read and every
 * loop ends at the first fault, so no count costs more than the text is long.
 */
#include "mmd/core/image/autodiscovery.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define HASH_LENGTH 40
#define ROM_LENGTH_DIGITS 8
#define MEMORY_ON_DEVICE 2

/* The first version that is known to have each of these. */
enum {
	SINCE_DIMENSIONS = 14,
	SINCE_HASH = 17,
	SINCE_WORK_ITEM_FLAG = 17,
	SINCE_GROUP_LIMITS = 17,
	SINCE_LAUNCH_QUEUE = 19,
	SINCE_OFFSET_FLAG = 19,
	SINCE_NAMED_MEMORIES = 20,
	SINCE_COUNTS = 23,
};

struct reader {
	struct span rest;
	uint64_t words;	   /* read so far */
	const char *fault; /* the first one; nothing is read after it */
	uint32_t version;
	bool has_argument_names;
};

static struct reader start_reading(struct span text)
{
	size_t size = text.size ? strnlen(text.data, MIN(text.size, AUTODISCOVERY_MAX_SIZE)) : 0;

	return (struct reader){ .rest = { text.data, size } };
}

static const char no_memory[] = "no memory";

static void fail(struct reader *reader, const char *fault)
{
	if (!reader->fault)
		reader->fault = fault;
}

static bool at_blank(const struct reader *reader)
{
	char c = *reader->rest.data;

	return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static struct span take_run(struct reader *reader, bool blanks)
{
	struct span run = { reader->rest.data, 0 };

	for (; reader->rest.size && at_blank(reader) == blanks; reader->rest.size--) {
		reader->rest.data++;
		run.size++;
	}
	return run;
}

static struct span word(struct reader *reader)
{
	if (reader->fault)
		return (struct span){ 0 };
	take_run(reader, true);
	reader->words++;
	if (!reader->rest.size)
		fail(reader, "the text ends early");
	return take_run(reader, false);
}

static uint64_t number_up_to(struct reader *reader, uint64_t most)
{
	struct span digits = word(reader);
	uint64_t value = 0;

	/* The compiler's mark for a field that it no longer fills. */
	if (digits.size == 1 && *digits.data == '?')
		return 0;
	for (size_t i = 0; i < digits.size && !reader->fault; i++) {
		unsigned int digit = (unsigned char)digits.data[i] - (unsigned int)'0';

		if (digit > 9)
			fail(reader, "a number is expected");
		else if (digit > most || value > (most - digit) / 10)
			fail(reader, "the number is out of range");
		value = value * 10 + digit;
	}
	return reader->fault ? 0 : value;
}

static uint32_t number(struct reader *reader)
{
	return (uint32_t)number_up_to(reader, UINT32_MAX);
}

static bool flag(struct reader *reader)
{
	return number_up_to(reader, 1);
}

static bool has_counts(const struct reader *reader)
{
	return reader->version >= SINCE_COUNTS;
}

/* A block is known by the position at which it ends. Without counts, it ends at once. */
static uint64_t block_of(const struct reader *reader, uint64_t words)
{
	return reader->words + words;
}

static uint64_t counted_block(struct reader *reader)
{
	uint32_t words = has_counts(reader) ? number(reader) : 0;

	return block_of(reader, words);
}

static bool has_more(const struct reader *reader, uint64_t block)
{
	return !reader->fault && reader->words < block;
}

/* Like Intel's runtime, this forgives a block that has more words than it declares. */
static void finish(struct reader *reader, uint64_t block)
{
	while (has_more(reader, block))
		word(reader);
}

static void skip(struct reader *reader, uint64_t words)
{
	finish(reader, block_of(reader, words));
}

/* Makes room for entry number count. The list doubles whenever count is a power of two. */
static void *grow(struct reader *reader, void *list, size_t count, size_t size)
{
	void *longer;

	if (reader->fault || !powerof2(count))
		return list;
	longer = reallocarray(list, count ? 2 * count : 1, size);
	if (!longer)
		fail(reader, no_memory);
	return longer ? longer : list;
}

/* Appends up to wanted entries to a list, each the value of the expression entry. */
#define READ_LIST(reader, wanted, list, count, entry)                      \
	for (uint32_t left = (wanted); left && !(reader)->fault; left--) { \
		(list) = grow(reader, list, count, sizeof(*(list)));       \
		if (!(reader)->fault)                                      \
			(list)[(count)++] = (entry);                       \
	}

/* How many entries follow, and how many words each has. */
struct table {
	uint32_t rows, words;
};

static struct table read_table(struct reader *reader)
{
	struct table table;

	table.rows = number(reader);
	table.words = has_counts(reader) ? number(reader) : 0;
	return table;
}

static void read_banks(struct reader *reader, struct design_memory *memory)
{
	uint32_t bank_words = has_counts(reader) ? number(reader) : 0;

	for (uint32_t i = 0; i < memory->banks && !reader->fault; i++) {
		uint64_t bank = block_of(reader, bank_words);
		uint64_t start = number_up_to(reader, UINT64_MAX);
		uint64_t end = number_up_to(reader, UINT64_MAX);

		if (end < start || end - start > INT64_MAX - memory->size)
			fail(reader, "the bank has an impossible size");
		memory->size += end - start;
		memory->end = MAX(memory->end, end);
		finish(reader, bank);
	}
}

static struct design_memory read_memory(struct reader *reader)
{
	uint64_t block = counted_block(reader);
	struct design_memory memory = { .name = word(reader) };

	memory.type = (uint32_t)number_up_to(reader, MEMORY_ON_DEVICE);
	memory.banks = number(reader);
	if (memory.banks > 1) {
		skip(reader, 1); /* the register that sets the interleaving */
		memory.interleaved = number(reader);
	}
	read_banks(reader, &memory);
	finish(reader, block);
	return memory;
}

/* Before memories had names, there was one. */
static struct design_memory read_only_memory(struct reader *reader)
{
	struct design_memory memory = { .type = MEMORY_ON_DEVICE, .banks = number(reader) };
	uint64_t stripe = memory.banks > 1 ? number_up_to(reader, UINT64_MAX) : 0;

	read_banks(reader, &memory);
	/* Separate banks are written as stripes of a bank's size. */
	memory.interleaved = stripe && stripe < memory.size / memory.banks;
	return memory;
}

/* A board's pipes and a program's differ in the words between the name and the width. */
static struct design_pipe read_pipe(struct reader *reader, uint32_t words, bool of_program)
{
	uint64_t block = block_of(reader, words);
	struct design_pipe pipe = { .name = word(reader) };

	skip(reader, of_program ? 3 : 1);
	pipe.to_host = number(reader);
	skip(reader, of_program);
	pipe.width = number(reader);
	pipe.depth = number(reader);
	finish(reader, block);
	return pipe;
}

static void read_pipes(struct reader *reader, struct autodiscovery *design, bool of_program)
{
	struct table table = read_table(reader);

	READ_LIST(reader, table.rows, design->pipes, design->pipe_count,
		  read_pipe(reader, table.words, of_program));
}

static struct design_global read_global(struct reader *reader, uint32_t words)
{
	uint64_t block = block_of(reader, words);
	struct design_global global = { .name = word(reader) };

	if (words > 2) {
		skip(reader, 1); /* the address */
		global.size = number(reader);
	}
	finish(reader, block);
	return global;
}

/* All that is said of the device before version 23. */
static void read_up_to_memories(struct reader *reader, struct autodiscovery *design)
{
	if (reader->version >= SINCE_HASH)
		design->hash = word(reader);
	design->board = word(reader);
	if (reader->version < SINCE_NAMED_MEMORIES)
		flag(reader); /* virtual fabric */
	design->big_endian = flag(reader);
	if (reader->version >= SINCE_NAMED_MEMORIES) {
		READ_LIST(reader, number(reader), design->memories, design->memory_count,
			  read_memory(reader));
	} else {
		struct design_memory memory = read_only_memory(reader);

		/* The emulator has no banks. */
		READ_LIST(reader, memory.banks > 0, design->memories, design->memory_count, memory);
		number(reader); /* program memory */
	}
}

static void read_device(struct reader *reader, struct autodiscovery *design)
{
	uint64_t block = counted_block(reader);

	read_up_to_memories(reader, design);
	read_pipes(reader, design, false);
	if (has_more(reader, block))
		reader->has_argument_names = number(reader);
	if (has_more(reader, block)) {
		struct table table = read_table(reader);

		READ_LIST(reader, table.rows, design->globals, design->global_count,
			  read_global(reader, table.words));
	}
	if (has_more(reader, block))
		skip(reader, 1); /* whether the kernels' registers have a common root */
	if (has_more(reader, block))
		read_pipes(reader, design, true);
	finish(reader, block);
}

static struct design_argument read_argument(struct reader *reader)
{
	uint64_t block = counted_block(reader);
	struct design_argument argument = { .space = number(reader) };

	argument.kind = number(reader);
	argument.size = number(reader);
	if (has_counts(reader))
		argument.alignment = number(reader);
	/* Of several locations, the runtime uses the last. */
	for (uint64_t locations = counted_block(reader); has_more(reader, locations);)
		argument.location = word(reader);
	if (argument.space == SPACE_LOCAL) {
		skip(reader, 1); /* which local memory */
		argument.local_size = number(reader);
	}
	if (!has_counts(reader))
		return argument;
	argument.qualifiers = number(reader);
	if (argument.qualifiers == QUALIFIER_PIPE && number(reader))
		skip(reader, 1); /* the host's channel */
	if (reader->has_argument_names) {
		argument.name = word(reader);
		argument.type = word(reader);
		if (span_equals(argument.type, span_of("0")))
			argument.type.size = 0;
		skip(reader, 1); /* read or write access */
	}
	finish(reader, block);
	return argument;
}

static uint32_t count_printf_formats(struct reader *reader)
{
	struct table table = read_table(reader);

	for (uint32_t i = 0; i < table.rows && !reader->fault; i++)
		skip(reader, MAX(table.words, 2));
	return table.rows;
}

static uint64_t sum_local_memories(struct reader *reader)
{
	struct table table = read_table(reader);
	uint64_t size = 0;

	for (uint32_t i = 0; i < table.rows && !reader->fault; i++) {
		uint64_t block = block_of(reader, table.words);

		skip(reader, 1); /* which local memory */
		size += number(reader);
		finish(reader, block);
	}
	return size;
}

static struct design_kernel read_kernel(struct reader *reader)
{
	uint64_t block = counted_block(reader);
	struct design_kernel kernel = { .name = word(reader) };

	kernel.address = number(reader);
	skip(reader, 1); /* register size */
	skip(reader, reader->version >= SINCE_LAUNCH_QUEUE);
	skip(reader, 1); /* profiler address */
	kernel.profiled = number(reader);
	skip(reader, 1); /* whether it ignores its work-group */
	skip(reader, reader->version >= SINCE_WORK_ITEM_FLAG);
	kernel.lanes = number(reader);
	kernel.profiled |= number(reader) > 0; /* words of profile data */
	READ_LIST(reader, number(reader), kernel.arguments, kernel.argument_count,
		  read_argument(reader));
	kernel.printf_formats = count_printf_formats(reader);
	kernel.local_size = sum_local_memories(reader);
	for (size_t i = 0; i < ARRAY_SIZE(kernel.required_group); i++)
		kernel.required_group[i] = number(reader);
	/* The largest work-group. */
	skip(reader, reader->version >= SINCE_GROUP_LIMITS ? number_up_to(reader, 3) : 1);
	if (reader->version >= SINCE_DIMENSIONS)
		kernel.single_work_item = !number(reader);
	skip(reader, reader->version >= SINCE_OFFSET_FLAG);
	if (has_more(reader, block))
		kernel.sycl = number(reader);
	finish(reader, block);
	return kernel;
}

/* The end of a ROM may follow: padding, then the text's length in hex. */
static void expect_end(struct reader *reader)
{
	struct span rest = span_trim(reader->rest);
	size_t digits = 0;

	while (digits < rest.size && isxdigit((unsigned char)rest.data[digits]))
		digits++;
	if (rest.size && (rest.size != ROM_LENGTH_DIGITS || digits != rest.size)) {
		word(reader);
		fail(reader, "the text goes on after its last kernel");
	}
}

/* SDK 16.1 may list a kernel several times in a row, at one address. */
static void drop_repeated_kernels(struct autodiscovery *design)
{
	struct design_kernel *kernels = design->kernels;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < design->kernel_count; i++) {
		if (kept && kernels[i].address == kernels[kept - 1].address &&
		    span_equals(kernels[i].name, kernels[kept - 1].name))
			free(kernels[i].arguments);
		else
			kernels[kept++] = kernels[i];
	}
	design->kernel_count = kept;
}

bool autodiscovery_is_known(uint32_t version)
{
	return version == 13 || version == 14 || version == 17 || version == 19 || version == 20 ||
	       version == AUTODISCOVERY_VERSION;
}

struct autodiscovery autodiscovery_head(struct span text)
{
	struct reader reader = start_reading(text);
	struct autodiscovery head = { .version = number(&reader) };
	struct span hash = { 0 }, board;

	if (head.version == AUTODISCOVERY_VERSION)
		skip(&reader, 1);
	if (head.version >= SINCE_HASH || !autodiscovery_is_known(head.version))
		hash = word(&reader);
	/* In a version that we have not seen, only a hash of the usual length shows the way. */
	if (!autodiscovery_is_known(head.version)) {
		if (hash.size != HASH_LENGTH)
			hash = word(&reader);
		if (hash.size != HASH_LENGTH)
			return head;
	}
	board = word(&reader);
	/* A blank after the name shows that the name was not cut short. */
	if (!reader.fault && reader.rest.size) {
		head.hash = hash;
		head.board = board;
	}
	return head;
}

uint64_t autodiscovery_memory_end(struct span text)
{
	struct reader reader = start_reading(text);
	struct autodiscovery design = { 0 };
	uint64_t end = 0;

	reader.version = number(&reader);
	if (!autodiscovery_is_known(reader.version))
		return 0;
	counted_block(&reader);
	read_up_to_memories(&reader, &design);
	for (uint32_t i = 0; i < design.memory_count; i++)
		if (design.memories[i].type == MEMORY_ON_DEVICE)
			end = MAX(end, design.memories[i].end);
	autodiscovery_free(&design);
	/* A blank after the last number shows that it was not cut short. */
	return !reader.fault && reader.rest.size ? end : 0;
}

void autodiscovery_blank(struct span text, char *blank, size_t size)
{
	struct reader reader = start_reading(text), device;
	struct autodiscovery design = { 0 };
	size_t used;

	reader.version = number(&reader);
	counted_block(&reader);
	device = reader;
	read_up_to_memories(&reader, &design);
	if (has_counts(&reader))
		read_pipes(&reader, &design, false);
	used = (size_t)snprintf(blank, size, has_counts(&reader) ? "%u %u" : "%u", reader.version,
				(unsigned int)(reader.words - device.words));
	while (device.words < reader.words && used < size) {
		struct span next = word(&device);

		/* No image may have this design's hash. */
		if (next.data == design.hash.data)
			next = span_of("----------------------------------------");
		used += (size_t)snprintf(blank + used, size - used, " %.*s", (int)next.size,
					 next.data);
	}
	if (reader.fault || !autodiscovery_is_known(reader.version) || used + sizeof(" 0") > size)
		*blank = '\0';
	else
		memcpy(blank + used, " 0", sizeof(" 0"));
	autodiscovery_free(&design);
}

int autodiscovery_parse(struct autodiscovery *design, struct span text, struct error *error)
{
	struct reader reader = start_reading(text);
	struct autodiscovery full = { .version = number(&reader) };

	*design = autodiscovery_head(text);
	if (text.size > AUTODISCOVERY_MAX_SIZE)
		return error_set(error, EFBIG, NULL,
				 "the autodiscovery text is over the limit of 16 MiB");
	if (!reader.fault && !autodiscovery_is_known(full.version))
		return error_set(
			error, EPROTONOSUPPORT, NULL,
			"the autodiscovery text has version %u, and only versions 13, 14, 17, 19, 20 and 23 are read in full",
			full.version);

	reader.version = full.version;
	if (has_counts(&reader))
		read_device(&reader, &full);
	else
		read_up_to_memories(&reader, &full);
	READ_LIST(&reader, number(&reader), full.kernels, full.kernel_count, read_kernel(&reader));
	if (!has_counts(&reader)) {
		expect_end(&reader);
		drop_repeated_kernels(&full);
	}
	if (reader.fault) {
		autodiscovery_free(&full);
		if (reader.fault == no_memory)
			return error_set(error, ENOMEM, "end other programs, and try again",
					 "not enough host memory to read the design's description");
		return error_set(error, EBADMSG, "copy or compile the image again",
				 "the autodiscovery text is damaged at word %zu: %s",
				 (size_t)reader.words, reader.fault);
	}
	*design = full;
	design->complete = true;
	return 0;
}

void autodiscovery_free(struct autodiscovery *design)
{
	for (uint32_t i = 0; i < design->kernel_count; i++)
		free(design->kernels[i].arguments);
	free(design->kernels);
	free(design->added_text);
	free(design->globals);
	free(design->pipes);
	free(design->memories);
	*design = (struct autodiscovery){ 0 };
}
