/* SPDX-License-Identifier: MIT */
/* aclhost report. It opens no device file, so it works under any driver or none. */
#ifndef TOOLS_REPORT_REPORT_H
#define TOOLS_REPORT_REPORT_H

#include <stdio.h>

#include "tools/lib/file.h"

#define PCI_DEVICES "/sys/bus/pci/devices"

struct pci_dev;

struct report {
	FILE *out;
	const char *forced; /* the address given to --force-read, or NULL */
	bool forced_found;
	GPtrArray *addresses; /* of the cards and their ports */
};

/* lines.c. All text gets escaped, and what cannot be read is a line that says why. */
void report_line(struct report *report, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
#define report_heading(report, ...) \
	(fputs("\n== ", (report)->out), report_line(report, __VA_ARGS__))
/* The files in a folder that match any of the patterns, which blanks separate. */
size_t report_files(struct report *report, const char *folder, const char *patterns);

/* cards.c */
void report_cards(struct report *report);

/* version_registers.c */
void report_version_registers(struct report *report, struct pci_dev *card, bool forced);

/* host.c */
void report_system(struct report *report);
/* The board files, and the vendors' register maps beside ours. given is a folder, or NULL. */
void report_bsps(struct report *report, const char *given);
void report_software(struct report *report);
void report_kernel_log(struct report *report);

#endif
