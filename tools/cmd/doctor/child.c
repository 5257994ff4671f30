// SPDX-License-Identifier: MIT
#include "tools/cmd/doctor/child.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mmd/core/clock.h"
#include "tools/lib/paths.h"
#include "tools/lib/process.h"
#include "tools/lib/string_list.h"

#define TIMEOUT_VARIABLE "ACLHOST_DOCTOR_TIMEOUT"
#define DEFAULT_TIMEOUT_S 20
#define MAX_TIMEOUT_S 3600
#define POLL_MS 5
#define OUTPUT_LIMIT (1 << 20)
#define QUOTE_SIZE 300

/* All that the child can write of ours. It is only ever copied. */
struct shared {
	char returned;
	char answer[];
};

static const char *distrusted;

/* A name without a folder is looked up where root's own settings say. */
void child_will_load(const char *name)
{
	if (!geteuid() && !distrusted && strchr(name, '/') && path_is_exposed(name))
		distrusted = g_intern_string(name);
}

const char *child_distrusted(void)
{
	return distrusted;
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

/* Reads on beyond the limit, so that a talkative child is not taken for a hung one. */
static bool take_output(int input, GString *output)
{
	char block[4096];
	ssize_t size = read(input, block, sizeof(block));

	for (ssize_t i = 0; i < size && output->len < OUTPUT_LIMIT; i++)
		g_string_append_c(output, block[i] ?: ' ');
	return size > 0;
}

/* Leaves the child unreaped, so that its number stays ours. Returns how it ended. */
static char *watch(pid_t pid, int input, GString *output)
{
	int64_t deadline = clock_ms() + timeout_s() * 1000;
	siginfo_t end = { 0 };

	fcntl(input, F_SETFL, O_NONBLOCK);
	while (!end.si_pid && clock_ms() < deadline) {
		poll(&(struct pollfd){ .fd = input, .events = POLLIN }, 1, POLL_MS);
		take_output(input, output);
		waitid(P_PID, (id_t)pid, &end, WEXITED | WNOHANG | WNOWAIT);
	}
	while (output->len < OUTPUT_LIMIT && take_output(input, output))
		continue;

	if (!end.si_pid)
		return g_strdup_printf("gave no answer within %ld s (" TIMEOUT_VARIABLE ")",
				       timeout_s());
	if (end.si_code == CLD_EXITED)
		return g_strdup_printf("ended the process with status %d", end.si_status);
	return g_strdup_printf("crashed (%s)", strsignal(end.si_status));
}

/* Returns how the child ended, or NULL if none could be started. */
static char *run_isolated(void (*work)(void *job), void *job, const void *answer, size_t size,
			  struct shared *shared, GString *output)
{
	const pid_t parent = getpid();
	char *end = NULL;
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC))
		return NULL;
	signal(SIGCHLD, SIG_DFL);
	fflush(NULL);
	pid = fork();
	if (!pid) {
		isolate(parent, ends[1]);
		work(job);
		if (size)
			memcpy(shared->answer, answer, size);
		shared->returned = true;
		_exit(0);
	}
	if (pid > 0) {
		end = watch(pid, ends[0], output);
		kill(-pid, SIGKILL);
		process_end(pid);
	}
	close(ends[0]);
	close(ends[1]);
	return end;
}

static char *quote_of(const char *output)
{
	g_auto(GStrv) lines = lines_of(output);
	g_autofree char *joined = g_strjoinv(" / ", lines);

	return g_strdup_printf("%s%.*s", *joined ? "; it printed: " : "", QUOTE_SIZE, joined);
}

bool child_run(struct child *child, void (*work)(void *job), void *job, void *answer, size_t size)
{
	struct shared *shared = mmap(NULL, sizeof(*shared) + size, PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	GString *output = g_string_new(NULL);
	bool returned = false;
	char *end = NULL;

	if (shared != MAP_FAILED) {
		if (!distrusted)
			end = run_isolated(work, job, answer, size, shared, output);
		returned = shared->returned;
		if (returned && size)
			memcpy(answer, shared->answer, size);
		munmap(shared, sizeof(*shared) + size);
	}
	child->end = end ?: g_strdup("was not tried: out of memory or processes");
	child->output = g_string_free(output, FALSE);
	child->quote = quote_of(child->output);
	return returned;
}

void child_clear(struct child *child)
{
	g_free(child->end);
	g_free(child->output);
	g_free(child->quote);
}

static const char *resolved(const char *name)
{
	g_autofree char *file = realpath(name, NULL);

	return g_intern_string(file ?: name);
}

const char *file_at(const void *address)
{
	Dl_info info;

	return resolved(dladdr(address, &info) ? info.dli_fname : "an unknown file");
}

const char *file_of(void *library)
{
	struct link_map *map;

	return resolved(dlinfo(library, RTLD_DI_LINKMAP, &map) ? "an unknown file" : map->l_name);
}

void load_all(const GPtrArray *names)
{
	for (unsigned int i = 0; i < names->len; i++)
		dlopen(names->pdata[i], RTLD_NOW | RTLD_GLOBAL);
}
