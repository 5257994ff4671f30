/* SPDX-License-Identifier: MIT */
/* The copies of Intel's runtime that jobs on this host may use. */
#ifndef TOOLS_LIB_RUNTIME_SEARCH_H
#define TOOLS_LIB_RUNTIME_SEARCH_H

#include "tools/lib/runtime.h"

/* What the ICD files name as Intel's runtime, one a line. A bare name stays as it is. */
void runtimes_registered(struct text *names);

/* Adds one to a list of files, each once and with its links resolved, if it is there. */
void runtimes_add(struct text *files, const char *path);
/* Adds those of the ICD files, of the environment's SDK, of sdk (or NULL), and of SDKs in /opt. */
void runtimes_search(struct text *files, const char *sdk);
bool runtimes_need_mmd_14(const struct text *files);

#endif
