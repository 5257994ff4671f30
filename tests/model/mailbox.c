// SPDX-License-Identifier: MIT
/* The model's end of the control port. */
#include "tests/model/mailbox.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/model/model.h"

static uint64_t existing(struct board *const *boards, size_t count)
{
	uint64_t mask = 0;

	for (size_t i = 0; i < count && i < 64; i++)
		mask |= (uint64_t)(boards[i] != NULL) << i;
	return mask;
}

static int obey(struct mailbox *m, struct board *const *boards, size_t count, uint64_t *value)
{
	char *line = m->request;
	size_t index = strtoul(strsep(&line, " "), NULL, 10);
	const char *name = strsep(&line, " ");

	if (!name)
		return -EINVAL;
	if (!strcmp(name, "boards")) {
		*value = existing(boards, count);
		return 0;
	}
	if (index >= count || !boards[index])
		return -ENODEV;
	if (!strcmp(name, "check_sof"))
		return model_check_sof(boards[index], m->sof, m->sof_size);
	if (!strcmp(name, "load_sof"))
		return model_load_sof(boards[index], m->sof, m->sof_size) ? 0 : -ENOEXEC;
	if (line)
		return model_knob_set(boards[index], name, strtoull(line, NULL, 10));
	return model_knob_get(boards[index], name, value);
}

uint8_t mailbox_read(struct mailbox *m)
{
	return m->reply[m->read] ? (uint8_t)m->reply[m->read++] : MAILBOX_IDLE;
}

static void clear(struct mailbox *m)
{
	memset(m, 0, offsetof(struct mailbox, sof));
}

void mailbox_write_sof(struct mailbox *m, uint8_t byte)
{
	if (m->sof_size < sizeof(m->sof))
		m->sof[m->sof_size++] = byte;
}

void mailbox_write(struct mailbox *m, char byte, struct board *const *boards, size_t count)
{
	uint64_t value = 0;
	int err;

	if (!byte) {
		clear(m);
	} else if (byte == '\n') {
		err = obey(m, boards, count, &value);
		clear(m);
		snprintf(m->reply, sizeof(m->reply), "%d %" PRIu64 "\n", -err, value);
	} else if (m->written < sizeof(m->request) - 1) {
		m->request[m->written++] = byte;
	}
}
