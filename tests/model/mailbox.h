/* SPDX-License-Identifier: MIT */
/*
 * The control device is one I/O port. The guest writes "BOARD NAME [VALUE]\n" a byte at a time
 * and reads back "ERRNO VALUE\n". A zero byte drops what a killed client left behind.
 */
#ifndef TESTS_MODEL_MAILBOX_H
#define TESTS_MODEL_MAILBOX_H

#define MAILBOX_PORT 0x530
#define MAILBOX_LINE 128
/* What the port reads when no reply is waiting. An empty port reads 0xff. */
#define MAILBOX_IDLE 0xac

#endif
