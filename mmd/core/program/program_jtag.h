/* SPDX-License-Identifier: MIT */
/* Loading an image's full bitstream with Quartus's programmer. */
#ifndef MMD_CORE_PROGRAM_PROGRAM_JTAG_H
#define MMD_CORE_PROGRAM_PROGRAM_JTAG_H

#include "mmd/core/program/program.h"

/* Finds the programmer and the cable, and writes the bitstream to a file. */
int program_gather_for_jtag(struct program_job *job, struct error *error);
int program_jtag(const struct program_job *job, struct error *error);

#endif
