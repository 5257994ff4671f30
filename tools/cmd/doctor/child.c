// SPDX-License-Identifier: MIT
#include "tools/cmd/doctor/child.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mmd/core/clock.h"
#include "tools/lib/paths.h"
#include "tools/lib/process.h"

#define TIMEOUT_VARIABLE "ACLHOST_DOCTOR_TIMEOUT"
#define DEFAULT_TIMEOUT_S 20
#define MAX_TIMEOUT_S 3600
#define POLL_MS 5
#define QUOTE_SIZE 300

/* All that the child can write of ours. It is only ever copied. */
struct shared {
	char returned;
	char answer[];
};

static struct path distrusted;

/* A name without a folder is looked up where root's own settings say. */
void child_will_load(const char *name)
{
	if (!geteuid() && !*distrusted.name && strchr(name, '/') && path_is_exposed(name))
		distrusted = path_of("%s", name);
}

const char *child_distrusted(void)
{
	return *distrusted.name ? distrusted.name : NULL;
}

static long timeout_s(void)
{
	long given = strtol(getenv(TIMEOUT_VARIABLE) ?: "", NULL, 10);

	return given > 0 ? MIN(given, MAX_TIMEOUT_S) : DEFAULT_TIMEOUT_S;
}

static void isolate(pid_t parent, int output)
{
	setsid();
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != parent)
		_exit(1);
	/* A limit of 1 also keeps the kernel from starting a crash handler. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 1, 1 });
	dup2(output, STDOUT_FILENO);
	dup2(output, STDERR_FILENO);
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	setvbuf(stdout, NULL, _IONBF, 0);
}

/* Reads on when the text is full, so that a talkative child is not taken for a hung one. */
static bool take_output(int input, struct text *output)
{
	char block[4096];
	ssize_t size = read(input, block, sizeof(block));

	for (ssize_t i = 0; i < size && output->size < TEXT_LIMIT; i++)
		output->data[output->size++] = (char)(block[i] ?: ' ');
	return size > 0;
}

/* Leaves the child unreaped, so that its number stays ours. Returns how it ended. */
static struct line watch(pid_t pid, int input, struct text *output)
{
	int64_t deadline = clock_ms() + timeout_s() * 1000;
	siginfo_t end = { 0 };

	fcntl(input, F_SETFL, O_NONBLOCK);
	while (!end.si_pid && clock_ms() < deadline) {
		poll(&(struct pollfd){ .fd = input, .events = POLLIN }, 1, POLL_MS);
		take_output(input, output);
		waitid(P_PID, (id_t)pid, &end, WEXITED | WNOHANG | WNOWAIT);
	}
	while (output->size < TEXT_LIMIT && take_output(input, output))
		continue;

	if (!end.si_pid)
		return line_format("gave no answer within %ld s (" TIMEOUT_VARIABLE ")",
				   timeout_s());
	if (end.si_code == CLD_EXITED)
		return line_format("ended the process with status %d", end.si_status);
	return line_format("crashed (%s)", strsignal(end.si_status));
}

bool child_run(struct child *child, void (*work)(void *job), void *job, void *answer, size_t size)
{
	const pid_t parent = getpid();
	struct shared *shared;
	int ends[2];
	pid_t pid;

	*child = (struct child){ .failure.text = "was not tried: out of memory or processes" };
	if (child_distrusted() || pipe2(ends, O_CLOEXEC))
		return false;
	shared = mmap(NULL, sizeof(*shared) + size, PROT_READ | PROT_WRITE,
		      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	signal(SIGCHLD, SIG_DFL);
	fflush(NULL);
	pid = shared == MAP_FAILED ? -1 : fork();
	if (!pid) {
		isolate(parent, ends[1]);
		work(job);
		if (size)
			memcpy(shared->answer, answer, size);
		shared->returned = true;
		_exit(0);
	}
	if (pid > 0) {
		child->failure = watch(pid, ends[0], &child->output);
		kill(-pid, SIGKILL);
		process_end(pid);
		if (shared->returned)
			child->failure.text[0] = '\0';
	}
	if (!*child->failure.text && size)
		memcpy(answer, shared->answer, size);
	if (shared != MAP_FAILED)
		munmap(shared, sizeof(*shared) + size);
	close(ends[0]);
	close(ends[1]);
	return !*child->failure.text;
}

struct line child_quote(const struct child *child)
{
	struct line quote = { "" };
	size_t used = 0;

	for_each_line(line, &child->output)
		if (*line.word && used < QUOTE_SIZE)
			used += (size_t)snprintf(quote.text + used, QUOTE_SIZE - used, "%s%s",
						 used ? " / " : "; it printed: ", line.word);
	return quote;
}
