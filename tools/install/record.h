/* SPDX-License-Identifier: MIT */
/*
 * The one record of what uninstall must undo. Each step is saved in it before it is taken, so a
 * kill or a full disk leaves nothing that is not on record.
 */
#ifndef TOOLS_INSTALL_RECORD_H
#define TOOLS_INSTALL_RECORD_H

#include "tools/lib/file.h"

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

/* These change only the memory. An empty value removes the entry. */
void record_set(const char *key, const char *name, struct span value);
void record_forget(const char *key, const char *name);
/* Returns whether there is such an entry. value may be NULL. */
bool record_get(const char *key, const char *name, struct text *value);

/* Adds an entry without a value, and saves the record. */
int record_note(const char *key, const char *name, struct error *error);
int record_make_folder(const char *path, struct error *error);

struct record_entry {
	struct record_entry *next;
	char *key, *name, *value; /* value is NULL if it has none */
	size_t size;
	bool forgotten;
};

/* The record may change during the loop. */
const struct record_entry *record_next(const char *key, const struct record_entry *entry);
/* NOLINTBEGIN(bugprone-macro-parentheses): entry is declared here */
#define for_each_recorded(entry, key) \
	for (const struct record_entry *entry = NULL; (entry = record_next(key, entry));)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
