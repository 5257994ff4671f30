/* SPDX-License-Identifier: MIT */
/* Running other people's code where its crash, hang, exit or chatter cannot harm us. */
#ifndef TOOLS_DOCTOR_CHILD_H
#define TOOLS_DOCTOR_CHILD_H

#include "tools/lib/text.h"

struct child {
	struct line failure; /* "crashed (Aborted)"; empty if the work returned */
	struct text output;  /* the start of its stdout and stderr */
};

/*
 * Calls work in another process, whose whole group is then killed. If work returned, so does this
 * with true, and answer, a part of job, holds what work left there. Other people's code could write
 * to that: it must hold no pointer, and the caller ends its texts and checks its indexes.
 */
bool child_run(struct child *child, void (*work)(void *job), void *job, void *answer, size_t size);

#define end_text(array) ((array)[sizeof(array) - 1] = '\0')

/* The first lines of the output as one, to end a sentence with: "; it printed: ..." or "". */
struct line child_quote(const struct child *child);

/*
 * Names a file whose code the next children run. Once root meets one that another user can change,
 * child_run() fails without a try.
 */
void child_will_load(const char *name);
/* That file, or NULL. */
const char *child_distrusted(void);

#endif
