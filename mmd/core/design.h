/* SPDX-License-Identifier: MIT */
/* The design that is loaded on a claimed board, as its kernel interface shows it. */
#ifndef MMD_CORE_DESIGN_H
#define MMD_CORE_DESIGN_H

#include "mmd/core/board.h"

#define DESIGN_NAME_SIZE 128
/* The kernel interface's register that moves its window. */
#define KERNEL_SEGMENT 0x0020
#define KERNEL_RESET 0x0030
#define KERNEL_WINDOW 0x1000
/* The ROM is here in VERSION_1. In VERSION_2 it ends the kernels' address space. */
#define KERNEL_FIXED_ROM 0x2000

/* All that a new job needs: no fault, no heat, and design_check(). */
int design_check_for_job(const struct board *board, struct error *error);

/* Resets the kernels. Fails wherever Intel's runtime would abort on the hardware's answers. */
int design_check(const struct board *board, struct error *error);

/* The same without a look at the ROM. */
int design_reset(const struct board *board, struct error *error);

/* The same without the reset either. */
int design_probe(const struct board *board, struct error *error);

/* Up to most bytes of the autodiscovery text, without a NUL. False if it is unreadable. */
bool design_read_rom(const struct board *board, char *text, size_t most);

/*
 * Lets transfers reach the memory that the ROM declares. If the ROM does not tell, the earlier
 * declaration stands, and board->declared_memory is left alone. Also calls design_describe().
 */
int design_declare_memory(struct board *board, struct error *error);

/* The layout of a kernel's registers, from its status word. */
bool design_csr_version(const struct board *board, uint32_t kernel_address, uint32_t *version);

/* The board name in the autodiscovery ROM. False if the ROM or its version is unreadable. */
bool design_board_name(const struct board *board, char name[DESIGN_NAME_SIZE]);

/* The same for the hash, which equals the rand_hash of the image that is loaded. */
bool design_hash(const struct board *board, char hash[DESIGN_NAME_SIZE]);

/* Some bytes of the ROM. */
struct design_place {
	bool windowed; /* start is a kernel address, not an offset in the interface */
	uint32_t start, size;
};

/* The size is 0 if the ROM shows no hash. */
struct design_place design_find_hash(const struct board *board);

/* Overwrites that place's bytes in data, which was just read from this offset of the interface. */
int design_hide(const struct board *board, struct design_place place, size_t offset, char *data,
		size_t length, struct error *error);

/* Whether a range of the interface reaches the window onto the kernels' registers. */
bool design_in_window(size_t offset, size_t length);

/* Tells the driver what is loaded. A job does not depend on this, so it reports no failure. */
void design_describe(const struct board *board);

#endif
