/* SPDX-License-Identifier: MIT */
/* The names of the vendor's software. One name can belong to several types of board. */
#ifndef TOOLS_LIB_VENDOR_H
#define TOOLS_LIB_VENDOR_H

#include "mmd/core/board_types.h"
#include "tools/lib/text.h"

/* Both give a set of board_type_bit(), which is empty for another maker's. */
uint32_t vendor_library_types(const char *file_name);
uint32_t vendor_module_types(const char *module);

/* Adds the modules of all types, each once, one a line. */
void vendor_modules(struct text *modules);

#endif
