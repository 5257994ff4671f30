/* SPDX-License-Identifier: MIT */
#ifndef TESTS_UNIT_SPAN_H
#define TESTS_UNIT_SPAN_H

#include "mmd/core/image/container.h"

/* The bytes of a string literal, NULs within it included. */
#define SPAN(literal) ((struct span){ literal, sizeof(literal) - 1 })

#endif
