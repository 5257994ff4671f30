// SPDX-License-Identifier: MIT
/* aclhost bench */
#include <errno.h>
#include <fcntl.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "mmd/core/design.h"
#include "mmd/core/select.h"
#include "tools/command.h"
#include "tools/lib/inventory.h"
#include "tools/lib/json.h"
#include "tools/lib/memtest.h"
#include "tools/lib/mmd_loader.h"
#include "tools/lib/registry.h"

#define MIN_SIZE 4
#define MAX_SIZE (1024 * GIB)
#define MAX_RESULTS 20 /* the powers of 4 between those two */

/* No MMD call tells a board's memory size. This is the least that a supported board has. */
#define ASSUMED_MEMORY (2 * GIB)

#define WORKLOADS 4
#define LEAST_WORK_AREA (256 * KIB)
#define LARGEST_WORK (64 * MIB)
#define PIECE (64 * KIB)
#define PATIENCE_S 60

static const char *const page_names[] = { [PAGES_SMALL] = "small", [PAGES_HUGE] = "huge" };

static const char *library;
static uint64_t max_size = GIB;
static enum pages pages = PAGES_SMALL;
static bool with_work;

/* What the status handler reports of queued transfers. It may outlive a wait that gave up. */
static sem_t ended;
static atomic_bool failed;

/* Work that was left out has no name. */
struct workload_result {
	const char *name, *title;
	struct measurement measurement;
	double cpu_ns_per_kib; /* of this process, over both directions */
};

struct bench {
	struct mmd mmd;
	struct mmd_names names;
	const char *board;
	const char *dma_mode; /* NULL under another driver */
	int handle, memory_interface;
	struct measurement results[MAX_RESULTS];
	size_t count;
	struct workload_result work[WORKLOADS];
};

/* The path is kept until exit. */
static int use_own_library(struct error *error)
{
	g_autofree char *package = NULL;
	int ret = package_find(NULL, &package, error);

	if (!ret)
		library = g_strconcat(package, LIBRARY_FOLDER LIBRARY_18, NULL);
	return ret;
}

static const char *listed_name(const struct mmd_names *names, const char *name)
{
	for (int i = 0; i < names->count; i++)
		if (!strcasecmp(name, names->name[i]))
			return names->name[i];
	return NULL;
}

/* The library's list decides. Our driver adds PCI addresses and details for its own boards. */
static int choose_board(struct bench *bench, const char *given, struct error *error)
{
	struct board board;
	uint64_t memory;
	bool ours;

	if (!bench->names.count)
		return error_set(error, ENODEV, "see 'aclhost list'",
				 "%s finds no board that you may use", library);
	if (!given)
		given = bench->names.name[0];
	/* Older vendors' libraries name their boards acl0 and so on. */
	ours = !(listed_name(&bench->names, given) && board_index_of(given) >= 0) &&
	       !inventory_open(&board, given, error);
	if (ours) {
		/* The design may have more. If the board cannot be asked, the known size stands. */
		if (max_size > board.info.memory_size && !board_claim(&board, 0, error))
			design_declare_memory(&board, error);
		board_close(&board);
	}

	bench->board = listed_name(&bench->names, ours ? board.id.name : given);
	if (!bench->board)
		return error_set(error, ENOENT,
				 NEXT_STEP("its first is %.64s, and see 'aclhost list'",
					   bench->names.name[0]),
				 "the library has no board '%.64s'", given);
	bench->dma_mode = ours ? dma_mode_name(&board.info) : NULL;
	memory = ours ? board.info.memory_size : ASSUMED_MEMORY;
	if (max_size > memory)
		return error_set(error, ERANGE, "lower --max-size", "%s %s %s of memory",
				 bench->board, ours ? "has" : "may have only",
				 size_format(memory).text);
	return 0;
}

static void ignore_status(int handle, void *user_data, aocl_mmd_op_t op, int status)
{
	(void)handle, (void)user_data, (void)op, (void)status;
}

static void count_end(int handle, void *user_data, aocl_mmd_op_t op, int status)
{
	(void)handle, (void)user_data, (void)op;
	if (status)
		failed = true;
	sem_post(&ended);
}

static int blocking(const void *target, bool write, uint64_t offset, char *data, size_t length,
		    struct error *error)
{
	const struct bench *bench = target;
	int handle = bench->handle, interface = bench->memory_interface;

	if (write ? !bench->mmd.write(handle, NULL, length, data, interface, offset)
		  : !bench->mmd.read(handle, NULL, length, data, interface, offset))
		return 0;
	return error_set(error, EIO, "see the library's message above", "%s: a %s of %s failed",
			 bench->board, write ? "write" : "read", size_format(length).text);
}

/* The address serves as the op, since each transfer needs its own. */
static void start(const struct bench *bench, bool write, uint64_t offset, char *data, size_t length)
{
	int handle = bench->handle, interface = bench->memory_interface;

	if (write ? bench->mmd.write(handle, data, length, data, interface, offset)
		  : bench->mmd.read(handle, data, length, data, interface, offset))
		count_end(0, NULL, NULL, -EIO);
}

static int await_ends(const struct bench *bench, size_t count, struct error *error)
{
	while (count && !TEMP_FAILURE_RETRY(sem_timedwait(
				&ended, &(struct timespec){ time(NULL) + PATIENCE_S, 0 })))
		count--;
	if (!count && !failed)
		return 0;
	return error_set(error, EIO, "see the library's message above", "%s: a queued transfer %s",
			 bench->board, failed ? "failed" : "did not end");
}

/* The transfer the other way uses the next part of both memories. */
static int both(const void *bench, bool write, uint64_t offset, char *data, size_t length,
		struct error *error)
{
	start(bench, write, offset, data, length);
	start(bench, !write, offset + length, data + length, length);
	return await_ends(bench, 2, error);
}

static int queued(const void *bench, bool write, uint64_t offset, char *data, size_t length,
		  struct error *error)
{
	for (size_t at = 0; at < length; at += PIECE)
		start(bench, write, offset + at, data + at, PIECE);
	return await_ends(bench, length / PIECE, error);
}

/* Transfers as programs make them. */
static const struct workload {
	const char *name, *title;
	typeof(blocking) *move;
	size_t shift;
} workloads[WORKLOADS] = {
	{ "plain", "one way", blocking, 0 },
	{ "odd", "odd address", blocking, 1 },
	{ "both", "both ways at once", both, 0 },
	{ "queued", "queued, 64 KiB each", queued, 0 },
};

/* What one workload has cost so far. */
struct meter {
	const struct bench *bench;
	const struct workload *workload;
	int64_t *cpu_ns, *bytes;
};

static int64_t cpu_clock_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000L + now.tv_nsec;
}

static int metered(const void *target, bool write, uint64_t offset, char *data, size_t length,
		   struct error *error)
{
	const struct meter *meter = target;
	int64_t before = cpu_clock_ns();
	int ret = meter->workload->move(meter->bench, write, offset, data, length, error);

	*meter->cpu_ns += cpu_clock_ns() - before;
	*meter->bytes += (int64_t)length * (meter->workload->move == both ? 2 : 1);
	return ret;
}

static int run_workload(const struct bench *bench, const struct workload *workload,
			const struct memtest *test, struct workload_result *result,
			struct error *error)
{
	int64_t cpu_ns = 0, bytes = 0;
	const struct meter meter = { bench, workload, &cpu_ns, &bytes };
	const struct memtest each = { test->name, test->advice, metered, &meter,
				      .data = test->data + workload->shift };
	size_t size = MIN(max_size / 2 / PIECE * PIECE, LARGEST_WORK);
	int ret = memtest_speed(&each, size, &result->measurement, error);

	result->name = workload->name;
	result->title = workload->title;
	result->cpu_ns_per_kib = (double)cpu_ns * KIB / (double)bytes;
	return ret;
}

static int run_work(struct bench *bench, const struct memtest *test, struct error *error)
{
	/* The vendor's library remembers only its latest transfer, and its driver has no queue. */
	bool overlaps = bench->dma_mode;
	int ret = 0;

	if (!overlaps)
		fputs("aclhost: leaving out both ways at once and queued transfers, because another "
		      "driver may take only one at a time\n",
		      stderr);
	sem_init(&ended, 0, 0);
	bench->mmd.set_status_handler(bench->handle, count_end, NULL);
	for (size_t i = 0; i < WORKLOADS && !ret; i++)
		if (overlaps || workloads[i].move == blocking)
			ret = run_workload(bench, &workloads[i], test, &bench->work[i], error);
	return ret;
}

static int sweep(struct bench *bench, const struct buffer *buffer, struct error *error)
{
	const struct memtest test = { bench->board, "do not trust this board with this library",
				      blocking, bench, .data = buffer->data };
	const struct mmd *mmd = &bench->mmd;
	int ret = 0;

	bench->handle = mmd->open(bench->board);
	if (bench->handle < 0)
		return error_set(error, EIO, "see its message above", "the library cannot open %s",
				 bench->board);
	/* The runtime always sets a status handler, so a library may count on one. */
	mmd->set_status_handler(bench->handle, ignore_status, NULL);
	if (mmd->get_info(bench->handle, AOCL_MMD_MEMORY_INTERFACE, sizeof(int),
			  &bench->memory_interface, NULL))
		ret = error_set(error, EIO, NULL, "the library names no memory interface for %s",
				bench->board);
	else
		fprintf(stderr, "aclhost: overwriting the first %s of the memory of %s\n",
			size_format(max_size).text, line_format("%s", bench->board).text);
	for (uint64_t size = MIN_SIZE; !ret && size / 4 < max_size; size *= 4)
		ret = memtest_speed(&test, MIN(size, max_size), &bench->results[bench->count++],
				    error);
	if (!ret && with_work)
		ret = run_work(bench, &test, error);
	mmd->close(bench->handle);
	return ret;
}

static int measure(struct bench *bench, const char *given, struct error *error)
{
	struct buffer buffer = { 0 };
	int ret = library ? 0 : use_own_library(error);

	ret = ret ?: loader_open(&bench->mmd, library, error);
	ret = ret ?: loader_list(&bench->mmd, &bench->names, error);
	ret = ret ?: choose_board(bench, given, error);
	ret = ret ?: buffer_get(&buffer, max_size, pages, error);
	ret = ret ?: sweep(bench, &buffer, error);
	buffer_put(&buffer);
	return ret;
}

static void print_table(const struct bench *bench)
{
	printf("Library:  %s\n", line_format("%s", library).text);
	printf("Board:    %s\n", line_format("%s", bench->board).text);
	if (bench->dma_mode)
		printf("DMA mode: %s\n", bench->dma_mode);
	printf("Pages:    %s\n", page_names[pages]);
	printf("\n%10s %12s %12s %12s %12s\n", "SIZE", "WRITE MB/s", "READ MB/s", "WRITE us",
	       "READ us");
	for (const struct measurement *m = bench->results; m < bench->results + bench->count; m++)
		printf("%10s %12.1f %12.1f %12.1f %12.1f\n", size_format(m->size).text,
		       (double)m->size / m->write_us, (double)m->size / m->read_us, m->write_us,
		       m->read_us);
	if (!with_work)
		return;
	printf("\n%-20s %10s %12s %12s %12s\n", "WORK", "SIZE", "WRITE MB/s", "READ MB/s",
	       "CPU ns/KiB");
	for (const struct workload_result *w = bench->work; w < bench->work + WORKLOADS; w++) {
		const struct measurement *m = &w->measurement;

		if (!w->name)
			continue;
		printf("%-20s %10s %12.1f %12.1f %12.1f\n", w->title, size_format(m->size).text,
		       (double)m->size / m->write_us, (double)m->size / m->read_us,
		       w->cpu_ns_per_kib);
	}
}

static void write_measurement(const struct measurement *m)
{
	json_number("size_bytes", (int64_t)m->size);
	json_real("write_mb_s", (double)m->size / m->write_us);
	json_real("read_mb_s", (double)m->size / m->read_us);
	json_real("write_us", m->write_us);
	json_real("read_us", m->read_us);
}

static void print_json(const struct bench *bench)
{
	json_object(NULL);
	json_text("library", library);
	json_text("name", bench->board);
	json_text("dma_mode", bench->dma_mode);
	json_text("pages", page_names[pages]);
	json_array("results");
	for (const struct measurement *m = bench->results; m < bench->results + bench->count; m++) {
		json_object(NULL);
		write_measurement(m);
		json_end();
	}
	json_end();
	json_array("work");
	for (size_t i = 0; i < WORKLOADS; i++) {
		if (!bench->work[i].name)
			continue;
		json_object(NULL);
		json_text("kind", bench->work[i].name);
		write_measurement(&bench->work[i].measurement);
		json_real("cpu_ns_per_kib", bench->work[i].cpu_ns_per_kib);
		json_end();
	}
	json_end();
	json_end();
}

static void point_stdout_at(int fd)
{
	fflush(stdout);
	dup2(fd, STDOUT_FILENO);
}

/* Other libraries print on stdout, even during exit, so only the report gets the real one. */
static int run(char *const *operands, struct error *error)
{
	int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), ret;
	struct bench bench = { 0 };

	if (output < 0)
		return error_set(error, EBADF, NULL, "cannot write the output: %s",
				 strerror(errno));
	point_stdout_at(STDERR_FILENO);
	ret = measure(&bench, operands[0], error);
	point_stdout_at(output);
	if (!ret && as_json)
		print_json(&bench);
	else if (!ret)
		print_table(&bench);
	point_stdout_at(STDERR_FILENO);
	close(output);
	return ret;
}

static int set_pages(const char *value, struct error *error)
{
	for (pages = 0; pages < ARRAY_SIZE(page_names); pages++)
		if (!strcasecmp(value, page_names[pages]))
			return 0;
	return error_set(error, EINVAL, NULL, "--pages takes small or huge, not '%.64s'", value);
}

static int set_max_size(const char *value, struct error *error)
{
	if (size_parse(value, &max_size) && max_size >= MIN_SIZE && max_size <= MAX_SIZE)
		return 0;
	return error_set(
		error, EINVAL, NULL,
		"--max-size takes a whole number from 4 bytes to 1 TiB, such as 4096 or 64M, not '%.64s'",
		value);
}

static int check_usage(char *const *operands, struct error *error)
{
	(void)operands;
	if (with_work && max_size < LEAST_WORK_AREA)
		return error_set(error, EINVAL, NULL,
				 "--work needs a --max-size of 256 KiB or more");
	return 0;
}

const struct command bench_command = {
	.name = "bench",
	.operands = { "[BOARD]" },
	.summary = "Measure transfer rates through an MMD library",
	.details = "Times blocking writes and reads from 4 bytes up, and checks their data. This "
		   "overwrites board memory. Without BOARD it takes the library's first board.",
	.examples = "aclhost bench acla10_ref0 --max-size 64M --pages huge\n"
		    "aclhost bench --mmd ./libaltera_a10_ref_mmd.so --json\n",
	.options = {
		{ "mmd", "LIBRARY", "Measure another library, such as the vendor's.",
		  .text = &library },
		{ "max-size", "SIZE",
		  "The largest transfer, such as 4096 or 64M. The default is 1G.",
		  .parse = set_max_size },
		{ "pages", "small|huge",
		  "Use scattered 4 KiB pages (the default), or huge ones: reserved if there are "
		  "any, or else transparent.",
		  .parse = set_pages },
		{ "work", NULL,
		  "Also time transfers at an odd address, both ways at once and queued, with their CPU time.",
		  .flag = &with_work },
		JSON_OPTION,
	},
	.check_usage = check_usage,
	.run = run,
};
