// SPDX-License-Identifier: MIT
#include "tools/lib/holder.h"

#include <glib.h>
#include <poll.h>
#include <pwd.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mmd/core/board.h"
#include "tools/lib/process.h"

#define SEARCH_WAIT_MS 3000

/* As in "42" and "42[7].server". */
#define JOB_ID "([0-9][][:alnum:]._[-]*)"

/* The cgroups come first, because a job cannot choose its own. */
static const struct source {
	const char *scheduler, *file;
	char separator;
	const char *pattern;
} sources[] = {
	{ "slurm", "cgroup", '\n', "slurm.*/job_([0-9]+)" },
	{ "pbs", "cgroup", '\n', "/pbs[^/]*/jobid/" JOB_ID },
	{ "slurm", "environ", '\0', "^SLURM_JOB_ID=" JOB_ID "$" },
	{ "pbs", "environ", '\0', "^PBS_JOBID=" JOB_ID "$" },
};

char *holder_text(const struct aclhost_holder *holder)
{
	char text[HOLDER_TEXT_SIZE];

	if (!holder->held)
		return NULL;
	board_holder_text(holder, text);
	return g_strdup(text);
}

const char *holder_user(const struct aclhost_holder *holder)
{
	const struct passwd *user = getpwuid(holder->uid);

	return user ? user->pw_name : "";
}

static void search(FILE *file, const struct source *source, struct batch_job *job)
{
	regmatch_t found[2];
	char *entry = NULL;
	regex_t pattern;
	size_t size;

	if (regcomp(&pattern, source->pattern, REG_EXTENDED))
		return;
	while (!*job->id && getdelim(&entry, &size, source->separator, file) > 0) {
		if (regexec(&pattern, entry, ARRAY_SIZE(found), found, 0))
			continue;
		job->scheduler = source->scheduler;
		snprintf(job->id, sizeof(job->id), "%.*s", found[1].rm_eo - found[1].rm_so,
			 entry + found[1].rm_so);
	}
	free(entry);
	regfree(&pattern);
}

static struct batch_job find_job(const struct aclhost_holder *holder)
{
	struct batch_job job = { .scheduler = "" };
	g_autofree char *folder = g_strdup_printf("/proc/%d", holder->pid);
	struct stat process;

	/* A child can keep the claim of a process that has ended, and whose PID is used again. */
	if (stat(folder, &process) || process.st_uid != holder->uid)
		return job;
	for (size_t i = 0; !*job.id && i < ARRAY_SIZE(sources); i++) {
		g_autofree char *path = g_build_filename(folder, sources[i].file, NULL);
		FILE *file = fopen(path, "re");

		if (file) {
			search(file, &sources[i], &job);
			fclose(file);
		}
	}
	return job;
}

/* In a child, because reading the environment of a process that is stuck can block for good. */
struct batch_job holder_job(const struct aclhost_holder *holder)
{
	struct batch_job job = { .scheduler = "" }, found;
	static pid_t stuck;
	pid_t child;
	int ends[2];

	/* A monitor must not add a stuck child with each sample. */
	if (stuck && !waitpid(stuck, NULL, WNOHANG))
		return job;
	stuck = 0;
	if (pipe(ends))
		return job;
	child = fork();
	if (!child) {
		/* Whoever reads our output would wait for these. */
		close(STDOUT_FILENO);
		close(STDERR_FILENO);
		found = find_job(holder);
		_exit(write(ends[1], &found, sizeof(found)) < 0);
	}
	close(ends[1]);
	if (poll(&(struct pollfd){ ends[0], POLLIN, 0 }, 1, SEARCH_WAIT_MS) > 0 &&
	    read(ends[0], &found, sizeof(found)) == sizeof(found))
		job = found;
	close(ends[0]);
	if (child > 0 && !process_end(child))
		stuck = child;
	return job;
}
