/* SPDX-License-Identifier: MIT */
/* An MMD library, as the client uses it. */
#ifndef TESTS_LIB_CLIENT_LIBRARY_H
#define TESTS_LIB_CLIENT_LIBRARY_H

#include "tests/lib/client/standin.h"
#include "tools/lib/mmd_loader.h"

/* Throughout the client, a call that returns false has said why on stderr. */
bool failure(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* NULL unless the client poses as a runtime. */
extern struct standin *standin;

/* With MMD_RUNTIME set, the client poses as that release of build/tests/runtimes. */
bool mmd_load(struct mmd *mmd, const char *path);
bool mmd_list(const struct mmd *mmd, struct mmd_names *names);

/* Makes the programming call that fits the library's version, and returns its result. */
int mmd_program(const struct mmd *mmd, int handle, void *fpga_bin, size_t size);

#endif
