// SPDX-License-Identifier: MIT
/* An Arria 10 between partial reconfiguration and the setting of its clock. */
#include "mmd/session.h"

#include <stdio.h>

void unset_clock_at_open(struct session *session)
{
	session->clock.unset = session->board.info.caps & ACLHOST_CAP_CLOCK_UNSET;
	if (session->clock.unset)
		runtime_hide_hash(&session->runtime, &session->board);
}

void unset_clock_after_programming(struct session *session, bool left_to_caller)
{
	struct aclhost_info info;
	struct error ignored;

	session->runtime.hidden_hash.size = 0;
	session->clock.warned = false;
	/* An older module does not keep track. */
	session->clock.unset = left_to_caller || (!board_query(&session->board, &info, &ignored) &&
						  info.caps & ACLHOST_CAP_CLOCK_UNSET);
}

void unset_clock_watch(struct session *session, const struct request *request)
{
	if (!session->clock.unset || request->kind == REQUEST_READ)
		return;
	if (request->interface == BOARD_PLL && request->offset <= PLL_START &&
	    request->offset + request->length > PLL_START)
		session->clock.unset = false;
	if (request->interface == BOARD_KERNEL &&
	    design_in_window(request->offset, request->length) &&
	    !atomic_exchange(&session->clock.warned, true))
		fprintf(stderr,
			"aclhost: %s: kernels are being used on the last design's clock, so results may be wrong; load the whole aocx with 'aclhost program'\n",
			session->board.id.name);
}
