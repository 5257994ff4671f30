// SPDX-License-Identifier: MIT
#include "tests/lib/seeded.h"

#include <err.h>
#include <grp.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MEMBER_UID 4000
#define MEMBER_GROUP 4001

uint64_t setting(const char *name, uint64_t otherwise)
{
	const char *text = getenv(name);
	uint64_t value;
	char *end;

	if (!text)
		return otherwise;
	value = strtoull(text, &end, 10);
	if (*end || !value)
		errx(2, "%s must be a positive number", name);
	return value;
}

uint64_t board_seed(void)
{
	uint64_t seed = test_seed();

	for (const char *letter = board_name(); *letter; letter++)
		seed = next_random(&seed) + (uint8_t)*letter;
	return seed;
}

uint64_t random_below(uint64_t *state, uint64_t limit)
{
	return next_random(state) % limit;
}

uint64_t random_size(uint64_t *state, uint64_t limit)
{
	uint64_t shift = random_below(state, (uint64_t)(64 - __builtin_clzll(limit)));

	return 1 + random_below(state, limit >> shift);
}

void set_attribute(const char *path, const char *text)
{
	errno = -write_attribute(path, text);
	if (errno)
		err(1, "writing %s to %s", text, path);
}

void set_fast_dma(bool fast)
{
	set_attribute("dma_mode", fast ? "fast" : "safe");
}

/* 0 if this Linux does not count it. */
static uint64_t vm_statistic(const char *name)
{
	FILE *file = fopen("/proc/vmstat", "re");
	char line[128];

	while (file && fgets(line, sizeof(line), file)) {
		if (!strncmp(line, name, strlen(name))) {
			fclose(file);
			return strtoull(line + strlen(name), NULL, 10);
		}
	}
	if (file)
		fclose(file);
	return 0;
}

uint64_t pinned_pages(void)
{
	/* Each CPU keeps part of the counts to itself until this. */
	set_attribute("/proc/sys/vm/stat_refresh", "1");
	/* Before 5.7, only the driver counts. */
	if (!vm_statistic("nr_foll_pin_acquired"))
		return statistic("pinned_bytes") / 4096;
	return vm_statistic("nr_foll_pin_acquired") - vm_statistic("nr_foll_pin_released");
}

int wait_for(pid_t child)
{
	int status;

	if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, WUNTRACED)) != child)
		err(1, "no child to wait for");
	return status;
}

bool kill_and_wait(pid_t child)
{
	if (child > 0)
		kill(child, SIGKILL);
	return wait_for(child) == SIGKILL;
}

pid_t fork_member(void)
{
	const gid_t group = MEMBER_GROUP;
	char node[PATH_MAX];
	pid_t child;

	snprintf(node, sizeof(node), "/dev/%s", board_name());
	if (chown(node, 0, group) || chmod(node, 0660))
		err(1, "%s", node);
	fflush(NULL);
	child = fork();
	if (!child && (setgroups(1, &group) || setgid(MEMBER_UID) || setuid(MEMBER_UID) ||
		       prctl(PR_SET_PDEATHSIG, SIGKILL)))
		err(1, "cannot become an ordinary user");
	return child;
}

void *map_shared(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		err(1, "mmap");
	return memory;
}
