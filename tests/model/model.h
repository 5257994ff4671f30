/* SPDX-License-Identifier: MIT */
/*
 * A strict, timed model of an Intel FPGA OpenCL board, as its host sees it. It shares no
 * constant with the driver. The caller serialises all calls for one board.
 */
#ifndef TESTS_MODEL_MODEL_H
#define TESTS_MODEL_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MODEL_BAR0_SIZE 0x200
#define MODEL_NEVER UINT64_MAX

struct board;
struct kernel_body;

struct model_host {
	/* Both return false if the host refuses the address. */
	bool (*dma_read)(void *context, uint64_t address, void *data, size_t size);
	bool (*dma_write)(void *context, uint64_t address, const void *data, size_t size);
	void (*msi)(void *context);
	uint64_t (*clock_ns)(void *context);
	/* Charges the CPU for a register access. */
	void (*spend_ns)(void *context, uint64_t ns);
	/* Asks for one call of model_timer(); MODEL_NEVER withdraws the request. */
	void (*set_timer)(void *context, uint64_t when_ns);
	void (*violation)(void *context, const char *name, const char *detail);
	/* Resets the board's config space. Returns whether the port reported Surprise Down. */
	bool (*link_lost)(void *context);
	void (*link_back)(void *context);
};

/* Returns NULL with errno set. Set the switches, then call model_power_on(). */
struct board *model_create(const char *profile, const struct model_host *host, void *context);
/* Makes it the board that this aocx was built for. Else returns false, with the reason. */
bool model_imitate(struct board *b, const char *aocx, char *reason, size_t size);
/* Returns the bodies of a plug-in. Else returns NULL, with the reason. */
const struct kernel_body *model_load_plug_in(const char *path, char *reason, size_t size);
/* They serve each design that is loaded from now on, and know the board by this number. */
void model_use_bodies(struct board *b, const struct kernel_body *bodies, unsigned int number);
/* Sets the board name in the ROM of its power-on image. */
void model_name(struct board *b, const char *name);
/* Lists every register access in this file from now on. Returns false with errno set. */
bool model_trace(struct board *b, const char *path);
void model_destroy(struct board *b);

/* Full reconfiguration, with the empty image from flash. */
void model_power_on(struct board *b);
/* Returns -ENOEXEC for what is no whole SOF, and -EXDEV for that of another FPGA. */
int model_check_sof(const struct board *b, const void *sof, size_t size);
/* Full reconfiguration, with the contents of an .acl.sof. A bad image changes nothing. */
bool model_load_sof(struct board *b, const void *sof, size_t size);
/* A reset of the bus. Leaving D3hot resets only configuration space, which is the host's. */
void model_hot_reset(struct board *b);
void model_set_bus_master(struct board *b, bool on);
/* The port's view; the fault "all_ones" silences a link that stays trained. */
bool model_link_is_trained(const struct board *b);
bool model_link_is_up(const struct board *b);
void model_retrain(struct board *b);
/* The port above the board would report Surprise Down again, or has cut the power. */
void model_port_unmasks(struct board *b);
void model_slot_switched_off(struct board *b);
/* A read that no BAR took, although the link is up. */
void model_read_unclaimed(struct board *b);

uint64_t model_read(struct board *b, unsigned int bar, uint32_t offset, unsigned int size);
void model_write(struct board *b, unsigned int bar, uint32_t offset, unsigned int size,
		 uint64_t value);
void model_timer(struct board *b);

/* Switches, faults and counters. The name is NULL past the last; the others give -ENOENT. */
const char *model_knob_name(size_t index);
int model_knob_get(struct board *b, const char *name, uint64_t *value);
int model_knob_set(struct board *b, const char *name, uint64_t value);

#endif
