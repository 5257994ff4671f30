/* SPDX-License-Identifier: MIT */
/* A board package, as its board_env.xml describes it. */
#ifndef TOOLS_LIB_BOARD_ENV_H
#define TOOLS_LIB_BOARD_ENV_H

#include <stdint.h>

#include "tools/lib/file.h"

/* After board_env_read(), even a failed one, a text that is not known is empty. */
struct board_env {
	char *root; /* absolute */
	char *name, *version, *hardware, *variant;
	char *library;	   /* X, of the first libX_mmd.so that it names */
	uint32_t types;	   /* of board, whose vendor libraries it names */
	struct error flaw; /* in the XML, after all that is needed */
};

int board_env_read(struct board_env *env, const char *root, struct error *error);
void board_env_clear(struct board_env *env);
typedef struct board_env BoardEnv;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BoardEnv, board_env_clear)

/* The aocx that restores a variant's base. The caller frees it. */
int board_env_base_image(const char *package, const char *variant, char **image,
			 struct error *error);

#endif
