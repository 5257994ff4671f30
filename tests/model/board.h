/* SPDX-License-Identifier: MIT */
/* The state of one board, and what its blocks offer each other. Times are in picoseconds. */
#ifndef TESTS_MODEL_BOARD_H
#define TESTS_MODEL_BOARD_H

#include <inttypes.h>
#include <stdio.h>

#include "mmd/core/image/autodiscovery.h"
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
	EVENT_LANDING,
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
#define DMA_TAGS 16
/* Eight bursts. */
#define DMA_LANDING_SIZE 4096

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
	/* Flags that wait for bus mastering. */
	struct {
		uint32_t id;
		bool rung;
	} flags[DMA_IDS];
	unsigned int flag_count;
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
	/* Bus mastering went off while it was being moved. */
	bool torn;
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
	/* The end of the last H2D descriptor, which is flagged but has not reached memory. */
	uint8_t *landing_at;
	uint32_t landing_size;
	uint8_t landing[DMA_LANDING_SIZE];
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
	bool just_masked; /* and nothing was read since */
	/* MSIs on their way to the host, by time of arrival. */
	uint64_t arrival[512];
	size_t first, count;
};

/* The memory chips. What is fitted repeats all through the addresses. */
struct chips {
	uint8_t *bytes;
	uint8_t *written; /* a flag for each fitted page */
	uint64_t fitted;
};

struct memory {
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
	/* Words since it has shown an error. */
	uint32_t refused;
	/* The words so far are those of the real bitstream. */
	bool is_real;
};

#define REGION_HOLD_RESET 2U

struct region {
	uint32_t control, illegal;
	bool frozen;
};

struct pll {
	/* Written by the host: words on Arria 10, bytes on Stratix 10. */
	uint32_t staged[PLL_SETTINGS];
	uint8_t bytes[0x50];
	uint32_t running[PLL_SETTINGS], configured[PLL_SETTINGS];
	bool calibrated, needs_setting;
	uint64_t reset_until, locked_at;
	/* The counter held so many cycles at that time. */
	uint64_t counting_since, counted;
	bool counts_double;
};

struct kernel {
	uint32_t organisation, segment;
	uint64_t reset_until;
	bool line; /* a unit asks for an interrupt */
};

/* The board that a real aocx was built for. */
struct likeness {
	char quartus[QUARTUS_SIZE];
	struct span file, rbf;
	struct bitstream design;
};

/* Accesses that only repeat the last line are counted, not listed. */
struct trace {
	FILE *file;
	unsigned int bar;
	struct access last;
	uint64_t repeats;
};

struct board {
	struct profile profile;
	char name[QUARTUS_SIZE + 1]; /* in the ROM of its power-on image */
	const struct model_host *host;
	void *context;
	struct knobs knob;
	uint64_t now, due[EVENTS], timer_ns;
	bool powered, trained, bus_master;
	unsigned int violations_shown;
	uint64_t link_ready_at;
	uint8_t quartus[QUARTUS_SIZE];
	struct likeness like;
	struct trace trace;
	/* What the PR region holds; all zero during a PR and after one that failed. */
	struct bitstream design;
	uint32_t rom_length;
	struct autodiscovery rom;
	struct unit *units;
	uint32_t unit_count;
	/* Those of a plug-in, and the number by which they know this board. */
	const struct kernel_body *bodies;
	unsigned int number;
	struct dma dma;
	struct channel channel[2];
	struct irq irq;
	struct chips chips;
	struct memory memory;
	struct pr pr;
	struct region region;
	struct pll pll;
	struct kernel kernel;
};

/* A board that takes longer for everything makes the guest's CPU the faster beside it. */
static inline uint64_t cost(const struct board *b, uint64_t time)
{
	return time + (uint64_t)((double)time * ((double)b->knob.cost_percent - 100) / 100);
}

static inline bool is_s10(const struct board *b)
{
	return b->profile.family == STRATIX10;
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
/* What a hot reset does to the board, and so does a link that drops. */
void board_hot_reset(struct board *b);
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

void trace_access(struct board *b, unsigned int bar, const struct access *a);
void trace_close(struct board *b);

bool host_access(struct board *b, bool write, uint64_t address, void *data, size_t size);
void dma_reset(struct board *b);
bool dma_access(struct board *b, struct access *a);
void dma_run(struct board *b, const struct job *job);
void dma_master_changed(struct board *b);
void dma_land(struct board *b);
void mover_push_fetch(struct board *b, const struct job *fetch);
void mover_push_batch(struct board *b, const struct job *jobs, size_t count);
void mover_schedule(struct board *b);
/* Whether work waits for stalled memory, and so blocks the queues that register reads share. */
bool mover_is_stuck(const struct board *b);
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

void chips_create(struct board *b);
void chips_destroy(struct board *b);
void chips_erase(struct board *b);
/* These take what memory_at() gave. Blank bytes are zeros that have no host memory yet. */
bool chips_are_blank(const struct board *b, const uint8_t *bytes, size_t size);
void chips_will_write(struct board *b, const uint8_t *bytes, size_t size);
void chips_store(struct board *b, uint8_t *bytes, const uint8_t *data, size_t size);

void memory_recalibrate(struct board *b);
uint8_t *memory_at(struct board *b, uint64_t address, uint64_t size, const char *user);
bool memory_reset_access(struct board *b, struct access *a);
bool memory_status_access(struct board *b, struct access *a);
bool window_base_access(struct board *b, struct access *a);
bool window_access(struct board *b, struct access *a);

#define PR_SINK 0x800000000000ULL

bool pr_access(struct board *b, struct access *a);
void pr_feed(struct board *b, uint32_t word);
void pr_event(struct board *b);
bool pr_is_active(const struct board *b);
bool pr_blocks_bar(const struct board *b);
bool region_access(struct board *b, struct access *a);
void region_event(struct board *b);
/* A freeze that has waited for the knob "freeze_stall" goes on. */
void pr_resume(struct board *b);
void region_resume(struct board *b);
bool region_in_reset(const struct board *b);

void pll_configure(struct board *b, const uint32_t settings[PLL_SETTINGS]);
void pll_hot_reset(struct board *b);
void pll_update(struct board *b);
bool pll_access(struct board *b, struct access *a);
void pll_check_bytes(struct board *b);
void pll_check_clock(struct board *b);

void kernel_load(struct board *b, const struct bitstream *design);
bool kernel_in_reset(const struct board *b);
bool kernel_access(struct board *b, struct access *a);

/* One for each kernel of the ROM. */
void units_create(struct board *b);
void units_destroy(struct board *b);
void units_stop(struct board *b);
/* Returns false if no unit has a register at this kernel address. */
bool units_access(struct board *b, struct access *a, uint32_t address);
void units_event(struct board *b);
/* A kernel that waits for a channel should look again. */
void units_wake(struct board *b);

#endif
