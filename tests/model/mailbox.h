/* SPDX-License-Identifier: MIT */
/*
 * The control device is two I/O ports. The guest writes "BOARD NAME [VALUE]\n" to the first, a byte
 * at a time, and reads back "ERRNO VALUE\n". A zero byte drops what a killed client left behind.
 * NAME is a knob; or "boards", for a mask of those that exist; or "check_sof" or "load_sof", for
 * the bytes that were written to the second port before.
 */
#ifndef TESTS_MODEL_MAILBOX_H
#define TESTS_MODEL_MAILBOX_H

#include <stddef.h>
#include <stdint.h>

#define MAILBOX_PORT 0x530
#define MAILBOX_SOF_PORT (MAILBOX_PORT + 1)
#define MAILBOX_SOF_SIZE (1 << 20)
#define MAILBOX_LINE 128
/* What the port reads when no reply is waiting. An empty port reads 0xff. */
#define MAILBOX_IDLE 0xac

struct board;

struct mailbox {
	char request[MAILBOX_LINE], reply[MAILBOX_LINE];
	size_t written, read, sof_size;
	uint8_t sof[MAILBOX_SOF_SIZE];
};

uint8_t mailbox_read(struct mailbox *m);
void mailbox_write(struct mailbox *m, char byte, struct board *const *boards, size_t count);
void mailbox_write_sof(struct mailbox *m, uint8_t byte);

#endif
