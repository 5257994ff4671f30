/* SPDX-License-Identifier: MIT */
/* A private copy of as much of a large file as is needed, which no writer can change. */
#ifndef TOOLS_LIB_SNAPSHOT_H
#define TOOLS_LIB_SNAPSHOT_H

#include "mmd/core/image/container.h"

struct snapshot {
	struct image_source source; /* must come first */
	struct span bytes;	    /* as long as the file; only fetched parts may be touched */
	const char *path;
	int fd;
	struct stat status;
	bool *fetched; /* for each block */
	int failure;   /* of a fetch; none succeeds after it */
	struct error error;
};

int snapshot_open(struct snapshot *file, const char *path, struct error *error);
/* Fails if a fetch has, or unless all that was fetched is of one state of the file. */
int snapshot_check(struct snapshot *file, struct error *error);
/* Fetches a part, and checks. */
int snapshot_take(struct snapshot *file, struct span part, struct error *error);
/* Gives back the memory of a part. */
void snapshot_drop(struct snapshot *file, struct span part);
void snapshot_close(struct snapshot *file);

#endif
