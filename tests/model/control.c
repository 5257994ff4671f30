// SPDX-License-Identifier: MIT
#include "tests/model/control.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/io.h>
#include <sys/uio.h>
#include <unistd.h>

#include "tests/model/mailbox.h"

#define VENDOR_FILE "/sys/class/dmi/id/sys_vendor"

/* Returns a descriptor whose lock gives this thread the port, or a negative errno. */
static int take_port(void)
{
	char vendor[16] = "";
	int fd = open(VENDOR_FILE, O_RDONLY | O_CLOEXEC);
	int err = 0;

	if (fd < 0)
		return -ENODEV;
	if (read(fd, vendor, sizeof(vendor) - 1) < 0 || strcmp(vendor, "QEMU\n") != 0)
		err = -ENODEV;
	else if (flock(fd, LOCK_EX) || ioperm(MAILBOX_PORT, 2, 1))
		err = -errno;
	else if (inb(MAILBOX_PORT) == 0xff)
		err = -ENXIO;
	if (!err)
		return fd;
	close(fd);
	return err;
}

bool model_present(void)
{
	int fd = take_port();

	if (fd >= 0)
		close(fd);
	return fd >= 0;
}

static int exchange(const char *request, const struct iovec *sof, uint64_t *value)
{
	char reply[MAILBOX_LINE] = "";
	int fd = take_port();
	char *rest;
	int err;

	if (fd < 0)
		return fd;
	outb(0, MAILBOX_PORT);
	if (sof)
		outsb(MAILBOX_SOF_PORT, sof->iov_base, sof->iov_len);
	for (; *request; request++)
		outb((unsigned char)*request, MAILBOX_PORT);
	outb('\n', MAILBOX_PORT);
	for (size_t i = 0; i < sizeof(reply) - 1 && !strchr(reply, '\n'); i++)
		reply[i] = (char)inb(MAILBOX_PORT);
	close(fd);
	err = (int)strtol(reply, &rest, 10);
	*value = strtoull(rest, NULL, 10);
	return rest == reply ? -EIO : -err;
}

static int ask(unsigned int board, const char *name, const char *argument, const struct iovec *sof,
	       uint64_t *value)
{
	char request[MAILBOX_LINE];
	int length = snprintf(request, sizeof(request), "%u %s%s", board, name, argument);
	int err = -EINVAL;

	if (length < (int)sizeof(request) && !strpbrk(name, " \n"))
		err = exchange(request, sof, value);
	if (err)
		fprintf(stderr, "model board %u, %s: %s\n", board, name,
			err == -ENOENT ? "no such knob; see 'modelctl knobs'" : strerror(-err));
	return err;
}

int model_set(unsigned int board, const char *name, uint64_t value)
{
	char argument[24];

	snprintf(argument, sizeof(argument), " %" PRIu64, value);
	return ask(board, name, argument, NULL, &value);
}

int model_get(unsigned int board, const char *name, uint64_t *value)
{
	return ask(board, name, "", NULL, value);
}

int model_send_sof(unsigned int board, const char *action, const void *sof, size_t size)
{
	uint64_t unused;

	return ask(board, action, "", &(struct iovec){ (void *)sof, size }, &unused);
}
