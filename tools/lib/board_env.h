/* SPDX-License-Identifier: MIT */
/* A board package, as its board_env.xml describes it. */
#ifndef TOOLS_LIB_BOARD_ENV_H
#define TOOLS_LIB_BOARD_ENV_H

#include <stdint.h>

#include "tools/lib/file.h"

struct bsp {
	struct path root, name, version, hardware, variant;
	struct path library; /* X, of the first libX_mmd.so that it names */
	uint32_t types;	     /* of board, whose vendor libraries it names */
	struct error flaw;   /* in the XML, after all that is needed */
};

int bsp_read(struct bsp *bsp, const char *root, struct error *error);
int bsp_base_image(const char *package, const char *variant, struct path *image,
		   struct error *error);

#endif
