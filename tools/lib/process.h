/* SPDX-License-Identifier: MIT */
/* Child processes that may be stuck. */
#ifndef TOOLS_LIB_PROCESS_H
#define TOOLS_LIB_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

/* Kills and reaps a child. False if it is still there after a moment, as when stuck in the kernel.
 */
bool process_end(pid_t child);

#endif
