// SPDX-License-Identifier: MIT
/* BittWare's additions to the interface. They take a board's name, and monitors poll them. */
#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "mmd/info.h"
#include "mmd/session.h"

#define MAX_CAUSES 256

static uint64_t hash_of(const char *text)
{
	uint64_t hash = 0;

	while (*text)
		hash = hash * 131 + (unsigned char)*text++;
	return hash ?: 1;
}

/* Takes no lock, which a fork could leave held. */
static int report_once(int result, const struct error *error)
{
	static _Atomic uint64_t said[MAX_CAUSES];
	uint64_t cause = hash_of(error_line(error).text);

	for (size_t i = 0; i < ARRAY_SIZE(said); i++) {
		uint64_t there = 0;

		if (atomic_compare_exchange_strong(&said[i], &there, cause))
			return error_report(result, error);
		if (there == cause)
			break;
	}
	return result;
}

static int unsupported(const char *what, struct error *error)
{
	return error_set(error, EOPNOTSUPP, "only BittWare's own driver and library have it",
			 "access to %s is not supported, since how to reach it is not published",
			 what);
}

static int refuse_query(int id, struct error *error)
{
	switch (id) {
	case AOCL_MMD_CARD_POWER:
		return unsupported("the card's power meter", error);
	case AOCL_MMD_CARD_DEVICE_POWER:
		return unsupported("the FPGA's power meter", error);
	case AOCL_MMD_CARD_DIAGNOSTIC:
		return unsupported("the card's diagnostic record", error);
	case AOCL_MMD_CARD_MAC0_ADDRESS ... AOCL_MMD_CARD_MAC0_ADDRESS + 3:
		return unsupported("a MAC address", error);
	case AOCL_MMD_CARD_SCH0_STATUS ... AOCL_MMD_CARD_SCH0_STATUS + 3:
		return unsupported("a serial channel", error);
	case AOCL_MMD_CARD_PR_ID:
		return unsupported("BittWare's PR ID", error);
	case AOCL_MMD_CARD_QSFP0_INFO ... AOCL_MMD_CARD_QSFP0_INFO + 3:
		return unsupported("a QSFP module", error);
	default:
		return error_set(error, EINVAL, "use BittWare's numbers, 1 to 27",
				 "aocl_mmd_card_info has no query %d", id);
	}
}

/* Intel's number for one of BittWare's. */
static int translate(int id, struct error *error)
{
	switch (id) {
	case AOCL_MMD_NUM_KERNEL_INTERFACES ... AOCL_MMD_BOARD_UNIQUE_ID:
		return id;
	case AOCL_MMD_CARD_CONCURRENT_READS:
		return AOCL_MMD_CONCURRENT_READS;
	case AOCL_MMD_CARD_CONCURRENT_WRITES:
		return AOCL_MMD_CONCURRENT_WRITES;
	case AOCL_MMD_CARD_CONCURRENT_READS_OR_WRITES:
		return AOCL_MMD_CONCURRENT_READS_OR_WRITES;
	default:
		return refuse_query(id, error);
	}
}

/* The device file is open only for the call, so a monitor does not keep the module in use. */
static int reply_card(const struct reply *reply, const char *name, int id)
{
	int query = translate(id, reply->error);
	struct board_id board_id;
	struct board board;
	int ret;

	if (query < 0)
		return query;
	ret = session_board_id(name, &board_id, reply->error);
	if (!ret)
		ret = board_open(&board, &board_id, reply->error);
	if (ret)
		return ret;
	ret = reply_board(reply, &board, (aocl_mmd_info_t)query);
	board_close(&board);
	return ret;
}

/* Meters ignore the result and add up the buffer. A zero would pass for a reading. */
static void leave_no_value(int id, void *value, size_t size)
{
	const float none = NAN;

	memset(value, 0, size);
	if (size >= sizeof(none) && (id == AOCL_MMD_TEMPERATURE || id == AOCL_MMD_CARD_POWER ||
				     id == AOCL_MMD_CARD_DEVICE_POWER))
		memcpy(value, &none, sizeof(none));
}

int aocl_mmd_card_info(const char *name, int id, size_t size, void *value, size_t *size_ret)
{
	struct call call;
	const struct reply reply = reply_to(value, size, size_ret, &call.error);
	int ret = call_begin(&call, "card_info(%.64s, %d)", name ?: "NULL", id);

	if (size_ret)
		*size_ret = 0;
	ret = ret ?: reply_card(&reply, name, id);
	if (ret && value)
		leave_no_value(id, value, size);
	return call_end_quietly(&call, ret ? report_once(ret, &call.error) : 0);
}

static int refuse_serial(const char *function, const char *name, size_t channel,
			 unsigned int *value)
{
	struct call call;
	int ret = call_begin(&call, "%s(%.64s, %zu)", function + strlen("aocl_mmd_"),
			     name ?: "NULL", channel);
	char what[128];

	if (value)
		*value = 0;
	snprintf(what, sizeof(what), "serial channel %zu of '%.64s'", channel, name ? name : "");
	return call_end_quietly(&call,
				report_once(ret ?: unsupported(what, &call.error), &call.error));
}

int aocl_mmd_sch_status(const char *name, size_t channel, unsigned int *value)
{
	return refuse_serial(__func__, name, channel, value);
}

int aocl_mmd_sch_ctrl(const char *name, size_t channel, unsigned int value)
{
	(void)value;
	return refuse_serial(__func__, name, channel, NULL);
}

int aocl_mmd_sch_perfctrl(const char *name, size_t channel, unsigned int value)
{
	(void)value;
	return refuse_serial(__func__, name, channel, NULL);
}

int aocl_mmd_sch_rxperf(const char *name, size_t channel, unsigned int *value)
{
	return refuse_serial(__func__, name, channel, value);
}

int aocl_mmd_sch_txperf(const char *name, size_t channel, unsigned int *value)
{
	return refuse_serial(__func__, name, channel, value);
}
