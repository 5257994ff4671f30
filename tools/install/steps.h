/* SPDX-License-Identifier: MIT */
/* The steps that host.c puts in order. */
#ifndef TOOLS_INSTALL_STEPS_H
#define TOOLS_INSTALL_STEPS_H

#include "tools/install/host.h"

/*
 * Whether the vendor's library or module for these types is to be out of the way. gone says that it
 * is so now: then it stays out while a card waits for our module. A name that another type's card
 * may need is left alone.
 */
static inline bool stands_aside(const struct host_types *host, uint32_t types, bool gone)
{
	uint32_t ours = host->driven | (gone ? host->waiting : 0);

	return types & ours && !(types & host->foreign & ~ours);
}

/* folders.c */
int folder_register(const char *folder, const struct host_goal *goal, struct error *error);
int folders_set_aside(const struct text *folders, const struct host_types *types,
		      struct error *error);
int folders_restore(const struct text *folders, struct error *error);
/* The library that our .fcd names, or an empty path. */
struct path folder_library(const char *folder);
bool folder_has_ours(const char *folder);
/* Gives our registered library the names of the board files' libraries. NULL removes them all. */
int folder_link_aliases(const char *folder, struct error *error);

/* lists.c: those in these folders of .fcd files, and those of older SDKs, which follow first. */
int lists_update(const struct text *folders, const char *first, const struct host_goal *goal,
		 const struct host_types *types, struct error *error);

/* icd.c. Refuses a runtime that would stop a board from working. Only the last check warns. */
int icd_check(const struct host_goal *goal, bool last, struct error *error);
int icd_register(const char *runtime, struct error *error);

/* kernel.c. The kernel is not ours for an ordinary user, nor in a container or a chroot. */
bool kernel_is_ours(void);
int kernel_survey(const struct host_goal *goal, struct host_types *types, struct error *error);
/* Finds the usual obstacles, and only then loads our module, or replaces an outdated one. */
int kernel_prepare(const struct host_goal *goal, struct error *error);
int kernel_take_boards(const struct host_goal *goal, struct error *error);
/* Loads the vendor's modules that we unloaded and no longer replace. */
void kernel_return_modules(const struct host_types *types);
void kernel_hand_back(void);

/* modprobe.c */
int modprobe_enable(uint32_t types, struct error *error);
/* The option that adds an opt-in to those that the module has, or would have. */
struct option_setting {
	const char *name;
	struct line value;
};

struct option_setting opt_in_setting(const struct board_type *type, bool loaded);
/* The value of the parameter "boards". */
struct path given_types(void);
int modprobe_describe_boards(bool wanted, struct error *error);
int modprobe_blacklist_vendor(const struct host_types *types, struct error *error);
bool own_module_is_installed(void);
int modprobe_blacklist_own(bool wanted, struct error *error);

#endif
