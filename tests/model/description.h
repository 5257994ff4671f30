/* SPDX-License-Identifier: MIT */
/* The readable description of a design's kernels. docs/model.md gives its form. */
#ifndef TESTS_MODEL_DESCRIPTION_H
#define TESTS_MODEL_DESCRIPTION_H

#include <stdio.h>

/*
 * Returns the kernels' part of an autodiscovery text of this version, for the caller to free.
 * Version 23 has argument names. A fault ends the process with status 2, and names the line.
 */
char *description_translate(FILE *file, const char *path, unsigned int version);

#endif
