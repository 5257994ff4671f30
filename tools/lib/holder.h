/* SPDX-License-Identifier: MIT */
/* What the host knows of a board's holder, beyond what the driver does. */
#ifndef TOOLS_LIB_HOLDER_H
#define TOOLS_LIB_HOLDER_H

#include "driver/uapi/aclhost.h"

/* Both texts are empty if no job is known. */
struct batch_job {
	const char *scheduler; /* "slurm" or "pbs" */
	char id[64];
};

/* Its command, PID and user ID, for g_free(). NULL if nobody holds the board. */
char *holder_text(const struct aclhost_holder *holder);
/* Empty if the user has no name here. The next call overwrites it. */
const char *holder_user(const struct aclhost_holder *holder);
/* From its cgroup, or else from its environment if we may read that. */
struct batch_job holder_job(const struct aclhost_holder *holder);

#endif
