// SPDX-License-Identifier: MIT
/* usage: barred BOARD. Succeeds if the driver refuses partial reconfiguration for want of an
 * opt-in. */
#include <errno.h>
#include <stdlib.h>

#include "tests/lib/design.h"

int main(int argc, char **argv)
{
	return argc != 2 || setenv("ACLHOST_TEST_BOARD", argv[1], 1) ||
	       program(claim_board(), "vector_add.aocx") != -EPERM;
}
