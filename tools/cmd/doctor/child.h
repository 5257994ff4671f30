/* SPDX-License-Identifier: MIT */
/* Running other people's code where its crash, hang, exit or chatter cannot harm us. */
#ifndef TOOLS_DOCTOR_CHILD_H
#define TOOLS_DOCTOR_CHILD_H

#include <glib.h>
#include <stdbool.h>

/* For g_auto(Child) child = { 0 }; */
typedef struct child {
	char *end;    /* such as "crashed (Aborted)" */
	char *output; /* the start of its stdout and stderr */
	char *quote;  /* the first lines of that, to end a sentence with: "; it printed: ..." or ""
		       */
} Child;

void child_clear(struct child *child);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Child, child_clear)

/*
 * Calls work in another process, whose whole group is then killed. If work returned, so does this
 * with true, and answer, a part of job, holds what work left there. Other people's code could write
 * to that: it holds only texts, which the caller must end, and ints, which index nothing.
 */
bool child_run(struct child *child, void (*work)(void *job), void *job, void *answer, size_t size);

#define set_text(array, text) g_strlcpy(array, text, sizeof(array))
#define end_text(array) ((array)[sizeof(array) - 1] = '\0')

/*
 * Names a file whose code the next children run. Once root meets one that another user can change,
 * child_run() fails without a try.
 */
void child_will_load(const char *name);
/* That file, or NULL. */
const char *child_distrusted(void);

/* The file behind an address, or a handle of dlopen(), with its links resolved. It lasts until
 * exit. */
const char *file_at(const void *address);
const char *file_of(void *library);
/* Loads support libraries as the runtime does. Only for a child. */
void load_all(const GPtrArray *names);

#endif
