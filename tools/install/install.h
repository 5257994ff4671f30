/* SPDX-License-Identifier: MIT */
/* Board packages: ours, a vendor's BSP, and one made of the two. */
#ifndef TOOLS_INSTALL_H
#define TOOLS_INSTALL_H

#include "tools/file.h"

/* Of a path that need not exist yet, and that must fit on one line of a list. */
int absolute_path(const char *given, struct path *path, struct error *error);
/* The given one, or with NULL the one that was installed with this program. */
int find_package(const char *given, struct path *package, struct error *error);

/* The families whose vendor libraries a package's board_env.xml names. */
unsigned int bsp_families(const char *root);
/* library is a file name, or NULL to go by the BSP's version. */
int bsp_install(const char *bsp, const char *to, const char *library, struct error *error);
int bsp_base_image(const char *package, const char *variant, struct path *image,
		   struct error *error);

/*
 * If we were started as one of the package's libexec entries, turns aocl's arguments into ours.
 * Returns 0, or the exit status after saying what is wrong.
 */
int aocl_translate(int *argc, char ***argv);

#endif
