/* SPDX-License-Identifier: MIT */
/*
 * The control device is one I/O port. The guest writes "BOARD NAME [VALUE]\n" a byte at a time
 * and reads back "ERRNO VALUE\n". A zero byte drops what a killed client left behind.
 */
#ifndef TESTS_MODEL_MAILBOX_H
#define TESTS_MODEL_MAILBOX_H

#include <stddef.h>
#include <stdint.h>

#define MAILBOX_PORT 0x530
#define MAILBOX_LINE 128
/* What the port reads when no reply is waiting. An empty port reads 0xff. */
#define MAILBOX_IDLE 0xac

struct board;

struct mailbox {
	char request[MAILBOX_LINE], reply[MAILBOX_LINE];
	size_t written, read;
};

uint8_t mailbox_read(struct mailbox *m);
void mailbox_write(struct mailbox *m, char byte, struct board *const *boards, size_t count);

#endif
