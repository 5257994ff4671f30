/* SPDX-License-Identifier: MIT */
/* The spec by which container engines hand out boards: the Container Device Interface. */
#ifndef TOOLS_LIB_CDI_H
#define TOOLS_LIB_CDI_H

#include <stdbool.h>

#include "mmd/core/error.h"

#define CDI_KIND "aclhost/fpga"
#define CDI_FOLDER "/run/cdi"

/* What a container gets beside its boards. The files need not be there yet, as during a boot. */
struct cdi_software {
	const char *library;
	const char *runtime; /* NULL leaves that to the image */
	const char *beside;  /* the runtime's own libraries in its folder, with commas; or NULL */
};

/* Whether the path can stand in the spec, and in a udev rule, between quotes. */
bool cdi_takes_path(const char *path);
/* Lists the boards that the driver has now. Without any, there is no spec. */
int cdi_write(const struct cdi_software *software, struct error *error);
int cdi_remove(struct error *error);

#endif
