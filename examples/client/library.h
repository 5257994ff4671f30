/* SPDX-License-Identifier: MIT */
/* Loads any MMD library by path, as Intel's runtime does. */
#ifndef EXAMPLES_CLIENT_LIBRARY_H
#define EXAMPLES_CLIENT_LIBRARY_H

#include <stdbool.h>

#include "mmd/aocl_mmd.h"

/* The runtime's own limits. */
#define MMD_MAX_BOARDS 128
#define MMD_TEXT_SIZE 3841

struct mmd {
	void *library;
	char version[MMD_TEXT_SIZE];
	bool keeps_memory; /* 18.1 or later: program is used, not reprogram */
	typeof(aocl_mmd_get_offline_info) *get_offline_info;
	typeof(aocl_mmd_get_info) *get_info;
	typeof(aocl_mmd_open) *open;
	typeof(aocl_mmd_close) *close;
	typeof(aocl_mmd_set_interrupt_handler) *set_interrupt_handler;
	typeof(aocl_mmd_set_status_handler) *set_status_handler;
	typeof(aocl_mmd_yield) *yield;
	typeof(aocl_mmd_read) *read;
	typeof(aocl_mmd_write) *write;
	typeof(aocl_mmd_copy) *copy;
	typeof(aocl_mmd_program) *program;
	typeof(aocl_mmd_reprogram) *reprogram;
};

struct mmd_names {
	int count;
	const char *name[MMD_MAX_BOARDS];
	char text[MMD_TEXT_SIZE];
};

/* Throughout the client, a call that returns false has said why on stderr. */
bool failure(const char *format, ...) __attribute__((format(printf, 1, 2)));

bool mmd_load(struct mmd *mmd, const char *path);
bool mmd_list(const struct mmd *mmd, struct mmd_names *names);

/* Makes the programming call that fits the library's version, and returns its result. */
int mmd_program(const struct mmd *mmd, int handle, void *fpga_bin, size_t size);

#endif
