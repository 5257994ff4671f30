// SPDX-License-Identifier: MIT
/* aclhost tune */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "mmd/core/design.h"
#include "tools/command.h"
#include "tools/lib/file.h"
#include "tools/lib/inventory.h"
#include "tools/lib/json.h"
#include "tools/lib/memtest.h"
#include "tools/lib/output.h"
#include "tools/lib/sysfs.h"

#define RULES_FOLDER "/etc/udev/rules.d"

#define WARNING                                                                               \
	"Fast DMA uses features of the DMA engine that the vendor's driver does not. "        \
	"If the engine stalls, the board is unusable until 'aclhost reset', or failing that " \
	"JTAG or a power cycle. The trial overwrites the first 16 MiB of board memory."

static bool yes, off;

static const struct check {
	const char *name;
	const char *title;
	int (*run)(const struct memtest *test, struct error *error);
	bool fast;
} checks[] = {
	{ "safe", "safe mode", memtest_baseline, false },
	{ "merged", "merged descriptors", memtest_merged, true },
	{ "ring", "a ring kept fed", memtest_ring, true },
	{ "duplex", "both directions at once", memtest_duplex, true },
};

struct tune {
	struct board board;
	int mode_file;	  /* dma_mode in sysfs, which sets the mode now */
	const char *rule; /* the path of the udev rule, which sets it after a boot */
	struct buffer small, huge;
	const char *results[ARRAY_SIZE(checks)]; /* NULL if not tried */
};

static int cannot(const char *action, const char *path, struct error *error)
{
	int code = errno;

	return error_set(error, code, code == EACCES || code == EPERM ? "run this as root" : NULL,
			 "cannot %s %s: %s", action, path, strerror(code));
}

static int set_mode(const struct tune *tune, const char *name, struct error *error)
{
	if (pwrite(tune->mode_file, name, strlen(name), 0) < 0)
		return cannot("set the DMA mode of", tune->board.id.name, error);
	return 0;
}

/* Safe mode, and no rule. The removal is on disk before a trial that may end in a power cycle. */
static int make_safe(const struct tune *tune, struct error *error)
{
	int ret = set_mode(tune, "safe", error);

	if (!file_mode(tune->rule) || !file_remove(tune->rule, error))
		return ret;
	return error_set(error, EIO,
			 NEXT_STEP("the board is %s now, but remove that rule before the next boot",
				   ret ? "not safe" : "safe"),
			 "%s", error->cause);
}

/* Fast mode until the claim ends. */
static int try_fast(const struct board *board, struct error *error)
{
	struct aclhost_trial trial = { .size = sizeof(trial) };

	if (ioctl(board->fd, ACLHOST_IOCTL_TRY_FAST_DMA, &trial))
		return cannot("try fast mode on", board->id.name, error);
	return 0;
}

/* The subsystem ID keeps the rule off another kind of board in the same slot. */
static int keep_fast(const struct tune *tune, struct error *error)
{
	const char *address = tune->board.id.address;
	g_autofree char *vendor = sysfs_read("pci", address, "subsystem_vendor");
	g_autofree char *device = sysfs_read("pci", address, "subsystem_device");
	g_autofree char *rule = g_strdup_printf(
		"# This board passed 'aclhost tune'. To undo: aclhost tune %s --off\n"
		"ACTION==\"add\", SUBSYSTEM==\"" DRIVER_NAME "\", KERNELS==\"%s\", "
		"ATTRS{subsystem_vendor}==\"%s\", ATTRS{subsystem_device}==\"%s\", "
		"ATTR{dma_mode}=\"fast\"\n",
		address, address, vendor, device);

	if (!*vendor || !*device)
		return error_set(error, EIO, "check that /sys is readable",
				 "cannot read the subsystem ID of %s", address);
	return file_save(tune->rule, span_of(rule), error) ?: set_mode(tune, "fast", error);
}

static void print_json(const struct tune *tune, bool kept, const struct error *problem)
{
	json_object(NULL);
	json_board(&tune->board.id);
	json_text("dma_mode", dma_mode_name(&tune->board.info));
	json_text("rule", kept ? tune->rule : NULL);
	json_object("checks");
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++)
		json_text(checks[i].name, tune->results[i]);
	json_end();
	json_problem("problem", problem);
	json_end();
}

static void report(struct tune *tune, bool kept, const struct error *problem)
{
	struct board *board = &tune->board;
	struct error ignored;

	board_query(board, &board->info, &ignored);
	if (as_json)
		print_json(tune, kept, problem);
	else if (kept)
		printf("%s: fast mode, kept across reboots by %s\n", board->id.name, tune->rule);
	else
		printf("%s: %s mode, with no rule for fast mode\n", board->id.name,
		       dma_mode_name(&board->info));
}

/* A check that ran in the other mode would prove nothing. */
static int expect_mode(struct board *board, bool fast, struct error *error)
{
	int ret = board_query(board, &board->info, error);

	if (ret || fast == !!(board->info.caps & ACLHOST_CAP_FAST_DMA))
		return ret;
	return error_set(error, EBUSY, "try again", "%s: another process changed the DMA mode",
			 board->id.name);
}

static int run_checks(struct tune *tune, bool fast, struct error *error)
{
	const struct memtest test = {
		tune->board.id.name,
		"leave the board in safe mode, and test it with 'aclhost diagnose'",
		memtest_board,
		&tune->board,
		tune->small.data,
		tune->huge.data
	};
	int ret = 0;

	for (size_t i = 0; !ret && i < ARRAY_SIZE(checks); i++) {
		if (checks[i].fast != fast)
			continue;
		ret = checks[i].run(&test, error) ?: expect_mode(&tune->board, fast, error);
		tune->results[i] = ret ? "failed" : "passed";
		if (!as_json)
			printf("%-24s %s\n", checks[i].title, tune->results[i]);
		fflush(stdout);
	}
	return ret;
}

/* The old rule goes first, so that the board starts in safe mode even if the host dies. */
static int run_trial(struct tune *tune, struct error *error)
{
	struct error cleanup;
	/* A killed job's kernel may still be writing to memory. */
	int ret = design_reset(&tune->board, error) ?: make_safe(tune, error);

	if (ret)
		return ret;
	ret = run_checks(tune, false, error) ?: try_fast(&tune->board, error);
	ret = ret ?: run_checks(tune, true, error);
	ret = ret ?: keep_fast(tune, error);
	if (ret)
		error_report(make_safe(tune, &cleanup), &cleanup);
	board_release(&tune->board);
	report(tune, !ret, ret ? error : NULL);
	return ret;
}

static int turn_on(struct tune *tune, struct error *error)
{
	struct board *board = &tune->board;
	int ret;

	if (eaccess(RULES_FOLDER, W_OK))
		return cannot("write to", RULES_FOLDER, error);
	if (board->info.caps & ACLHOST_CAP_NO_DMA_MODE)
		return error_set(
			error, EOPNOTSUPP, "leave it in safe mode",
			"%s has no fast mode, because its DMA engine lacks the MODE register",
			board->id.name);
	ret = buffer_get(&tune->small, MEMTEST_AREA, PAGES_SMALL, error);
	ret = ret ?: buffer_get(&tune->huge, MEMTEST_AREA, PAGES_HUGE, error);
	ret = ret ?: confirm(WARNING, yes, error);
	ret = ret ?: board_claim(board, BOARD_CLAIM_WAIT_MS, error);
	ret = ret ?: board_check_fault(board, error);
	ret = ret ?: run_trial(tune, error);
	buffer_put(&tune->small);
	buffer_put(&tune->huge);
	return ret;
}

/* Needs no claim: the driver changes the mode between a job's transfers. */
static int turn_off(struct tune *tune, struct error *error)
{
	int ret = make_safe(tune, error);

	if (!ret)
		report(tune, false, NULL);
	return ret;
}

static int tune_board(struct tune *tune, struct error *error)
{
	const struct board_id *id = &tune->board.id;
	g_autofree char *path = g_strdup_printf("/sys/class/" DRIVER_NAME "/%s/dma_mode", id->name);
	int ret;

	tune->mode_file = open(path, O_WRONLY | O_CLOEXEC);
	if (tune->mode_file < 0)
		return cannot("write", path, error);
	ret = off ? turn_off(tune, error) : turn_on(tune, error);
	close(tune->mode_file);
	return ret;
}

static int run(char *const *operands, struct error *error)
{
	g_autofree char *rule = NULL;
	struct tune tune = { 0 };
	int ret = inventory_open(&tune.board, operands[0], error);

	if (ret)
		return ret;
	rule = g_strdup_printf(RULES_FOLDER "/70-aclhost-fast-%s.rules", tune.board.id.address);
	tune.rule = rule;
	ret = tune_board(&tune, error);
	board_close(&tune.board);
	return ret;
}

const struct command tune_command = {
	.name = "tune",
	.operands = { "[BOARD]" },
	.summary = "Try fast DMA on a board, and keep it if it works",
	.details = "Tries safe mode and then each feature of fast mode with checked data. If all "
		   "pass, a udev rule keeps the board in fast mode; if not, it ends in safe mode. "
		   "It needs root.\n"
		   "" WARNING,
	.examples = "aclhost tune acla10_ref0\n"
		    "aclhost tune 3b:00.0 --off\n",
	.options = {
		{ "yes", NULL, "Do not ask first.", .flag = &yes },
		{ "off", NULL, "Go back to safe mode and remove the rule.", .flag = &off },
		JSON_OPTION,
	},
	.run = run,
};
