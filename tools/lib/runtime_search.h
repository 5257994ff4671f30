/* SPDX-License-Identifier: MIT */
/* The copies of Intel's runtime that jobs on this host may use. Each list is for g_auto(GStrv). */
#ifndef TOOLS_LIB_RUNTIME_SEARCH_H
#define TOOLS_LIB_RUNTIME_SEARCH_H

#include "tools/lib/runtime.h"
#include "tools/lib/string_list.h"

/* What the ICD files name as Intel's runtime, each once. A bare name stays as it is. */
char **runtimes_in_icd_files(void);
/*
 * The files of those, of the environment's SDK, of sdk and of SDKs in /opt, and then the file
 * extra. Each is there, comes once, and has its links resolved. sdk and extra may be NULL.
 */
char **runtimes_find(const char *sdk, const char *extra);
bool runtimes_want_mmd_14(char *const *files);

#endif
