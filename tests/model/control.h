/* SPDX-License-Identifier: MIT */
/*
 * Sets the model's switches and reads its counters from inside the guest; needs root.
 * Link tests/model/control.c. tests/model/knobs.h lists the names. Boards count from 0 in PCI
 * address order. The calls return 0 or a negative errno and explain a failure on stderr.
 */
#ifndef TESTS_MODEL_CONTROL_H
#define TESTS_MODEL_CONTROL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Touches no hardware, so it is safe on a real host. */
bool model_present(void);
int model_set(unsigned int board, const char *name, uint64_t value);
int model_get(unsigned int board, const char *name, uint64_t *value);
/* The action is "check_sof" or "load_sof"; see model_check_sof() for the errors. */
int model_send_sof(unsigned int board, const char *action, const void *sof, size_t size);

#endif
