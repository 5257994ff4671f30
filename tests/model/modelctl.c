// SPDX-License-Identifier: MIT
/* Sets, prints or awaits the knobs of modelled boards, and sends them a SOF, from inside the guest.
 */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "tests/model/control.h"
#include "tests/model/knobs.h"
#include "tests/model/mailbox.h"

#define EXIT_OTHER_FPGA 3
#define PATIENCE_S 120
#define POLL_US 2000

static bool parse(const char *text, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, 0);
	return isdigit((unsigned char)*text) && !*end && !errno;
}

#define KNOB_TEXTS(name, value, meaning) { #name, #value, meaning },

/* It needs no board, so it works on the host too. */
static int explain(void)
{
	static const struct {
		const char *name, *value, *meaning;
	} knobs[] = { KNOBS(KNOB_TEXTS) };

	printf("%-24s %-8s %s\n", "NAME", "DEFAULT", "MEANING");
	for (size_t i = 0; i < sizeof(knobs) / sizeof(knobs[0]); i++)
		printf("%-24s %-8s %s\n", knobs[i].name,
		       strstr(knobs[i].value, "p->") ? "by board" : knobs[i].value,
		       knobs[i].meaning);
	return 0;
}

/* One line for each board: its index and the values of these knobs. */
static int list(char **names)
{
	uint64_t boards, value;

	if (model_get(0, "boards", &boards))
		return 1;
	for (unsigned int board = 0; boards; board++, boards >>= 1) {
		if (!(boards & 1))
			continue;
		printf("%u", board);
		for (char **name = names; *name; name++) {
			if (model_get(board, *name, &value))
				return 1;
			printf(" %" PRIu64, value);
		}
		putchar('\n');
	}
	return 0;
}

/* Until the knob is not 0. A shell's loop would be too slow for the driver's timeouts. */
static int await(unsigned int board, const char *name)
{
	const time_t deadline = time(NULL) + PATIENCE_S;
	uint64_t value;

	while (!model_get(board, name, &value)) {
		if (value)
			return 0;
		if (time(NULL) > deadline) {
			fprintf(stderr, "model board %u: gave up waiting for %s\n", board, name);
			break;
		}
		usleep(POLL_US);
	}
	return 1;
}

/* The SOF comes on standard input, so that a setuid copy opens no file for its caller. */
static int send_sof(unsigned int board, const char *action)
{
	static char sof[MAILBOX_SOF_SIZE];
	int err = model_send_sof(board, action, sof, fread(sof, 1, sizeof(sof), stdin));

	return err == -EXDEV ? EXIT_OTHER_FPGA : err != 0;
}

int main(int argc, char **argv)
{
	uint64_t board, value = 0;

	if (argc == 2 && !strcmp(argv[1], "knobs"))
		return explain();
	if (argc > 1 && !strcmp(argv[1], "list"))
		return list(argv + 2);
	if (argc == 4 && !strcmp(argv[2], "await") && parse(argv[1], &board) && board <= UINT_MAX)
		return await((unsigned int)board, argv[3]);
	if (argc < 3 || argc > 4 || !parse(argv[1], &board) || board > UINT_MAX ||
	    (argc == 4 && !parse(argv[3], &value))) {
		fputs("usage: modelctl BOARD-INDEX NAME [NUMBER]\n"
		      "       modelctl BOARD-INDEX await NAME\n"
		      "       modelctl BOARD-INDEX check_sof|load_sof <FILE\n"
		      "       modelctl list [NAME]...\n"
		      "       modelctl knobs\n",
		      stderr);
		return 2;
	}
	if (!strcmp(argv[2], "check_sof") || !strcmp(argv[2], "load_sof"))
		return send_sof((unsigned int)board, argv[2]);
	if (argc == 4)
		return model_set((unsigned int)board, argv[2], value) != 0;
	if (model_get((unsigned int)board, argv[2], &value))
		return 1;
	printf("%" PRIu64 "\n", value);
	return 0;
}
