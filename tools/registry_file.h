/* SPDX-License-Identifier: MIT */
/* Small text files. Each change is atomic, and all changes of a run can be taken back. */
#ifndef TOOLS_REGISTRY_FILE_H
#define TOOLS_REGISTRY_FILE_H

#include <glob.h>
#include <limits.h>
#include <stdbool.h>

#include "mmd/core/error.h"
#include "mmd/core/image.h"

#define TEXT_LIMIT 65536
#define DRAFT_SUFFIX ".aclhost-new"

struct text {
	size_t size;
	bool exists; /* of a file that was read */
	bool overflow;
	char data[TEXT_LIMIT + 1]; /* ends with NUL */
};

struct line {
	struct span raw;     /* with its line end */
	char word[PATH_MAX]; /* without the blanks around it */
};

bool text_next(const struct text *text, struct line *line);
/* NOLINTNEXTLINE(bugprone-macro-parentheses): name is declared here */
#define for_each_line(name, text) for (struct line name = { 0 }; text_next(text, &(name));)

bool text_has(const struct text *text, const char *word);
/* Both start a new line. */
void text_add(struct text *text, struct span raw);
void text_print(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A path that is too long stays too long for the kernel, which then refuses it. */
struct path {
	char name[PATH_MAX + 1];
};

struct path path_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define PATH(...) (path_of(__VA_ARGS__).name)

bool ends_with(const char *text, const char *ending);
/* The entries of a folder that match a pattern, for globfree(). None if it does not exist. */
int folder_list(const char *folder, const char *pattern, glob_t *found, struct error *error);

/* Describes errno. */
int file_error(const char *action, const char *path, struct error *error);
/* A missing file is an empty one. */
int file_read(const char *path, struct text *text, struct error *error);
int file_write(const char *path, const struct text *text, struct error *error);
int file_remove(const char *path, struct error *error);
int file_hard_link(const char *path, const char *target, struct error *error);
/* Replaces a link, and nothing else. */
int file_symlink(const char *path, const char *target, struct error *error);
/* With its parents. Each is announced before it is made, unless announce is NULL. */
int folder_make(const char *path, int (*announce)(const char *, struct error *),
		struct error *error);

/* Takes back the changes so far. False if there were none, or after printing why it could not. */
bool files_undo(void);
/* Makes them final. */
void files_forget(void);

#endif
