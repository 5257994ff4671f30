/* SPDX-License-Identifier: MIT */
/*
 * Loading and running vector_add through bare ioctls. ACLHOST_TEST_IMAGES names a folder with
 * TYPE/vector_add.aocx for the board's type (default build/images).
 */
#ifndef TESTS_LIB_DESIGN_H
#define TESTS_LIB_DESIGN_H

#include "mmd/core/image/container.h"
#include "tests/lib/driver.h"

struct image test_image(int fd, const char *file);
/* A request that loads the named aocx. Ends the test if the file cannot be read. */
struct aclhost_program program_request(int fd, const char *file);
/* Sets an Arria 10's PLL, and does nothing on a Stratix 10. program() includes it. */
int set_clock(int fd, const char *file);
int program(int fd, const char *file);

/* Starts vector_add on this many floats at board address 0. */
bool launch(int fd, uint32_t count);
/* Launches since the last call. Reading it lowers the interrupt line. */
uint32_t finished(int fd);
/* Launches, waits for the interrupt and checks the sums. */
bool kernel_works(int fd);

#endif
