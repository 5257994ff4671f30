/* SPDX-License-Identifier: MIT */
/* The steps that host.c puts in order. A list of folders is a vector that ends with NULL. */
#ifndef TOOLS_INSTALL_STEPS_H
#define TOOLS_INSTALL_STEPS_H

#include <string.h>

#include "tools/install/host.h"
#include "tools/lib/registry.h"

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

static inline bool module_stands_aside(const struct host_types *host, const char *module, bool gone)
{
	uint32_t ours = host->driven | host->waiting;

	return stands_aside(host, strcmp(module, CVP_MODULE) ? vendor_module_types(module) : ours,
			    gone);
}

/* migrate.c. It finds nothing to do after its first run. */
int migrate(char *const *folders, struct error *error);

/* fcd.c */
int fcd_register(const char *folder, const struct host_goal *goal, struct error *error);
int fcd_set_aside(char *const *folders, const struct host_types *types, struct error *error);
int fcd_restore(char *const *folders, struct error *error);
/* The name of our file in that folder, or NULL where we never register. */
const char *fcd_own_name(const char *folder);
/* The library that our file names, or an empty text. It lasts until exit. */
const char *fcd_library(const char *folder);
/* Whether a runtime that reads this folder finds our library. */
bool fcd_is_served(const char *folder);
/* Gives the library the names of the board files' libraries. An empty one removes them all. */
int fcd_link_aliases(const char *library, struct error *error);

/* sdk_lists.c: those in these folders of .fcd files, and those of older SDKs, which follow first.
 */
int sdk_lists_update(char *const *folders, const char *first, const struct host_goal *goal,
		     const struct host_types *types, struct error *error);

/* icd.c. 'aocl link-config' looks for this very name. */
#define ICD_ENTRY "Altera.icd"
/* Refuses a runtime that would stop one of our module's boards from working. */
int icd_check(const struct host_goal *goal, struct error *error);
/* First checks every board, since our module may have got more by now. */
int icd_register(const struct host_goal *goal, struct error *error);
/* For an SDK's runtime that no entry names yet. */
int icd_register_by_name(const struct host_goal *goal, struct error *error);
int icd_restore(struct error *error);

/* containers.c: the udev rule that keeps the CDI spec true, and the spec itself. */
int containers_register(const struct host_goal *goal, const char *library, struct error *error);
int containers_restore(struct error *error);

/* kernel.c. The kernel is not ours for an ordinary user, nor in a container or a chroot. */
bool kernel_is_ours(void);
int kernel_read_types(const struct host_goal *goal, struct host_types *types, struct error *error);
/* Finds the usual obstacles, and only then loads our module, or replaces an outdated one. */
int kernel_prepare(const struct host_goal *goal, struct error *error);
int kernel_take_boards(const struct host_goal *goal, struct error *error);
/* Loads the vendor's modules that we unloaded and no longer replace. */
void kernel_return_modules(const struct host_types *types);
void kernel_hand_back(void);

/* modprobe.c */
int modprobe_enable(uint32_t types, struct error *error);
/* Returns the parameter that opts a type in, and gives its value with the opt-ins so far. */
const char *modprobe_opt_in(const struct board_type *type, bool loaded, char **value);
/* The value of the parameter "boards". The caller frees both values. */
char *modprobe_board_rows(void);
int modprobe_write_boards(struct error *error);
int modprobe_blacklist_vendor(const struct host_types *types, struct error *error);
int modprobe_allow_own(struct error *error);
/* Undoes all but the opt-ins, and keeps our module from loading while it is installed. */
int modprobe_undo(struct error *error);

#endif
