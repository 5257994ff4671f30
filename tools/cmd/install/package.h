/* SPDX-License-Identifier: MIT */
/* install --bsp: a board package of a vendor's hardware and our software. */
#ifndef TOOLS_CMD_INSTALL_PACKAGE_H
#define TOOLS_CMD_INSTALL_PACKAGE_H

#include "mmd/core/error.h"

/* library is a file name, or NULL to go by the BSP's version and the host's runtimes. */
int package_make(const char *given_bsp, const char *given_to, const char *library,
		 struct error *error);

#endif
