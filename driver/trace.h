/* SPDX-License-Identifier: GPL-2.0-only */
/* Tracepoints; docs/driver.md lists them. Text is in arrays, as __assign_str() has two forms. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM aclhost

#if !defined(ACLHOST_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define ACLHOST_TRACE_H

#include <linux/tracepoint.h>

#include "board.h"

#define BOARD_FIELD	__array(char, board, 24)
#define NAME_BOARD()	strscpy_pad(__entry->board, dev_name(&board->dev) ?: "", 24)

DECLARE_EVENT_CLASS(aclhost_event,
		    TP_PROTO(struct aclhost_board *board),
		    TP_ARGS(board),
		    TP_STRUCT__entry(BOARD_FIELD),
		    TP_fast_assign(NAME_BOARD();),
		    TP_printk("%s", __entry->board));

DEFINE_EVENT(aclhost_event, aclhost_claim, TP_PROTO(struct aclhost_board *board), TP_ARGS(board));
DEFINE_EVENT(aclhost_event, aclhost_release, TP_PROTO(struct aclhost_board *board), TP_ARGS(board));
DEFINE_EVENT(aclhost_event, aclhost_msi, TP_PROTO(struct aclhost_board *board), TP_ARGS(board));
DEFINE_EVENT(aclhost_event, aclhost_kernel_interrupt, TP_PROTO(struct aclhost_board *board),
	     TP_ARGS(board));

TRACE_EVENT(aclhost_transfer_begin,
	    TP_PROTO(struct aclhost_board *board, bool to_board, u64 offset, u64 length,
		     bool zero_copy),
	    TP_ARGS(board, to_board, offset, length, zero_copy),
	    TP_STRUCT__entry(BOARD_FIELD
			     __field(u64, offset)
			     __field(u64, length)
			     __field(bool, to_board)
			     __field(bool, zero_copy)),
	    TP_fast_assign(NAME_BOARD();
			   __entry->offset = offset;
			   __entry->length = length;
			   __entry->to_board = to_board;
			   __entry->zero_copy = zero_copy;),
	    TP_printk("%s %s offset=%#llx length=%llu zero_copy=%d", __entry->board,
		      __entry->to_board ? "write" : "read", __entry->offset, __entry->length,
		      __entry->zero_copy));

TRACE_EVENT(aclhost_transfer_end,
	    TP_PROTO(struct aclhost_board *board, bool to_board, int result),
	    TP_ARGS(board, to_board, result),
	    TP_STRUCT__entry(BOARD_FIELD
			     __field(int, result)
			     __field(bool, to_board)),
	    TP_fast_assign(NAME_BOARD();
			   __entry->result = result;
			   __entry->to_board = to_board;),
	    TP_printk("%s %s result=%d", __entry->board, __entry->to_board ? "write" : "read",
		      __entry->result));

TRACE_EVENT(aclhost_doorbell,
	    TP_PROTO(struct aclhost_board *board, bool to_board, u32 first, u32 count),
	    TP_ARGS(board, to_board, first, count),
	    TP_STRUCT__entry(BOARD_FIELD
			     __field(u32, first)
			     __field(u32, count)
			     __field(bool, to_board)),
	    TP_fast_assign(NAME_BOARD();
			   __entry->first = first;
			   __entry->count = count;
			   __entry->to_board = to_board;),
	    TP_printk("%s %s first=%u count=%u", __entry->board,
		      __entry->to_board ? "write" : "read", __entry->first, __entry->count));

TRACE_EVENT(aclhost_program,
	    TP_PROTO(struct aclhost_board *board, u64 length, u32 result),
	    TP_ARGS(board, length, result),
	    TP_STRUCT__entry(BOARD_FIELD
			     __field(u64, length)
			     __field(u32, result)),
	    TP_fast_assign(NAME_BOARD();
			   __entry->length = length;
			   __entry->result = result;),
	    TP_printk("%s length=%llu result=%u", __entry->board, __entry->length,
		      __entry->result));

TRACE_EVENT(aclhost_fault,
	    TP_PROTO(struct aclhost_board *board, const char *fault),
	    TP_ARGS(board, fault),
	    TP_STRUCT__entry(BOARD_FIELD
			     __array(char, fault, 16)),
	    TP_fast_assign(NAME_BOARD();
			   strscpy_pad(__entry->fault, fault, 16);),
	    TP_printk("%s %s", __entry->board, __entry->fault));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
