/* SPDX-License-Identifier: MIT */
/*
 * One board, through its device file. Once it is claimed, any number of threads
 * may use the calls that take a const board.
 */
#ifndef MMD_CORE_BOARD_H
#define MMD_CORE_BOARD_H

#include <stdint.h>

#include "driver/uapi/aclhost.h"
#include "mmd/core/error.h"
#include "mmd/core/scan.h"

/* Outlasts a process that claims a board only to ask for its name. */
#define BOARD_CLAIM_WAIT_MS 3000

struct board {
	int fd;
	bool claimed;
	uint32_t read_flags;
	struct board_id id;
	struct aclhost_info info; /* as of the last open or claim */
	uint64_t declared_memory; /* by the design, which may be more than can be reached */
};

enum board_space {
	BOARD_KERNEL,
	BOARD_MEMORY,
	BOARD_PLL,
};

/* Opening does not touch the board or disturb its holder. */
int board_open(struct board *board, const struct board_id *id, struct error *error);
/* The same with read access alone, which is enough for all that needs no claim. */
int board_open_read_only(struct board *board, const struct board_id *id, struct error *error);
void board_close(struct board *board);

/* Succeeds on a board with a fault too. After -EBUSY, info.holder says who has it. */
int board_claim(struct board *board, unsigned int wait_ms, struct error *error);
/* Keeps the board for this descriptor and its copies, claimed or not, until they are closed. */
int board_reserve(struct board *board, struct error *error);
void board_release(const struct board *board);

/* -EPROTO if the module and the library do not match. */
int board_query(const struct board *board, struct aclhost_info *info, struct error *error);
/* What the driver was last told of the loaded design. The texts are empty if nothing. */
struct aclhost_design board_design(const struct board *board);
int board_temperature(const struct board *board, float *celsius, struct error *error);

/* Lets transfers reach that far, or as far as they can. board_check_reach() tells which. */
int board_declare_memory(struct board *board, uint64_t end, struct error *error);
/* Resets the kernels, and zeroes all memory that a design has declared. */
int board_erase(const struct board *board, uint64_t *size, struct error *error);
/* -ERANGE if transfers cannot reach all that was declared. */
int board_check_reach(const struct board *board, struct error *error);

int board_check_range(const struct board *board, enum board_space space, uint64_t offset,
		      size_t length, struct error *error);
int board_read(const struct board *board, enum board_space space, uint64_t offset, void *data,
	       size_t length, struct error *error);
int board_write(const struct board *board, enum board_space space, uint64_t offset,
		const void *data, size_t length, struct error *error);
/* The ranges may overlap. */
int board_copy(const struct board *board, enum board_space space, uint64_t to, uint64_t from,
	       size_t length, struct error *error);

/* Returns 1 for an interrupt, and 0 if none came for a while. board_release() makes it fail. */
int board_wait_kernel(const struct board *board, struct error *error);

/* Explains the errno of a failed ioctl, by the board's fault if it has one. */
int board_fail(const struct board *board, int code, const char *action, struct error *error);

/* Explains EACCES from a use of the kernels. */
int board_refuse_used_design(const struct board *board, struct error *error);

/* The cause of its fault and the next step. Returns -EIO. */
int board_explain_fault(const struct aclhost_info *info, struct error *error);
/* Fails, naming the board, if board->info has a fault. */
int board_check_fault(const struct board *board, struct error *error);

#define HOLDER_TEXT_SIZE 160
void board_holder_text(const struct aclhost_holder *holder, char text[HOLDER_TEXT_SIZE]);

#endif
