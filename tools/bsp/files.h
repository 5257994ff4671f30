/* SPDX-License-Identifier: MIT */
/* The steps of a survey that read a BSP's files. */
#ifndef TOOLS_BSP_FILES_H
#define TOOLS_BSP_FILES_H

#include "tools/bsp/survey.h"

#define CONSTANTS_FILE "hw_pcie_constants.h"

/* Fills in the BSP, its variants and its header, as far as the folder has them. */
int survey_read_files(struct survey *survey, const char *folder, struct error *error);
/* Whether the Windows driver's files name exactly one card. */
bool survey_read_inf(const struct survey *survey, struct pci_ids *ids);

#endif
