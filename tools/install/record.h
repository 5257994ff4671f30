/* SPDX-License-Identifier: MIT */
/*
 * What uninstall must undo. Each step is saved here before it is taken, so a kill or a full disk
 * leaves nothing that is not on record. docs/dev/installer.md has the format.
 */
#ifndef TOOLS_INSTALL_RECORD_H
#define TOOLS_INSTALL_RECORD_H

#include "tools/install/lines.h"

#define USER_RECORD "aclhost.record"

/* The keys. An entry with a value is about a file that edit.c has changed. */
#define RECORD_FOLDER "folder"	   /* we are registered there */
#define RECORD_MADE "made"	   /* a folder */
#define RECORD_UNLOADED "unloaded" /* a vendor's module */
#define RECORD_ALIAS "alias"	   /* a link to our library, with an adopted vendor's name */
#define RECORD_CHOSEN "chosen"	   /* a library, although a runtime here needs the other */
#define RECORD_MODE "mode"	   /* its type and mode, owner and group; 0 if there was no file */
#define RECORD_LINK "link"	   /* the target, if it was a link */
#define RECORD_WAS "was"	   /* its bytes */
#define RECORD_TOOK "took"	   /* the lines that are set aside */
#define RECORD_ADDED "added"	   /* our lines */

/* Root's is under /var/lib, and a user's in their folder. Keeps a second run out until we exit. */
int record_open(const char *user_folder, struct error *error);
int record_save(struct error *error);
/* Saves it, or removes it if it is empty. */
int record_close(struct error *error);

bool record_has(const char *key, const char *name);
/* Empty if there is no such entry. It lasts until that entry changes. */
const GString *record_get(const char *key, const char *name);
/* The names of the entries with this key, for g_auto(GStrv). */
char **record_names(const char *key);
void record_warn_of_entries(void);

/* These change only the memory. An empty value removes the entry. */
void record_set(const char *key, const char *name, struct span value);
void record_forget(const char *key, const char *name);

/* Adds an entry without a value, and saves the record. */
int record_add(const char *key, const char *name, struct error *error);
int record_make_folder(const char *path, struct error *error);

#endif
