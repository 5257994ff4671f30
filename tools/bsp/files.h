/* SPDX-License-Identifier: MIT */
/* The steps of an assessment that read a BSP's files. */
#ifndef TOOLS_BSP_FILES_H
#define TOOLS_BSP_FILES_H

#include "tools/bsp/assessment.h"

#define CONSTANTS_FILE "hw_pcie_constants.h"

/* Fills in its board_env.xml, its variants and its header, as far as the folder has them. */
int bsp_read_files(struct assessment *found, const char *folder, struct error *error);
/* Whether the Windows driver's files name exactly one card. */
bool bsp_read_inf(const struct assessment *found, struct pci_ids *ids);

#endif
