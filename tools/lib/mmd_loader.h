/* SPDX-License-Identifier: MIT */
/* Loads any MMD library by path, as Intel's runtime does. For programs, not for our library. */
#ifndef TOOLS_LIB_MMD_LOADER_H
#define TOOLS_LIB_MMD_LOADER_H

#include <stdbool.h>

#include "mmd/aocl_mmd.h"
#include "mmd/core/error.h"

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

/* The library stays loaded until the process ends. */
int loader_open(struct mmd *mmd, const char *path, struct error *error);
int loader_list(const struct mmd *mmd, struct mmd_names *names, struct error *error);

/* The steps of loader_open() after dlopen(). This one returns a required call that is missing. */
const char *loader_bind(struct mmd *mmd);
int loader_ask_version(struct mmd *mmd);
/* The version in the form that compares: "24.2" for "2024.2". */
const char *loader_version(const struct mmd *mmd);

#endif
