/* SPDX-License-Identifier: MIT */
/* The design that is loaded on a claimed board, as its kernel interface shows it. */
#ifndef MMD_CORE_DESIGN_H
#define MMD_CORE_DESIGN_H

#include "mmd/core/board.h"

#define DESIGN_NAME_SIZE 128

/* Resets the kernels. Fails wherever Intel's runtime would abort on the hardware's answers. */
int design_check(const struct board *board, struct error *error);

/* The board name in the autodiscovery ROM. False if the ROM or its version is unreadable. */
bool design_board_name(const struct board *board, char name[DESIGN_NAME_SIZE]);

/* The same for the hash, which equals the rand_hash of the image that is loaded. */
bool design_hash(const struct board *board, char hash[DESIGN_NAME_SIZE]);

#endif
