/* SPDX-License-Identifier: MIT */
/* Running Quartus's programs, in a private folder, and finding a board's JTAG cable. */
#ifndef MMD_CORE_PROGRAM_QUARTUS_H
#define MMD_CORE_PROGRAM_QUARTUS_H

#include <limits.h>

#include "mmd/core/board.h"
#include "mmd/core/board_types.h"
#include "mmd/core/image/container.h"

/*
 * A folder of mode 0700 under TMPDIR. Programs run inside it and get plain file
 * names, so that no character of TMPDIR can mean anything to them.
 */
struct workdir {
	char path[PATH_MAX];
	int fd;
	int output; /* of the last program; locked while we or a program need the folder */
};

/* Also removes the folders that this user's killed processes left. */
int workdir_create(struct workdir *dir, struct error *error);
int workdir_write(const struct workdir *dir, const char *name, struct span data,
		  struct error *error);
/* Removes all that is in it too. Harmless after a failed workdir_create(). */
void workdir_remove(struct workdir *dir);

/* Fails with -ENOENT, and says what to do, unless the program is on PATH. path may be NULL. */
int quartus_find(const char *program, char path[PATH_MAX], struct error *error);

/*
 * Runs argv[0] from PATH, with up to 15 arguments, without a shell and in a session of its
 * own, so that it outlives us. It inherits guard, unless that is -1, and no other descriptor.
 * -EIO, quoting its first errors, if it fails; -ETIMEDOUT if it had to be killed.
 */
int quartus_run(const struct workdir *dir, const char *const *argv, int guard,
		unsigned int timeout_s, struct error *error);

/* What the last program printed, for the caller to free. NULL without memory. */
char *quartus_output(const struct workdir *dir);

struct cable {
	char name[128];	     /* for quartus_pgm -c */
	unsigned int device; /* the FPGA's place in the chain, from 1; 0 if it is not known yet */
	bool seen;	     /* Quartus has shown an FPGA of the board's family there */
};

/*
 * Never guesses, and never gives a cable that may lead to a board in use. board is claimed,
 * or NULL for one that is not on the bus.
 * given is a cable's name or number, or NULL for ACL_PCIE_JTAG_CABLE. Also heeds
 * ACL_PCIE_JTAG_DEVICE_INDEX.
 */
int cable_find(struct cable *cable, const struct board *board, enum aclhost_family_id family,
	       const char *given, const struct workdir *dir, struct error *error);
/* Fails, with jtagconfig's reason, unless the cable has an FPGA of that family at its place. */
int cable_confirm(struct cable *cable, enum aclhost_family_id family, const struct workdir *dir,
		  struct error *error);

#define CHIP_NAME_SIZE 128
#define MAX_CHIPS 16

struct chips {
	unsigned int count;
	char names[MAX_CHIPS][CHIP_NAME_SIZE]; /* in the order of the chain */
	char all[300];			       /* for messages */
};

/* Asks jtagconfig, and fails with its complaint. Gives the cable its whole name. */
int cable_list_chips(struct cable *cable, struct chips *chips, const struct workdir *dir,
		     struct error *error);
/* Whether Quartus's name for a chip is that of an FPGA of the family. */
bool chip_is_of(const char *name, enum aclhost_family_id family);

#endif
