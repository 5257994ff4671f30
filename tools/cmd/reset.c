// SPDX-License-Identifier: MIT
/* aclhost reset */
#include <stdio.h>

#include "mmd/core/reset.h"
#include "tools/command.h"
#include "tools/lib/inventory.h"
#include "tools/lib/json.h"

static void print_result(const struct board *board)
{
	if (as_json) {
		json_object(NULL);
		json_board(&board->id);
		json_text("result", "reset");
		json_end();
	} else {
		printf("%s: reset; its design is kept, and the content of its memory is lost\n",
		       board->id.name);
	}
}

static int run(char *const *operands, struct error *error)
{
	struct board board;
	int ret = inventory_open(&board, operands[0], error);

	if (ret)
		return ret;
	ret = board_claim(&board, BOARD_CLAIM_WAIT_MS, error) ?: reset_bus(&board, error);
	if (!ret)
		print_result(&board);
	board_close(&board);
	return ret;
}

const struct command reset_command = {
	.name = "reset",
	.operands = { "[BOARD]" },
	.summary = "Reset a board's PCIe bus, to end a stall",
	.details = "A reset ends a DMA stall and releases the pages that were held for it. The "
		   "design stays loaded, and the content of board memory is lost. A board whose "
		   "programming failed still needs 'aclhost program' afterwards. A held board is "
		   "refused, and so is one that shares its bus with another device.",
	.examples = "aclhost reset acla10_ref0\n",
	.options = {
		JSON_OPTION,
	},
	.run = run,
};
