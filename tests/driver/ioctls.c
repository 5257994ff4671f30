// SPDX-License-Identifier: MIT
/*
 * Seeded random ioctls from an ordinary user's threads, while a checked job uses another board.
 * Each field is mostly valid, so that calls get deep into the driver. The generator starts no
 * kernel, sends no bitstream and resets no bus: what those do to a board is its holder's business.
 */
#include <err.h>
#include <glob.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "kselftest_harness.h"
#include "tests/lib/seeded.h"

#define THREADS 4
#define FILES 3
#define AREA (256 * KIB)
/* Room for a request of any allowed size, and a little more. */
#define SLOT (2 * PAGE)
#define NR(name) (ACLHOST_IOCTL_##name - ACLHOST_IOCTL(0))
/* The last one does not exist. */
#define COMMANDS (NR(TRY_FAST_DMA) + 2)
/* Kernel registers from here on start nothing. */
#define HARMLESS_REGISTERS 0x2000

union request {
	struct aclhost_jtag head;
	struct aclhost_temperature temperature;
	struct aclhost_claim claim;
	struct aclhost_registers registers;
	struct aclhost_transfer transfer;
	struct aclhost_wait wait;
	struct aclhost_program program;
	struct aclhost_cable_id cable;
	struct aclhost_quartus_version quartus;
	struct aclhost_channel channel;
	struct aclhost_stream stream;
	struct aclhost_clock clock;
	struct aclhost_memory memory;
	struct aclhost_design design;
};

static int files[FILES];
static atomic_int likely_holder;
static struct aclhost_info board;
static unsigned char *steady_data;
/* Two views of the same pages, first data and then a slot per thread. One comes and goes. */
static unsigned char *steady_view, *flickering_view;
static atomic_uint successes[COMMANDS], failures;
static _Thread_local uint64_t state;

static uint64_t below(uint64_t limit)
{
	return random_below(&state, limit);
}

static bool one_in(uint64_t count)
{
	return !below(count);
}

/* At or near a power of two, its negative, or the end of board memory. */
static uint64_t boundary(void)
{
	uint64_t power = 1ULL << below(64);
	const uint64_t values[] = { 0, power, 1ULL << below(33), -power, board.memory_size };

	return values[below(ARRAY_LENGTH(values))] + (one_in(2) ? below(3) - 1 : below(129) - 64);
}

static uint64_t mostly(uint64_t valid)
{
	return one_in(12) ? boundary() : valid;
}

static uint32_t mostly32(uint64_t valid)
{
	return (uint32_t)mostly(valid);
}

static uint64_t bad_address(void)
{
	const uint64_t addresses[] = { below(PAGE),
				       (uintptr_t)steady_data + AREA,
				       0xffffffff81000000,
				       0xffff888000000000 + below(MIB),
				       0x7ffffffff000,
				       1ULL << 63 | (uintptr_t)steady_data,
				       UINT64_MAX - below(PAGE) };

	return addresses[below(ARRAY_LENGTH(addresses))];
}

/* Both areas end at a page that is never accessible. */
static uint64_t data_address(uint64_t offset)
{
	uint64_t skip = one_in(2) ? offset % PAGE : below(AREA);

	if (one_in(12))
		return bad_address();
	return (uintptr_t)(one_in(4) ? flickering_view : steady_data) + skip;
}

static uint32_t short_or_illegal_timeout(void)
{
	uint32_t timeout = mostly32(below(2));

	return timeout > ACLHOST_MAX_TIMEOUT_MS ? timeout : timeout % 3;
}

static void make_temperature(union request *r)
{
	r->temperature.reserved = mostly32(0);
}

static void make_claim(union request *r)
{
	r->claim.timeout_ms = short_or_illegal_timeout();
	r->claim.fault = mostly32(0);
}

static void make_registers(union request *r)
{
	struct aclhost_registers *q = &r->registers;

	q->flags = mostly32(below(2));
	q->space = mostly32(one_in(4));
	q->offset = mostly32(below(q->space ? ACLHOST_PLL_SPACE_SIZE : ACLHOST_KERNEL_SPACE_SIZE));
	q->length = mostly32(random_size(&state, 600));
	q->data = data_address(q->offset);
	q->reserved = mostly32(0);
	if (q->flags & ACLHOST_REGISTERS_WRITE && q->offset < HARMLESS_REGISTERS)
		q->offset += HARMLESS_REGISTERS;
}

static void make_transfer(union request *r)
{
	struct aclhost_transfer *q = &r->transfer;

	q->flags = mostly32(below(4));
	q->offset = mostly(one_in(4) ? board.memory_size - below(AREA) : below(4 * MIB));
	q->length = mostly(one_in(3) ? below(AREA) : random_size(&state, AREA));
	q->data = data_address(q->offset);
}

static void make_wait(union request *r)
{
	r->wait.timeout_ms = short_or_illegal_timeout();
	r->wait.reserved = mostly32(0);
}

/* With the right base, the bitstream always runs into an inaccessible page. */
static void make_program(union request *r)
{
	struct aclhost_program *q = &r->program;

	q->flags = mostly32(board.caps & ACLHOST_CAP_PROGRAM_PLL ? ACLHOST_PROGRAM_PLL : 0);
	q->base_id = mostly32(board.base_id);
	q->length = mostly(AREA + 4 + 4 * below(PAGE));
	if (q->length > 4 * MIB && q->length <= ACLHOST_MAX_BITSTREAM_SIZE)
		q->length += ACLHOST_MAX_BITSTREAM_SIZE;
	q->data = q->length > AREA ? data_address(0) : bad_address();
	fill_random(&q->pll, sizeof(q->pll), next_random(&state));
	q->reserved = mostly32(0);
}

static void make_cable_id(union request *r)
{
	r->cable.id = (uint32_t)boundary();
	r->cable.reserved = mostly32(0);
}

static void make_version(union request *r)
{
	fill_random(r->quartus.text, (size_t)below(sizeof(r->quartus.text) + 1),
		    next_random(&state));
}

static void make_closing(union request *r)
{
	r->channel.flags = mostly32(below(2));
	r->channel.reserved = mostly32(0);
}

static void make_opening(union request *r)
{
	make_closing(r);
	r->channel.ring_size = mostly32(PAGE << below(9));
}

static void make_stream(union request *r)
{
	r->stream.flags = mostly32(below(2));
	r->stream.length = mostly32(ACLHOST_CHANNEL_UNIT * below(AREA / ACLHOST_CHANNEL_UNIT));
	r->stream.data = data_address(0);
	r->stream.reserved = mostly32(0);
}

static void make_clock(union request *r)
{
	r->clock.flags = mostly32(below(2));
	r->clock.image_khz = (uint32_t)boundary();
	r->clock.reserved = mostly32(0);
}

/* The driver believes a declaration, so it gets none of memory that is not fitted. */
static void make_declaration(union request *r)
{
	r->memory.end = mostly(below(board.known_memory_size));
	if (r->memory.end > board.known_memory_size)
		r->memory.end |= 2 * ACLHOST_MAX_MEMORY_SIZE;
}

/* A large memory would take seconds each time, so there the flags are wrong. */
static void make_erase(union request *r)
{
	r->memory.flags |= board.known_memory_size > 4096ULL * MIB;
	r->memory.end = boundary();
}

static void make_text(char *text, size_t size)
{
	memset(text, (int)mostly32('a'), one_in(12) ? size : (size_t)below(size));
}

static void make_design(union request *r)
{
	make_text(r->design.variant, sizeof(r->design.variant));
	make_text(r->design.hash, sizeof(r->design.hash));
	make_text(r->design.kernels, sizeof(r->design.kernels));
	make_text(r->design.blank_rom, sizeof(r->design.blank_rom));
}

static const struct command {
	unsigned int weight;
	uint32_t size; /* 0 if it takes no structure */
	void (*make)(union request *r);
	bool must_succeed; /* at some time, or the run was too shallow */
} commands[COMMANDS] = {
	[NR(GET_INFO)] = { 30, sizeof(struct aclhost_info), NULL, true },
	[NR(GET_TEMPERATURE)] = { 20, sizeof(struct aclhost_temperature), make_temperature, false },
	[NR(CLAIM)] = { 100, sizeof(struct aclhost_claim), make_claim, true },
	[NR(RELEASE)] = { 8, 0, NULL, true },
	[NR(REGISTERS)] = { 200, sizeof(struct aclhost_registers), make_registers, true },
	[NR(TRANSFER)] = { 400, sizeof(struct aclhost_transfer), make_transfer, true },
	[NR(WAIT_KERNEL)] = { 30, sizeof(struct aclhost_wait), make_wait, false },
	[NR(PROGRAM)] = { 30, sizeof(struct aclhost_program), make_program, false },
	[NR(SET_CABLE_ID)] = { 20, sizeof(struct aclhost_cable_id), make_cable_id, false },
	[NR(BEGIN_JTAG)] = { 2, sizeof(struct aclhost_jtag), NULL, false },
	[NR(END_JTAG)] = { 5, 0, NULL, false },
	[NR(SET_QUARTUS_VERSION)] = { 20, sizeof(struct aclhost_quartus_version), make_version,
				      false },
	[NR(OPEN_CHANNEL)] = { 30, sizeof(struct aclhost_channel), make_opening, false },
	[NR(CLOSE_CHANNEL)] = { 10, sizeof(struct aclhost_channel), make_closing, true },
	[NR(STREAM)] = { 60, sizeof(struct aclhost_stream), make_stream, false },
	[NR(KERNEL_CLOCK)] = { 5, sizeof(struct aclhost_clock), make_clock, false },
	[NR(DECLARE_MEMORY)] = { 20, sizeof(struct aclhost_memory), make_declaration, true },
	[NR(RESERVE)] = { 5, sizeof(struct aclhost_claim), make_claim, false },
	[NR(GET_DESIGN)] = { 20, sizeof(struct aclhost_design), NULL, true },
	[NR(SET_DESIGN)] = { 20, sizeof(struct aclhost_design), make_design, true },
	[NR(ERASE)] = { 2, sizeof(struct aclhost_memory), make_erase, false },
	[NR(TRY_FAST_DMA)] = { 10, sizeof(struct aclhost_trial), NULL, false },
	[COMMANDS - 1] = { 5, sizeof(struct aclhost_jtag), NULL, false },
};

static unsigned int pick_command(void)
{
	for (;;) {
		unsigned int nr = (unsigned int)below(COMMANDS);

		if (below(commands[NR(TRANSFER)].weight) < commands[nr].weight)
			return nr;
	}
}

static size_t slot_offset(size_t thread)
{
	return AREA + PAGE + thread * SLOT;
}

static uintptr_t make_argument(const struct command *command, size_t thread)
{
	union request *request = (union request *)(steady_view + slot_offset(thread));

	if (!command->size)
		return (uintptr_t)mostly(0);
	memset(request, 0, sizeof(*request) + 64);
	request->head.size =
		one_in(8) ? (uint32_t)below(sizeof(*request)) : mostly32(command->size);
	request->head.flags = mostly32(0);
	if (command->make)
		command->make(request);
	if (one_in(16))
		((unsigned char *)request)[command->size + below(64)] = 1;

	/* Cut down to 32 bits, a bad address could become a good one. */
	if (one_in(32))
		return one_in(2) ? (uintptr_t)below(PAGE) : UINTPTR_MAX - (uintptr_t)below(PAGE);
	return one_in(8) ? (uintptr_t)flickering_view + slot_offset(thread) : (uintptr_t)request;
}

static bool is_documented(int code)
{
	static const int codes[] = { EPERM,   EIO,	  EINVAL,   E2BIG, EFAULT,
				     ENOTTY,  ERANGE,	  EALREADY, EBUSY, ETIMEDOUT,
				     ENOEXEC, EOPNOTSUPP, ENOTCONN, EACCES };

	for (size_t i = 0; i < ARRAY_LENGTH(codes); i++)
		if (code == codes[i])
			return true;
	return false;
}

/* The last close of a file, racing with the calls on it. */
static void reopen(int file)
{
	int fd = open_board();

	if (fd < 0 || dup2(fd, files[file]) < 0)
		errx(1, "cannot reopen the board");
	close(fd);
}

static void make_one_call(size_t thread)
{
	unsigned int nr = pick_command();
	int file = nr == NR(CLAIM) || one_in(8) ? (int)below(FILES) : likely_holder;
	int result = ioctl(files[file], ACLHOST_IOCTL(nr), make_argument(&commands[nr], thread));

	if (result < 0 && !is_documented(errno))
		err(1, "command %u", nr);
	if (nr == NR(TRY_FAST_DMA) && result >= 0)
		errx(1, "an ordinary user has switched to fast DMA");
	if (nr == NR(CLAIM) && (!result || errno == EALREADY))
		likely_holder = file;
	if (result < 0)
		failures++;
	else
		successes[nr]++;

	if (result >= 0 && nr == NR(BEGIN_JTAG)) {
		if (one_in(2))
			ioctl(result, ACLHOST_IOCTL_END_JTAG, (uintptr_t)mostly(0));
		close(result);
	}
	if (one_in(200))
		reopen(file);
}

static void *make_calls(void *argument)
{
	size_t thread = *(size_t *)argument;

	state = board_seed() + thread;
	state = next_random(&state);
	for (uint64_t left = setting("ACLHOST_CALLS", 1500); left; left--)
		make_one_call(thread);
	return NULL;
}

/* Takes pages away from under the calls, and changes the sizes of their requests. */
static void *interfere(void *unused __attribute__((unused)))
{
	static const int protections[] = { PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE,
					   PROT_READ | PROT_WRITE };

	for (state = board_seed();; usleep(1000)) {
		size_t slot = slot_offset((size_t)below(THREADS));

		mprotect(flickering_view, AREA, protections[below(4)]);
		mprotect(flickering_view + slot, SLOT, protections[below(4)]);
		madvise(one_in(2) ? steady_data : flickering_view, AREA, MADV_DONTNEED);
		if (one_in(4))
			*(volatile uint32_t *)(steady_view + slot) = (uint32_t)below(SLOT);
	}
	return NULL;
}

static void prepare(void)
{
	size_t size = slot_offset(THREADS);

	steady_data = map_small_pages(AREA);
	steady_view = map_shared(size);
	flickering_view = mremap(steady_view, 0, size, MREMAP_MAYMOVE);
	if (flickering_view == MAP_FAILED || mprotect(flickering_view + AREA, PAGE, PROT_NONE))
		err(1, "no second view");
	for (int i = 0; i < FILES; i++)
		files[i] = open_board();
	board = info_of(files[0]);
}

static int run_threads(void)
{
	pthread_t threads[THREADS + 1];
	size_t numbers[THREADS];

	prepare();
	for (size_t i = 0; i < THREADS; i++) {
		numbers[i] = i;
		if (pthread_create(&threads[i], NULL, make_calls, &numbers[i]))
			return 1;
	}
	if (pthread_create(&threads[THREADS], NULL, interfere, NULL))
		return 1;
	for (size_t i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);

	printf("# %u calls refused; successes by command:", failures);
	for (unsigned int nr = 0; nr < COMMANDS; nr++) {
		printf(" %u", successes[nr]);
		if (commands[nr].must_succeed && !successes[nr])
			errx(1, "command %u never succeeded", nr);
	}
	return putchar('\n') == EOF;
}

static int claim_another_board(void)
{
	char *own = strdup(board_name());
	int fd = -ENOENT;
	glob_t nodes;

	if (!own || glob("/dev/acl*", 0, NULL, &nodes))
		errx(1, "no board");
	for (size_t i = 0; i < nodes.gl_pathc && fd < 0; i++) {
		setenv("ACLHOST_TEST_BOARD", basename(nodes.gl_pathv[i]), 1);
		if (strcmp(board_name(), own) != 0)
			fd = claim_board();
	}
	setenv("ACLHOST_TEST_BOARD", own, 1);
	globfree(&nodes);
	free(own);
	return fd;
}

EMPTY_FIXTURE(random_ioctls)

TEST_F_TIMEOUT(random_ioctls, harm_neither_the_host_nor_another_board, HOURS)
{
	int other = claim_another_board(), status = -1;
	pid_t caller;

	if (other == -ENOENT)
		SKIP(return, "needs two boards");
	/* Or ERASE would go as far as an earlier test has declared, past the fitted memory. */
	ASSERT_EQ(0, close(rebind(claim_board())));
	caller = fork_member();
	if (!caller) {
		close(other);
		exit(run_threads());
	}
	for (unsigned int round = 0; !waitpid(caller, &status, WNOHANG); round++) {
		ASSERT_TRUE(round_trip(other));
		if (round % 8 == 0)
			set_fast_dma(round % 16);
		usleep(20000);
	}
	EXPECT_EQ(0, status);
	EXPECT_TRUE(round_trip(other));
	EXPECT_CLEAN_BOARD();
}

TEST_HARNESS_MAIN
