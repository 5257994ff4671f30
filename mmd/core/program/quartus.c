// SPDX-License-Identifier: MIT
/* This runs inside any application, so it changes none of its signal handling. */
#include "mmd/core/program/quartus.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mmd/core/clock.h"

#define GUARD_FD 3
#define POLL_US 20000
#define KILL_WAIT_S 5
#define MAX_OUTPUT (1 << 20)
#define MAX_ARGUMENTS 16
#define QUOTED_LINES 2

/* How each of Quartus's programs sums up a good run. */
#define SUCCESS_TEXT " was successful. 0 errors"

enum outcome {
	RUNNING,
	SUCCEEDED,
	FAILED,
	STATUS_LOST, /* the application ignores SIGCHLD, or reaped our child */
};

/* The path is absolute, because the program starts in another folder. */
static bool find_in(const char *folder, const char *program, char path[PATH_MAX])
{
	char absolute[PATH_MAX];
	struct stat file;

	return realpath(folder, absolute) &&
	       snprintf(path, PATH_MAX, "%s/%s", absolute, program) < PATH_MAX &&
	       !stat(path, &file) && S_ISREG(file.st_mode) && !access(path, X_OK);
}

int quartus_find(const char *program, char path[PATH_MAX], struct error *error)
{
	const char *variable = secure_getenv("PATH");
	char *folders = strdup(variable ? variable : ""), *rest = folders;
	char unwanted[PATH_MAX];
	bool found = false;

	while (rest && !found)
		found = find_in(strsep(&rest, ":"), program, path ? path : unwanted);
	free(folders);
	if (found)
		return 0;
	return error_set(error, ENOENT, "add the bin folder of Quartus or of its Programmer",
			 "%s is not on PATH", program);
}

/* glibc 2.28, which clusters still run, has no addclosefrom. */
static int close_from(posix_spawn_file_actions_t *files, int first)
{
	DIR *folder = opendir("/proc/self/fd");
	int code = folder ? 0 : errno;
	struct dirent *entry;

	while (folder && !code && (entry = readdir(folder))) {
		long fd = strtol(entry->d_name, NULL, 10);

		if (fd >= first)
			code = posix_spawn_file_actions_addclose(files, (int)fd);
	}
	if (folder)
		closedir(folder);
	return code;
}

/* The output goes to a file: with a pipe, our death would kill the program. */
static int arrange_files(posix_spawn_file_actions_t *files, int output, int guard)
{
	int code = guard < 0 ? 0 : posix_spawn_file_actions_adddup2(files, guard, GUARD_FD);

	if (!code)
		code = posix_spawn_file_actions_adddup2(files, output, STDOUT_FILENO);
	if (!code)
		code = posix_spawn_file_actions_adddup2(files, output, STDERR_FILENO);
	if (!code)
		code = posix_spawn_file_actions_addopen(files, STDIN_FILENO, "/dev/null", O_RDONLY,
							0);
	return code ?: close_from(files, GUARD_FD + (guard >= 0));
}

/* Returns an errno. */
static int spawn(pid_t *pid, const char *path, const char *const *argv, const struct workdir *dir,
		 int guard)
{
	/* Nor has it addchdir, so env changes the folder. */
	const char *words[4 + MAX_ARGUMENTS] = { "/usr/bin/env", "-C", dir->path, path };
	/* A copy above the numbers that the child's descriptors get. */
	int output = fcntl(dir->output, F_DUPFD_CLOEXEC, GUARD_FD + 1);
	posix_spawn_file_actions_t files;
	posix_spawnattr_t attributes;
	sigset_t all, none;
	int code;

	if (output < 0)
		return errno;
	for (size_t i = 1; i < MAX_ARGUMENTS && argv[i]; i++)
		words[3 + i] = argv[i];
	sigfillset(&all);
	sigemptyset(&none);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &all);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF |
						      POSIX_SPAWN_SETSIGMASK);
	posix_spawn_file_actions_init(&files);

	code = ftruncate(output, 0) ? errno : arrange_files(&files, output, guard);
	if (!code)
		code = posix_spawn(pid, words[0], &files, &attributes, (char *const *)words,
				   environ);

	posix_spawn_file_actions_destroy(&files);
	posix_spawnattr_destroy(&attributes);
	close(output);
	return code;
}

static enum outcome await(pid_t pid, unsigned int timeout_s)
{
	int64_t deadline = clock_ms() + (int64_t)timeout_s * 1000;

	for (;;) {
		int status;
		pid_t ended = waitpid(pid, &status, WNOHANG);

		if (ended < 0)
			return STATUS_LOST;
		if (ended)
			return status ? FAILED : SUCCEEDED;
		if (clock_ms() >= deadline)
			return RUNNING;
		usleep(POLL_US);
	}
}

char *quartus_output(const struct workdir *dir)
{
	struct stat file;
	off_t size = fstat(dir->output, &file) ? 0 : file.st_size;
	size_t kept = (size_t)MIN(size, MAX_OUTPUT);
	char *text = calloc(1, kept + 1);

	if (text && pread(dir->output, text, kept, size - (off_t)kept) < 0)
		text[0] = '\0';
	return text;
}

/* Quotes the first errors, which name the cause, or else the last line. */
static int explain(const char *program, char *output, struct error *error)
{
	struct span quotes[QUOTED_LINES] = { { "", 0 }, { "", 0 } };
	size_t errors = 0;

	while (output && errors < QUOTED_LINES) {
		const char *text = strsep(&output, "\n");
		struct span line = span_trim(span_of(text));

		if (strstr(text, "Error") || strstr(text, "ERROR"))
			quotes[errors++] = line;
		else if (!errors && line.size)
			quotes[0] = line;
	}
	return error_set(error, EIO, NULL, "%s failed: %.*s%s%.*s", program,
			 (int)MIN(quotes[0].size, 200), quotes[0].data,
			 quotes[0].size ? (errors > 1 ? " / " : "") : "it printed nothing",
			 (int)MIN(quotes[1].size, 200), quotes[1].data);
}

static int judge(const struct workdir *dir, const char *program, enum outcome outcome,
		 struct error *error)
{
	char *output;
	int ret = 0;

	if (outcome == SUCCEEDED)
		return 0;
	output = quartus_output(dir);
	if (outcome == FAILED || !output || !strstr(output, SUCCESS_TEXT))
		ret = explain(program, output, error);
	free(output);
	return ret;
}

int quartus_run(const struct workdir *dir, const char *const *argv, int guard,
		unsigned int timeout_s, struct error *error)
{
	enum outcome outcome;
	char path[PATH_MAX];
	pid_t pid = 0;
	int ret = quartus_find(argv[0], path, error);

	if (ret)
		return ret;
	if (strchr(path, '='))
		return error_set(error, ECHILD, NULL,
				 "cannot start %s: rename the folder with the '='", path);
	ret = spawn(&pid, path, argv, dir, guard);
	if (ret || !pid)
		return error_set(error, ECHILD, NULL, "cannot start %s: %s", path, strerror(ret));

	outcome = await(pid, timeout_s);
	if (outcome != RUNNING)
		return judge(dir, argv[0], outcome, error);
	/* The whole group: Quartus's commands are scripts around the real programs. */
	kill(-pid, SIGKILL);
	await(pid, KILL_WAIT_S);
	return error_set(error, ETIMEDOUT, NULL, "%s did not end within %u s and was killed",
			 argv[0], timeout_s);
}
