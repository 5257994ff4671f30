/* SPDX-License-Identifier: MIT */
/* .acl.kernel_arg_info.xml, which has a <kernel> for each kernel, with an <argument> for each. */
#ifndef TOOLS_INSPECT_ARGUMENT_NAMES_H
#define TOOLS_INSPECT_ARGUMENT_NAMES_H

#include "mmd/core/image/autodiscovery.h"

/*
 * Adds the arguments' names to a complete design, and the kernels themselves to any other; once
 * for each design. After a failure the design has what came before the fault.
 */
int autodiscovery_add_xml(struct autodiscovery *design, struct span xml, struct error *error);

#endif
