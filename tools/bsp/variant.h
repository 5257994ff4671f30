/* SPDX-License-Identifier: MIT */
/* A variant of a board, as its board_spec.xml describes it. */
#ifndef TOOLS_BSP_VARIANT_H
#define TOOLS_BSP_VARIANT_H

#include "mmd/core/board_types.h"
#include "mmd/core/span.h"

struct variant {
	char *name; /* of its folder, for the caller to fill in */
	char *device, *platform;
	char fpga[sizeof("*10A?115*")]; /* a pattern for jtagconfig's name of the device */
	enum aclhost_family_id family;	/* 0 for any other FPGA */
	uint64_t memory_size;		/* from address 0 to the first gap */
};

/* The caller adds the file's name and the next step to an error, and always clears the variant. */
int variant_parse(struct variant *variant, struct span xml, struct error *error);
void variant_clear(struct variant *variant);

#endif
