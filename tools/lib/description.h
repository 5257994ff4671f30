/* SPDX-License-Identifier: MIT */
/* A design's description of itself, for commands that show it. */
#ifndef TOOLS_LIB_DESCRIPTION_H
#define TOOLS_LIB_DESCRIPTION_H

#include "mmd/core/image/autodiscovery.h"

/* As autodiscovery_parse(), but a lack of memory ends the command, so an error is the text's. */
int description_parse(struct autodiscovery *design, struct span text, struct error *error);

/* "no kernels", "kernel a" or "kernels a, b", cut short with the number of the others. */
struct kernel_names {
	char text[1024];
};

struct kernel_names kernel_names(const struct autodiscovery *design);

#endif
