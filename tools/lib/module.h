/* SPDX-License-Identifier: MIT */
/* Kernel modules and their options, through libkmod. Every text from here lasts until exit. */
#ifndef TOOLS_LIB_MODULE_H
#define TOOLS_LIB_MODULE_H

#include "mmd/core/board_types.h"

#define MODPROBE_FOLDER "/etc/modprobe.d"

#define BOARDS_OPTIONS MODPROBE_FOLDER "/aclhost-boards.conf"
#define BOARDS_PARAMETER "/sys/module/aclhost/parameters/boards"

#define ENROL_KEY \
	"enrol DKMS's key with 'mokutil --import /var/lib/dkms/mok.pub' (on Ubuntu /var/lib/shim-signed/mok/MOK.der), confirm it at the next boot"

/* A container has its host's kernel, but not that kernel's files. */
bool modules_are_visible(void);
bool kernel_wants_signature(void);

bool module_is_loaded(const char *name);
bool module_is_installed(const char *name);
/* Both return a negative errno. The kernel does not unload a module that is in use. */
int module_load(const char *name);
int module_unload(const char *name);

/* Each text is empty if the file does not tell. */
struct module_file {
	const char *version, *srcversion, *signer;
};

/* Our module for the running kernel. If there is none, the error says how to get it. */
int module_describe(struct module_file *file, struct error *error);
/* The module that is loaded. It has no signer. */
struct module_file module_as_loaded(void);
/* Whether that was loaded from this file. */
bool module_is_current(const struct module_file *file);

/* A parameter of our module, as it is loaded or as it would be. Empty if it is not set. */
const char *module_parameter(const char *name, bool loaded);
/* Whether those parameters have the type's opt-in. Most types need none. */
bool module_enables(const struct board_type *type, bool loaded);
/* Whether the loaded module may drive it, or without one, whether modprobe.d says so. */
bool type_is_opted_in(const struct board_type *type);

/* A board file's type, as a row of the parameter "boards". */
const char *module_type_row(const struct board_type *type);
/* Whether the module has that row, as it is loaded or else as it would be. */
bool module_knows(const struct board_type *type);

#endif
