/* SPDX-License-Identifier: MIT */
/*
 * Drives one board through an MMD library with the calls, order and threads of Intel's
 * runtime. It knows one kernel, vector_add(a, b, c), with control registers of version 3 or 4.
 */
#ifndef TESTS_LIB_CLIENT_CLIENT_H
#define TESTS_LIB_CLIENT_CLIENT_H

#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>

#include "tests/lib/client/aocx.h"
#include "tests/lib/client/library.h"

/* Offsets in the kernel interface. */
enum {
	KERNEL_VERSION = 0x0000,
	KERNEL_ORGANISATION = 0x0018, /* 0 interleaves the banks */
	KERNEL_SEGMENT = 0x0020,
	KERNEL_RESET = 0x0030,
	KERNEL_WINDOW = 0x1000,
	KERNEL_OLD_ROM = 0x2000,
};

#define KERNEL_WINDOW_SIZE 0x1000U

/* The runtime puts its first buffer here. */
#define FIRST_BUFFER 0x400U

#define CALLBACK_TIMEOUT_S 60

struct client {
	const struct mmd *mmd;
	const char *name;
	int handle;
	int kernel, pll, memory; /* interface numbers */
	char *rom;		 /* the autodiscovery string of the loaded image */
	size_t csr;		 /* where the window shows vector_add's registers */
	uint64_t memory_end;	 /* as that image declares it */
	uint32_t required_group; /* its work-group size; 0 if any will do */
	bool at_top;		 /* client_vector_add() ends its buffers where memory ends */
	atomic_bool running;
	atomic_bool callback_failed;
	sem_t transfer_ended;
	sem_t kernel_ended;
};

bool client_open(struct client *board, const struct mmd *mmd, const char *name);
bool client_close(struct client *board);

bool client_fits(const struct client *board, const struct aocx *aocx);
/* The runtime does not program a board whose ROM shows the hash of the image. */
bool client_is_loaded(const struct client *board, const struct aocx *aocx);
bool client_program(struct client *board, const struct aocx *aocx);
/* What follows a programming call that has returned this handle. */
bool client_resume(struct client *board, int handle, const struct aocx *aocx);

/* Sets the ordinary status handler. It takes the client itself as the op, and no other. */
bool client_listen(struct client *board);

/* Waits for a callback to post the semaphore, but not for ever. */
bool client_await(sem_t *event, const char *what);

/* What the runtime asks before each transfer that a program enqueues. */
void client_begin_command(const struct client *board);

/* Op transfers, each awaited through the status callback. */
bool client_write(struct client *board, size_t offset, const void *data, size_t size);
bool client_read(struct client *board, size_t offset, void *data, size_t size);

/* Runs the kernel on buffers in board memory and waits for its interrupt. */
bool client_launch(struct client *board, const uint64_t buffers[3], uint32_t count);

/* Sends two vectors made from the seed, adds them on the board and checks every sum. */
bool client_vector_add(struct client *board, uint32_t count, uint32_t seed);

#endif
