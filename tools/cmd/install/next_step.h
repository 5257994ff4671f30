/* SPDX-License-Identifier: MIT */
/* How install and adopt end: with the boards that are ready, and the one thing to do next. */
#ifndef TOOLS_CMD_INSTALL_NEXT_STEP_H
#define TOOLS_CMD_INSTALL_NEXT_STEP_H

/* The BSP of the first card that needs adopting, or NULL. It lasts until exit. */
const char *bsp_to_adopt(void);
/* sdk is the one that the user has just named, or NULL. */
void next_step_print(const char *sdk);

#endif
