/* SPDX-License-Identifier: MIT */
/* The state of one board, and what its blocks offer each other. Times are in picoseconds. */
#ifndef TESTS_MODEL_BOARD_H
#define TESTS_MODEL_BOARD_H

#include <inttypes.h>

#include "tests/model/knobs.h"
#include "tests/model/model.h"
#include "tests/model/profile.h"

#define NS 1000ULL
#define US (1000 * NS)
#define MS (1000 * US)
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

enum direction {
	H2D,
	D2H
};

enum event {
	EVENT_H2D,
	EVENT_D2H,
	EVENT_MSI,
	EVENT_KERNEL,
	EVENT_PR,
	EVENT_REGION,
	EVENTS
};

/* A register access. The offset counts from the start of the block that is handed it. */
struct access {
	uint32_t offset;
	unsigned int size;
	bool write;
	uint32_t value;
};

enum dma_register {
	TABLE_LO,
	TABLE_HI,
	FIFO_LO,
	FIFO_HI,
	DOORBELL,
	LAST_ID,
	MODE,
	IRQ_GATE,
	DMA_REGISTERS
};

#define DMA_IDS 128
#define DMA_TABLE_SLOTS 0x200
#define DMA_SLOT_SIZE 32
#define DMA_FIFO_DEPTH 250

struct controller {
	uint32_t reg[DMA_REGISTERS];
	uint64_t fetch_pointer;
	/* The ID that follows the last one rung. */
	uint32_t next_id;
	/* Doorbells whose descriptor has not finished: for each ID, and in all. */
	unsigned int rung[DMA_IDS], busy;
	/* Descriptors rung but not finished. */
	unsigned int backlog;
	/* Doorbells not yet fetched: all of them, and those from a LAST_ID on. */
	unsigned int unfetched, unfetched_from_wrap;
};

/* A stretch of link time, and what happens at its end. */
struct job {
	enum {
		JOB_FETCH,
		JOB_HEAD,
		JOB_DATA
	} kind;
	enum direction direction;
	uint32_t link_bytes;
	uint64_t host, device;
	/* A descriptor's ID and bytes, or a fetch's first ID and number of descriptors. */
	uint32_t id, length;
};

struct mover {
	struct job queue[4 * DMA_FIFO_DEPTH];
	size_t first, count;
	/* The first job had this many bytes left at that time, and moves at this rate. */
	double left, rate;
	uint64_t since;
};

struct dma {
	struct controller controller[2];
	struct mover mover[2];
	uint64_t random;
	uint64_t duplex_since, duplex_rest;
};

enum channel_register {
	CHANNEL_REPORT_LO,
	CHANNEL_REPORT_HI,
	CHANNEL_HOST_INDEX,
	CHANNEL_ENABLE,
	CHANNEL_PORT_HI,
	CHANNEL_PORT_LO,
	CHANNEL_SIZE,
	CHANNEL_REGISTERS
};

#define CHANNEL_PAGES 256
#define CHANNEL_WORD 32U

struct channel {
	uint32_t reg[CHANNEL_REGISTERS], run;
	uint32_t index; /* the board's */
	uint32_t page_count;
	uint64_t pages[CHANNEL_PAGES];
};

struct irq {
	uint32_t enable;
	bool raised;
	/* MSIs on their way to the host, by time of arrival. */
	uint64_t arrival[512];
	size_t first, count;
};

struct memory {
	uint8_t *bytes;
	uint32_t window[2];
	bool window_moved, window_written;
	uint64_t reset_until, calibrated_at;
};

enum pr_state {
	PR_IDLE,
	PR_BUSY,
	PR_RUNNING,
	PR_SUCCESS,
	PR_ERROR,
	PR_CRC,
	PR_INCOMPATIBLE
};

struct pr {
	enum pr_state state, next;
	struct bitstream image;
	uint32_t received, sum;
	uint32_t burst;
	uint64_t last_word;
};

struct region {
	uint32_t control, illegal;
	bool frozen;
};

struct pll {
	uint8_t bytes[0x50];
	bool calibrated, needs_setting;
	uint64_t counting_since;
};

struct kernel {
	uint32_t organisation, segment;
	uint64_t reset_until;
	uint32_t csr[64], launch[64];
	uint32_t finished;
	bool blocked; /* on a channel */
};

struct board {
	const struct profile *profile;
	const struct model_host *host;
	void *context;
	struct knobs knob;
	uint64_t now, due[EVENTS], timer_ns;
	bool powered, trained, bus_master;
	unsigned int violations_shown;
	uint8_t quartus[32];
	/* What the PR region holds; all zero during a PR and after one that failed. */
	struct bitstream design;
	struct dma dma;
	struct channel channel[2];
	struct irq irq;
	struct memory memory;
	struct pr pr;
	struct region region;
	struct pll pll;
	struct kernel kernel;
};

static inline bool is_s10(const struct board *b)
{
	return b->profile->family == STRATIX10;
}

static inline bool has_channels(const struct board *b)
{
	return !is_s10(b) && b->knob.host_channels;
}

static inline bool reaches_host(const struct board *b)
{
	return b->bus_master && model_link_is_up(b);
}

/* Every entry point runs the events that are due first, and arms the timer last. */
void board_enter(struct board *b);
void board_leave(struct board *b);

/* Drops the link and empties the FPGA, as the start of a JTAG load does. */
void board_erase(struct board *b);
/* Tells the host if the knobs have taken the link down or brought it back. */
void link_update(struct board *b);

/* Each block's access function returns false for an offset or direction that it lacks. */
bool bar4_access(struct board *b, struct access *a);
bool access_word(struct access *a, uint32_t *word);
bool access_constant(struct access *a, uint32_t word);
bool access_bytes(struct access *a, uint8_t *bytes);
bool access_is_whole(struct board *b, const struct access *a, const char *block);

void violation(struct board *b, const char *name, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

bool host_access(struct board *b, bool write, uint64_t address, void *data, size_t size);
void dma_reset(struct board *b);
bool dma_access(struct board *b, struct access *a);
void dma_run(struct board *b, const struct job *job);
void mover_push(struct board *b, enum direction direction, const struct job *job);
void mover_push_batch(struct board *b, const struct job *jobs, size_t count);
void mover_schedule(struct board *b);
void mover_h2d_event(struct board *b);
void mover_d2h_event(struct board *b);

bool channel_access(struct board *b, enum direction direction, uint32_t reg, struct access *a);
bool channel_run_access(struct board *b, struct access *a);
void channel_load_pages(struct board *b, enum direction direction, const struct job *job);
/* Moves up to this many words, within a page, from the push ring to the pull ring. */
uint32_t channels_loop_back(struct board *b, uint32_t words);

void irq_send(struct board *b);
void irq_update(struct board *b);
void irq_event(struct board *b);
bool irq_status_access(struct board *b, struct access *a);
bool irq_enable_access(struct board *b, struct access *a);

bool memory_create(struct board *b);
void memory_destroy(struct board *b);
void memory_recalibrate(struct board *b);
uint8_t *memory_at(struct board *b, uint64_t address, uint64_t size, const char *user);
void memory_trim(uint8_t *bytes, size_t size);
bool memory_reset_access(struct board *b, struct access *a);
bool memory_status_access(struct board *b, struct access *a);
bool window_base_access(struct board *b, struct access *a);
bool window_access(struct board *b, struct access *a);

#define PR_SINK 0x800000000000ULL

bool pr_access(struct board *b, struct access *a);
void pr_feed(struct board *b, uint32_t word);
void pr_event(struct board *b);
bool pr_is_active(const struct board *b);
bool region_access(struct board *b, struct access *a);
void region_event(struct board *b);
bool region_in_reset(const struct board *b);

void pll_reset(struct board *b);
bool pll_access(struct board *b, struct access *a);
void pll_check(struct board *b);

void kernel_load(struct board *b, const struct bitstream *design);
void kernel_stop(struct board *b);
bool kernel_access(struct board *b, struct access *a);
void kernel_event(struct board *b);
/* A kernel that waits for a channel should look again. */
void kernel_wake(struct board *b);

#endif
