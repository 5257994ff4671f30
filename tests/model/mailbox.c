// SPDX-License-Identifier: MIT
/* The model's end of the control port. */
#include "tests/model/mailbox.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/model/model.h"

static int obey(char *line, struct board *const *boards, size_t count, uint64_t *value)
{
	size_t index = strtoul(strsep(&line, " "), NULL, 10);
	const char *name = strsep(&line, " ");

	if (!name)
		return -EINVAL;
	if (index >= count || !boards[index])
		return -ENODEV;
	if (line)
		return model_knob_set(boards[index], name, strtoull(line, NULL, 10));
	return model_knob_get(boards[index], name, value);
}

uint8_t mailbox_read(struct mailbox *m)
{
	return m->reply[m->read] ? (uint8_t)m->reply[m->read++] : MAILBOX_IDLE;
}

void mailbox_write(struct mailbox *m, char byte, struct board *const *boards, size_t count)
{
	uint64_t value = 0;
	int err;

	if (!byte) {
		*m = (struct mailbox){ 0 };
	} else if (byte == '\n') {
		err = obey(m->request, boards, count, &value);
		*m = (struct mailbox){ 0 };
		snprintf(m->reply, sizeof(m->reply), "%d %" PRIu64 "\n", -err, value);
	} else if (m->written < sizeof(m->request) - 1) {
		m->request[m->written++] = byte;
	}
}
