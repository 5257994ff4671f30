/* SPDX-License-Identifier: MIT */
/* Intel's runtime as a file: which it is, and which designs it reads. None of its code is run. */
#ifndef TOOLS_LIB_RUNTIME_H
#define TOOLS_LIB_RUNTIME_H

#include "mmd/runtime/release.h"

#define RUNTIME_LIBRARY "libalteracl.so"
#define RUNTIME_IN_SDK "/host/linux64/lib/" RUNTIME_LIBRARY
#define ICD_FOLDER "/etc/OpenCL/vendors"
#define FIRST_OPEN_RELEASE RELEASE(2022, 1)

/* Whether it is Intel's FPGA runtime, for this processor. */
bool is_runtime(const char *path);
/* Whether a line of an ICD file stands for one, even if that is missing. */
bool names_runtime(const char *line);

/* The number is 0 if the file cannot be read, or does not tell. */
struct runtime_release runtime_of(const char *path);
/* "runtime 19.1", "runtime 18.1 Standard" or "a runtime of unknown release". It lasts until exit.
 */
const char *runtime_title(struct runtime_release release);

enum reading {
	READS_NOT,
	READS_PERHAPS,
	READS,
};

/* Whether it reads this version of a design's autodiscovery text. */
enum reading runtime_reads(struct runtime_release release, uint32_t version);
/* The versions that it is known to read, as "only version 23" or "versions 13 to 19". */
const char *runtime_versions(struct runtime_release release);

#endif
