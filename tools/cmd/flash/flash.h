/* SPDX-License-Identifier: MIT */
/* The steps of aclhost flash. Only flash_write() changes a board. */
#ifndef TOOLS_FLASH_H
#define TOOLS_FLASH_H

#include "mmd/core/design.h"
#include "mmd/core/program/quartus.h"
#include "tools/lib/image_file.h"

enum flash_kind {
	FLASH_IMAGE, /* aocx or fpga.bin */
	FLASH_POF,
	FLASH_JIC,
	FLASH_CDF,
};

enum flash_card {
	CARD_KIT,     /* its design has one of the kit's board names */
	CARD_UNNAMED, /* of a kit's type, but blank or with an unreadable ROM */
	CARD_OTHER,
};

/* A kit's flash hangs on its MAX V, the controller. */
struct kit_layout {
	const char *variant;	       /* the usual one, for messages */
	unsigned int fpga, controller; /* their places in the chain */
	bool takes_unnamed;	       /* also for a .pof, and for an fpga.bin on a blank board */
	const char *cof, *cdf;
};

struct flash_job {
	const struct board_type *type;
	struct board *board; /* claimed; NULL for a blank one */
	const char *name;    /* of the board, for messages */

	const char *path;
	enum flash_kind kind;
	struct image_file file; /* all that is to be written has been read */

	enum flash_card card;
	char loaded[DESIGN_NAME_SIZE]; /* the design's board name, if the type is a kit's */
	const struct kit_layout *kit;  /* NULL if the file says for itself where it goes */

	struct workdir dir;
	struct cable cable;
	unsigned int target;  /* the place in the chain of the device that writes the flash */
	char *route;	      /* a sentence that names that device */
	char usual_clock[24]; /* to put back; empty if the clock is left alone */
	bool adjusts_clock;   /* Quartus would raise the clock again, unless we turn that off */
};

/* NULL if the type is no kit's. */
const struct kit_layout *kit_layout_of(const struct board_type *type);

int flash_open_file(struct flash_job *job, struct error *error);
/* Settles card, loaded and kit. */
int flash_check_fit(struct flash_job *job, struct error *error);

/* Settles cable, target and route. given is the value of --cable, or NULL. */
int flash_find_cable(struct flash_job *job, const char *given, struct error *error);

/* Settles usual_clock and adjusts_clock. */
int flash_read_clock(struct flash_job *job, struct error *error);
void flash_show_commands(const struct flash_job *job);
/* Makes the programmer's files. */
int flash_prepare(const struct flash_job *job, struct error *error);
/* Also says what state the board is left in. */
int flash_write(const struct flash_job *job, struct error *error);

#endif
