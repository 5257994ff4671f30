// SPDX-License-Identifier: MIT
/*
 * Getting the caller to load its design anew. It skips that if the ROM shows its image's hash,
 * and it gives up on a board whose ROM it cannot read.
 */
#include "mmd/session.h"

#include <ctype.h>
#include <endian.h>
#include <string.h>

#include "mmd/core/registers.h"

bool reload_can_repair(const struct board *board)
{
	return (board->info.fault == ACLHOST_FAULT_IMAGE ||
		board->info.fault == ACLHOST_FAULT_KERNELS) &&
	       *board_design(board).blank_rom;
}

static bool is_due(const struct session *session)
{
	const struct aclhost_info *info = &session->board.info;

	if (info->caps & (ACLHOST_CAP_CLOCK_UNSET | ACLHOST_CAP_DESIGN_USED))
		return true;
	/* A mere precaution must not need JTAG, as it does if the base states no Quartus version.
	 */
	return info->caps & ACLHOST_CAP_DESIGN_UNKNOWN &&
	       session->runtime.caller->faults & RUNTIME_TRUSTS_HASH &&
	       isdigit((unsigned char)*info->quartus_version);
}

void reload_begin(struct session *session)
{
	if (session->board.info.fault)
		session->reload.plays_blank = session->runtime.caller->faults;
	else if (is_due(session))
		session->reload.hidden_hash = design_find_hash(&session->board);
}

void reload_end(struct session *session)
{
	session->reload.plays_blank = false;
	session->reload.hidden_hash.size = 0;
}

static uint32_t blank_register(const struct request *request)
{
	if (request->offset == INTERFACE_VERSION)
		return request->interface == BOARD_PLL ? VERSION_2 : VERSION_1;
	return request->offset == (request->interface == BOARD_PLL ? PLL_LOCK : KERNEL_RESET);
}

bool reload_play_blank(const struct session *session, const struct request *request)
{
	uint32_t word = htole32(blank_register(request));

	if (request->interface == BOARD_KERNEL &&
	    design_in_window(request->offset, request->length))
		return false;
	if (request->kind != REQUEST_READ)
		return true;
	if (request->offset == KERNEL_FIXED_ROM)
		strncpy(request->data, board_design(&session->board).blank_rom, request->length);
	else if (request->length == sizeof(word))
		memcpy(request->data, &word, sizeof(word));
	else
		return false;
	return true;
}

int reload_hide_hash(const struct session *session, const struct request *request,
		     struct error *error)
{
	if (request->kind != REQUEST_READ || request->interface != BOARD_KERNEL)
		return 0;
	return design_hide(&session->board, session->reload.hidden_hash, request->offset,
			   request->data, request->length, error);
}
