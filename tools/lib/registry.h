/* SPDX-License-Identifier: MIT */
/* The .fcd files that Intel's runtime reads, and aocl's list of packages beside them. */
#ifndef TOOLS_REGISTRY_H
#define TOOLS_REGISTRY_H

#include "mmd/core/board_types.h"
#include "tools/lib/file.h"

#define BOARDS_VARIABLE "ACL_BOARD_VENDOR_PATH"
#define BOARDS_DEFAULT "/opt/Intel/OpenCL/Boards"
#define BOARDS_ONEAPI "/opt/Intel/OpenCLFPGA/oneAPI/Boards"
#define BOARDS_LEGACY "/opt/Intel/OpenCL_boards" /* read in addition to any other */
#define OWN_FCD "aclhost.fcd"
#define LIBRARY_18 "libaclhost_mmd.so"
#define LIBRARY_14 "libaclhost_mmd_14.so"
#define CVP_MODULE "altera_cvp" /* Linux's own; it takes any card of Altera's with CvP */
#define PACKAGE_LIST "installed_packages"
#define LIST_18_VARIABLE "AOCL_INSTALLED_PACKAGES_ROOT" /* where SDK 18.1 keeps that list */
#define LIST_18_DEFAULT "/opt/Intel/OpenCL"
#define PACKAGE_VARIABLE "AOCL_BOARD_PACKAGE_ROOT"
#define PACKAGE_14 "/14.1" /* in our package: the same, but its board_env.xml names LIBRARY_14 */
#define SDK_COMMANDS "/share/lib/perl/acl/Command.pm"
#define LIBRARY_FOLDER "/linux64/lib/"

/* Besides BOARDS_LEGACY, a runtime reads one of these. NULL follows the last. */
const char *const *registry_folders(void);
/* The path of this program, or NULL. The caller frees it. */
char *own_program(void);
/* The given board package, or with NULL the one that was installed with this program. The caller
 * frees it. */
int package_find(const char *given, char **package, struct error *error);

/* The types of board that a name of the vendor's stands for, as a set of board_type_bit(). */
uint32_t vendor_library_types(const char *file_name);
uint32_t vendor_module_types(const char *module);
/* The vendor's modules for all types, each once. For g_auto(GStrv). */
char **vendor_module_names(void);

/* Of a line of an .fcd, and of a line of PACKAGE_LIST. */
bool is_own_library(const char *path);
bool is_own_package(const char *root);

/* Whether this SDK keeps PACKAGE_LIST in its own top folder, as 17.1 does. */
bool sdk_has_own_list(const char *sdk);

/* Warns of each .fcd but the one named except that would list our boards again. */
void registry_warn(const char *folder, const char *except, const char *advice);

#endif
