/* SPDX-License-Identifier: MIT */
/*
 * Shared by the driver's tests, which use nothing but the node and sysfs:
 *   ACLHOST_TEST_BOARD  the board's name; its memory and image are overwritten
 *   ACLHOST_TEST_SEED   varies the random tests (default 1)
 * Calls that wrap an ioctl return 0 or a negative errno.
 */
#ifndef TESTS_LIB_DRIVER_H
#define TESTS_LIB_DRIVER_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "driver/uapi/aclhost.h"
#include "tests/lib/patience.h"

#define STALL_SECONDS "/sys/module/aclhost/parameters/stall_seconds"

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)
#define PAGE (4 * KIB)
#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

const char *board_name(void);
int open_board(void);
int open_board_to_read(void);
/* Returns a descriptor that holds the claim on a healthy board. */
int claim_board(void);

int call(int fd, unsigned long command, void *argument);
int claim(int fd, uint32_t timeout_ms, struct aclhost_claim *reply);
struct aclhost_info info_of(int fd);
int to_board(int fd, uint64_t offset, const void *data, uint64_t length);
int from_board(int fd, uint64_t offset, void *data, uint64_t length);
int from_board_checked(int fd, uint64_t offset, void *data, uint64_t length);
int read_kernel(int fd, uint32_t offset, void *data, uint32_t length);
int write_kernel(int fd, uint32_t offset, const void *data, uint32_t length);
int wait_kernel(int fd, uint32_t timeout_ms);
/* What poll() reports within that time; 0 if nothing. */
int poll_board(int fd, int timeout_ms);
/* Until the process sleeps uninterruptibly, as it does for one of the driver's locks. */
void await_lock(pid_t pid);

/* Whether a zero-copy and a bounced transfer go there and back intact. */
bool round_trip(int fd);

/* Paths are relative to the board's folder in sysfs, unless they start with a slash. */
int write_attribute(const char *path, const char *text);
/* Its first line, until the next call. */
const char *attribute(const char *path);
uint64_t statistic(const char *name);
/* action is "bind" or "unbind". */
int bind_board(const struct aclhost_info *info, const char *action);
/* Closes fd, unbinds and binds the board, and claims it whatever its fault. */
int rebind(int fd);

/* Returns the guard. */
int begin_jtag(int fd);
int begin_jtag_with(int fd, uint32_t flags, int grant);
int end_jtag(int guard);
/* A register of the PCI Express capability of the port above the board. */
uint16_t port_express(unsigned int reg);
/* A register of the AER capability of the port above the board. */
uint32_t port_aer(unsigned int reg);
bool link_loss_is_masked(void);

/* The model's knobs for this board. Tests that need them skip where there is no model. */
uint64_t knob(const char *name);
void set_knob(const char *name, uint64_t value);

uint64_t test_seed(void);
uint64_t next_random(uint64_t *state);
void fill_random(void *data, size_t size, uint64_t seed);

/* Zeroed memory between two inaccessible pages; for the length of the test. */
unsigned char *map_small_pages(size_t size);
unsigned char *map_huge_pages(size_t size);

/* Declares a fixture whose tests find a claimed board in self->fd. */
#define CLAIMED_FIXTURE(name)                   \
	FIXTURE(name)                           \
	{                                       \
		int fd;                         \
		struct aclhost_info info;       \
	};                                      \
	FIXTURE_SETUP(name)                     \
	{                                       \
		self->fd = claim_board();       \
		ASSERT_GE(self->fd, 0);         \
		self->info = info_of(self->fd); \
	}                                       \
	FIXTURE_TEARDOWN(name)                  \
	{                                       \
		close(self->fd);                \
	}

#define NEEDS_MODEL()                                          \
	do {                                                   \
		if (!model_present())                          \
			SKIP(return, "needs the board model"); \
	} while (0)

#endif
