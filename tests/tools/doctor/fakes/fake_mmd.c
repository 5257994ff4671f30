// SPDX-License-Identifier: MIT
/*
 * An MMD library that only answers the runtime's first questions. build.mk makes the variants.
 * One that has a SETTING reads that variable: "VERSION|NAMES|FLAW", each part optional.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mmd/aocl_mmd.h"

#ifndef SETTING
#define SETTING "FAKE_MMD"
#endif
#ifndef BOARDS
#define BOARDS "128" /* a number stands for that many names, as the vendor's library pads */
#endif

#ifdef NEEDS_SUPPORT
extern int fake_support;
int *const fake_need = &fake_support;
#endif

static const char *part(int index, const char *otherwise)
{
	static char copy[4096];
	char *rest = copy;
	const char *text = NULL;

	snprintf(copy, sizeof(copy), "%s", getenv(SETTING) ?: "");
	for (int i = 0; i <= index; i++)
		text = strsep(&rest, "|");
	return text && *text ? text : otherwise;
}

static int flawed(const char *flaw)
{
	return !strcmp(part(2, ""), flaw);
}

/* Fills all memory that it shares with its parent, and ends the process. */
static void scribble(void)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	char line[512], mode[5];
	void *start, *end;

	while (maps && fgets(line, sizeof(line), maps))
		if (sscanf(line, "%p-%p %4s", &start, &end, mode) == 3 && !strcmp(mode, "rw-s"))
			memset(start, 'x', (size_t)((char *)end - (char *)start));
	_exit(0);
}

static void misbehave(void)
{
	if (flawed("crash"))
		raise(SIGSEGV);
	if (flawed("exit"))
		exit(0);
	if (flawed("scribble"))
		scribble();
	if (flawed("noise"))
		fputs("no \033[31mboard\n", stderr);
	for (int i = 0; flawed("flood") && i < 20000; i++)
		puts("one of many lines");
	if (flawed("hang")) {
		printf("process %d\n", getpid());
		close(creat(getenv("FAKE_HANGS") ?: "/dev/null", 0600));
		signal(SIGTERM, SIG_IGN);
		sleep(600);
	}
}

static void list_boards(char *names, size_t size)
{
	const char *wanted = part(1, BOARDS);
	char *end;
	long count = strtol(wanted, &end, 10);

	snprintf(names, size, "%s", end);
	for (long i = 0; i < count; i++)
		snprintf(names + strlen(names), size - strlen(names), "%sacla10_ref%ld",
			 i ? ";" : "", i);
}

int aocl_mmd_get_offline_info(aocl_mmd_offline_info_t id, size_t size, void *value,
			      size_t *size_ret)
{
	if (size_ret)
		*size_ret = size;
	memset(value, 0, size);
	if (id == AOCL_MMD_VERSION)
		snprintf(value, size, "%s", part(0, "18.1"));
	if (id == AOCL_MMD_BOARD_NAMES) {
		misbehave();
		list_boards(value, size);
	}
	return 0;
}

/* Leaves a trace, so that a test can tell that nothing was opened. */
int aocl_mmd_open(const char *name)
{
	FILE *trace = fopen(getenv("FAKE_TRACE") ?: "/dev/null", "ae");

	if (trace) {
		fprintf(trace, "open %s\n", name);
		fclose(trace);
	}
	return -1;
}

static int refuse(void)
{
	return -1;
}

#define STUB(call) int stub_##call(void) __asm__("aocl_mmd_" #call) __attribute__((alias("refuse")))

STUB(get_info);
STUB(close);
STUB(set_interrupt_handler);
STUB(set_status_handler);
STUB(read);
STUB(write);
STUB(copy);
STUB(program);
STUB(shared_mem_alloc);
#ifndef NO_SHARED_FREE
STUB(shared_mem_free);
#endif
#ifndef NO_YIELD
STUB(yield);
#endif
